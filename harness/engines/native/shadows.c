/* A buffer's shadow lasts for a run. Its words say what has been written, and a stamp of an earlier
 * launch counts as none, so nothing is cleared between launches. */
#include "engines/native/checker.h"

#include <inttypes.h>

void shadow_free(Shadow *shadow)
{
    if (shadow->words)
        clReleaseMemObject(shadow->words);
    clReleaseMemObject(shadow->buffer);
    g_free(shadow);
}

Needs *shadow_needs(const Checker *checker, const Shadow *shadow)
{
    g_array_set_size(checker->needs, MAX(checker->needs->len, shadow->number + 1));
    return &g_array_index(checker->needs, Needs, shadow->number);
}

Shadow *shadow_of(Checker *checker, cl_mem part, cl_buffer_region *region)
{
    cl_mem whole = NULL;
    clGetMemObjectInfo(part, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &whole, NULL);
    clGetMemObjectInfo(part, CL_MEM_OFFSET, sizeof region->origin, &region->origin, NULL);
    clGetMemObjectInfo(part, CL_MEM_SIZE, sizeof region->size, &region->size, NULL);
    whole = whole ? whole : part;

    for (guint i = 0; i < checker->shadows->len; i++) {
        if (((Shadow *)checker->shadows->pdata[i])->buffer == whole)
            return checker->shadows->pdata[i];
    }
    cl_mem_flags flags = 0;
    clGetMemObjectInfo(whole, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    Shadow *shadow = g_new(Shadow, 1);
    *shadow =
        (Shadow){whole, .number = checker->shadows->len, .filled = flags & CL_MEM_COPY_HOST_PTR};
    clRetainMemObject(whole);
    clGetMemObjectInfo(whole, CL_MEM_SIZE, sizeof shadow->bytes, &shadow->bytes, NULL);
    g_ptr_array_add(checker->shadows, shadow);
    return shadow;
}

static size_t shadow_bytes(const Shadow *shadow)
{
    return ((shadow->bytes >> shadow->shift) + 1) * sizeof(uint64_t);
}

cl_int checker_allocate(const Checker *checker, size_t bytes, cl_mem *buffer)
{
    const uint64_t *limits = checker->watched.info->limits;
    uint64_t total = bytes + checker->pool_bytes;
    cl_int code = CL_SUCCESS;

    for (guint i = 0; i < checker->shadows->len; i++) {
        const Shadow *shadow = checker->shadows->pdata[i];
        total += shadow->bytes + (shadow->words ? shadow_bytes(shadow) : 0);
    }
    /* On a CPU, the host's two copies of the buffers share that memory. */
    uint64_t room =
        limits[LIMIT_GLOBAL_MEMORY] / (checker->watched.info->type == DEVICE_GPU ? 1 : 2);
    if (bytes > limits[LIMIT_ALLOCATION] || total > room) {
        outcome_stop(checker->watched.outcome, GAP_ENGINE,
                     "its shadow does not fit: it needs %zu MiB in one buffer and %" PRIu64
                     " MiB in all",
                     bytes >> 20, total >> 20);
        return ENGINE_STOPPED;
    }
    *buffer = clCreateBuffer(checker->watched.context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    return code;
}

/* For a buffer that the suite fills only in part. */
static cl_int mark_fill(cl_command_queue queue, const Shadow *shadow)
{
    const HostBuffer *start = shadow->start;
    size_t first = (start->guard + start->gaps[0]) >> shadow->shift;
    size_t count =
        ((start->guard + start->bytes - start->gaps[1] - 1) >> shadow->shift) + 1 - first;
    g_autofree uint64_t *words = g_new(uint64_t, count);

    for (size_t i = 0; i < count; i++)
        words[i] = CLV_WRITTEN;
    return clEnqueueWriteBuffer(queue, shadow->words, CL_TRUE, first * sizeof *words,
                                count * sizeof *words, words, 0, NULL, NULL);
}

cl_int shadow_allocate(Checker *checker, cl_command_queue queue, Shadow *shadow)
{
    if (shadow->words)
        return CL_SUCCESS;
    /* A buffer of bytes often holds larger things, so only an output is taken at its word. */
    unsigned size = shadow->start ? shadow->start->type->size : 4;
    shadow->shift = shift_for(
        shadow_needs(checker, shadow)->ragged | (size == 1 && shadow->filled ? 4 : size), 3);
    cl_int code = checker_allocate(checker, shadow_bytes(shadow), &shadow->words);
    code = code ? code : buffer_fill(queue, shadow->words, shadow_bytes(shadow), 0);
    return code || shadow->filled || !shadow->start || !shadow->start->filled
               ? code
               : mark_fill(queue, shadow);
}

cl_int shadow_copy(Checker *checker, cl_command_queue queue, cl_mem from, cl_mem to)
{
    cl_buffer_region region;
    Shadow *target = shadow_of(checker, to, &region);
    Shadow *source = from ? shadow_of(checker, from, &region) : NULL;

    target->filled = !source || source->filled;
    if (target->filled)
        return CL_SUCCESS;
    cl_int code = shadow_allocate(checker, queue, source);
    code = code ? code : shadow_allocate(checker, queue, target);
    if (code == CL_SUCCESS && source->shift == target->shift)
        return clEnqueueCopyBuffer(queue, source->words, target->words, 0, 0, shadow_bytes(target),
                                   0, NULL, NULL);

    /* The next run has one grain for both. */
    shadow_needs(checker, source)->ragged |= 1U << target->shift;
    shadow_needs(checker, target)->ragged |= 1U << source->shift;
    target->filled = checker->must_refine = true;
    return code;
}

static cl_int forget_stamps(cl_command_queue queue, const Shadow *shadow)
{
    size_t bytes = shadow_bytes(shadow);
    cl_int code = CL_SUCCESS;
    uint64_t *words = clEnqueueMapBuffer(queue, shadow->words, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                         0, bytes, 0, NULL, NULL, &code);

    for (size_t i = 0; words && i < bytes / sizeof *words; i++)
        words[i] &= CLV_WRITTEN;
    return code ? code : clEnqueueUnmapMemObject(queue, shadow->words, words, 0, NULL, NULL);
}

cl_int shadows_stamp(Checker *checker, cl_command_queue queue, unsigned launch_at, uint64_t *stamp)
{
    uint64_t below = (UINT64_C(1) << launch_at) - 1;
    cl_int code = CL_SUCCESS;

    *stamp = (checker->last_stamp | below) + 1;
    for (guint i = 0; *stamp == 0 && code == CL_SUCCESS && i < checker->shadows->len; i++) {
        const Shadow *shadow = checker->shadows->pdata[i];
        code = shadow->words ? forget_stamps(queue, shadow) : CL_SUCCESS;
    }
    *stamp = *stamp ? *stamp : below + 1;
    checker->last_stamp = *stamp | below;
    return code;
}
