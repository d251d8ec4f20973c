#include "scratch.h"

#include "report.h"

#include <stdlib.h>

/* Calls in flight together need a set each; a burst of them should not pin memory for good. */
enum {
    MAX_KEPT = 8
};

struct clv_scratch {
    clv_scratch *next;
    cl_device_id device;
    cl_mem buffers[CLV_SLOT_COUNT];
    size_t bytes[CLV_SLOT_COUNT];
    cl_event last_use;
    cl_command_queue last_queue; /* retained, so that no new queue can take over its handle */
};

static void forget_last_use(clv_scratch *scratch)
{
    if (scratch->last_use) {
        clReleaseEvent(scratch->last_use);
        clReleaseCommandQueue(scratch->last_queue);
    }
}

size_t clv_scratch_discard(clv_scratch *scratch)
{
    size_t bytes = 0;
    for (int slot = 0; slot < CLV_SLOT_COUNT; slot++) {
        if (scratch->buffers[slot])
            clReleaseMemObject(scratch->buffers[slot]);
        bytes += scratch->bytes[slot];
    }
    forget_last_use(scratch);
    free(scratch);
    return bytes;
}

/* Releases all but the newest sets. */
static size_t shorten(clv_scratch_pool *pool, size_t count)
{
    pthread_mutex_lock(&pool->lock);
    clv_scratch **link = &pool->kept;
    for (size_t i = 0; i < count && *link; i++)
        link = &(*link)->next;
    clv_scratch *surplus = *link;
    *link = NULL;
    pthread_mutex_unlock(&pool->lock);

    size_t bytes = 0;
    while (surplus) {
        clv_scratch *next = surplus->next;
        bytes += clv_scratch_discard(surplus);
        surplus = next;
    }
    return bytes;
}

void clv_scratch_pool_init(clv_scratch_pool *pool)
{
    pthread_mutex_init(&pool->lock, NULL);
    pool->kept = NULL;
}

void clv_scratch_pool_destroy(clv_scratch_pool *pool)
{
    shorten(pool, 0);
    pthread_mutex_destroy(&pool->lock);
}

size_t clv_scratch_pool_trim(clv_scratch_pool *pool)
{
    return shorten(pool, 0);
}

/* Waiting for a busy set would tie unrelated calls together, and deadlock if the earlier one is
 * held back by an event that the later one leads to. */
static bool is_free(const clv_scratch *scratch, cl_command_queue queue, bool in_order)
{
    if (!scratch->last_use || (in_order && scratch->last_queue == queue))
        return true;
    cl_int state = CL_QUEUED;
    return clGetEventInfo(scratch->last_use, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                          &state, NULL) == CL_SUCCESS &&
           state == CL_COMPLETE;
}

clv_scratch *clv_scratch_take(clv_scratch_pool *pool, cl_device_id device, cl_command_queue queue,
                              bool in_order)
{
    pthread_mutex_lock(&pool->lock);
    clv_scratch **link = &pool->kept;
    while (*link && !((*link)->device == device && is_free(*link, queue, in_order)))
        link = &(*link)->next;
    clv_scratch *scratch = *link;
    if (scratch)
        *link = scratch->next;
    pthread_mutex_unlock(&pool->lock);

    if (!scratch && (scratch = calloc(1, sizeof *scratch)))
        scratch->device = device;
    return scratch;
}

/* The size is held against the device's limit only once it is refused, as some drivers grant
 * more than they state. The context was checked, so no code here means a bad argument. */
static void report_refusal(clvet_report *report, const clv_device *device, size_t bytes,
                           cl_int error)
{
    if (error == CL_SUCCESS) /* the caller's allocator gave neither a buffer nor a code */
        error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    report->cl_error = error;
    if (clv_is_lack_of_memory(error) ||
        (error == CL_INVALID_BUFFER_SIZE && bytes > device->max_buffer_bytes))
        clv_report_failure(report, CLVET_OUT_OF_MEMORY,
                           "cannot allocate %zu bytes of scratch memory: %s (%d)", bytes,
                           clvet_cl_error_name(error), error);
    else
        clv_report_failure(report, CLVET_OPENCL_ERROR,
                           "creating a scratch buffer of %zu bytes failed with %s (%d)", bytes,
                           clvet_cl_error_name(error), error);
}

cl_mem clv_scratch_reserve(clv_scratch *scratch, clv_slot slot, size_t bytes, cl_context context,
                           const clv_device *device, const clvet_config *config,
                           clvet_report *report)
{
    if (scratch->bytes[slot] >= bytes)
        return scratch->buffers[slot];
    if (scratch->buffers[slot])
        clReleaseMemObject(scratch->buffers[slot]);

    cl_int error = CL_SUCCESS;
    cl_mem buffer = config->allocate
                        ? config->allocate(config->user, context, bytes, &error)
                        : clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    scratch->buffers[slot] = buffer;
    scratch->bytes[slot] = buffer ? bytes : 0;
    if (!buffer)
        report_refusal(report, device, bytes, error);
    return buffer;
}

void clv_scratch_keep(clv_scratch_pool *pool, clv_scratch *scratch, cl_command_queue queue,
                      cl_event last_use)
{
    if (last_use) {
        forget_last_use(scratch);
        clRetainEvent(last_use);
        clRetainCommandQueue(queue);
        scratch->last_use = last_use;
        scratch->last_queue = queue;
    }
    pthread_mutex_lock(&pool->lock);
    scratch->next = pool->kept;
    pool->kept = scratch;
    pthread_mutex_unlock(&pool->lock);
    shorten(pool, MAX_KEPT);
}
