#include "core/executor.h"

#include <stdlib.h>
#include <sys/param.h>

Range range_as_rows(Range range)
{
    Range rows = range;
    for (cl_uint d = 0; d < range.dims; d++) {
        rows.local[d] = d == 0 ? range_group_size(&range) : 1;
        rows.global[d] = range.global[d] / range.local[d] * rows.local[d];
        rows.offset[d] = 0;
    }
    return rows;
}

/* The largest divisor of `items` up to `usual` that makes two groups or more. Failing that, the
 * smallest one above 1, if it is at most `most`. */
static size_t choose_side(size_t items, size_t usual, size_t most)
{
    for (size_t side = MIN(MIN(usual, most), items / 2); side > 1; side--) {
        if (items % side == 0)
            return side;
    }
    for (size_t side = 2; side <= MIN(items, most); side++) {
        if (items % side == 0)
            return side;
    }
    return 1;
}

Range range_with_groups(Range range, size_t most)
{
    static const size_t usual_sides[] = {1, 64, 8, 4};
    const size_t deepest = 64; /* GPUs allow no more along z */
    size_t spread = 0;

    if (range.local[0])
        return range;
    for (size_t d = 0; d < 3; d++)
        spread += range.global[d] > 1;
    size_t usual = usual_sides[spread];
    for (size_t d = 0; d < 3; d++) {
        spread -= range.global[d] > 1;
        size_t room = most >> spread; /* the later dimensions need two items each */
        range.local[d] = choose_side(range.global[d], usual, d == 2 ? MIN(room, deepest) : room);
        most /= range.local[d];
    }
    return range;
}

cl_int executor_part(const Executor *on, size_t buffer, size_t offset, size_t size,
                     cl_mem_flags access, cl_mem *part)
{
    const Memory *memory = &on->memory[buffer];
    cl_buffer_region region = {memory->start->guard + offset, size};
    cl_int code = CL_SUCCESS;
    *part = clCreateSubBuffer(memory->whole, access, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return code;
}

static cl_int create_image(const Executor *on, Memory *memory, cl_mem_flags flags, void *pixels)
{
    const Image *image = &memory->start->image;
    size_t layers = image->size[image->kind == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2];
    cl_image_desc shape = {image->kind, image->size[0], image->size[1], image->size[2],
                           .image_array_size = layers};
    cl_int code = CL_SUCCESS;

    if (image->kind != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        memory->inner = memory->whole =
            clCreateImage(on->context, flags, &image->format, &shape, pixels, &code);
        return code;
    }
    shape.buffer = memory->whole =
        clCreateBuffer(on->context, flags, memory->start->bytes, pixels, &code);
    if (code == CL_SUCCESS)
        memory->inner =
            clCreateImage(on->context, memory->start->access, &image->format, &shape, NULL, &code);
    return code;
}

/* NVIDIA's driver copies a host pointer's bytes to fresh memory of its own first, so that a large
 * buffer takes five times as long as by a write. */
static cl_mem create_buffer(const Executor *on, cl_mem_flags flags, size_t size, void *block,
                            cl_int *code)
{
    const size_t least_written = 1 << 20;

    if (size < least_written || !(flags & CL_MEM_COPY_HOST_PTR))
        return clCreateBuffer(on->context, flags, size, block, code);
    cl_mem buffer =
        clCreateBuffer(on->context, flags & ~(cl_mem_flags)CL_MEM_COPY_HOST_PTR, size, NULL, code);
    if (buffer)
        *code = clEnqueueWriteBuffer(on->queue, buffer, CL_TRUE, 0, size, block, 0, NULL, NULL);
    return buffer;
}

cl_int executor_upload(const Executor *on, const HostBuffer *start, bool lent)
{
    Memory *memory = &on->memory[start->index];
    size_t size = start->bytes + 2 * start->guard;
    void *block = start->data - start->guard;
    cl_int code = CL_SUCCESS;

    *memory = (Memory){.start = start};
    if (lent)
        block = memory->lent = memcpy(allocate(size, 1), block, size);
    cl_mem_flags flags = start->access | (lent ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR);
    if (start->image.kind)
        return create_image(on, memory, flags, block);
    if (start->device_bytes) {
        memory->inner = memory->whole =
            clCreateBuffer(on->context, CL_MEM_READ_WRITE, start->device_bytes, NULL, &code);
        return code;
    }
    memory->inner = memory->whole = create_buffer(on, flags, size, block, &code);
    if (code != CL_SUCCESS || !start->guard)
        return code;
    return executor_part(on, start->index, 0, start->bytes, 0, &memory->inner);
}

cl_int executor_launch(const Executor *on, cl_kernel kernel, Range range)
{
    return clEnqueueNDRangeKernel(on->queue, kernel, range.dims, range.offset, range.global,
                                  range.local[0] ? range.local : NULL, 0, NULL, NULL);
}

static void CL_CALLBACK tell_running(cl_event event, cl_int status, void *tell)
{
    (void)event;
    (void)status;
    (**(void (**)(bool))tell)(false);
}

cl_int executor_launch_compiling(const Executor *on, cl_kernel kernel, Range range,
                                 void (*tell)(bool compiling))
{
    static void (*listener)(bool);
    cl_int code = clFinish(on->queue);
    cl_event launch = NULL;

    /* The gate holds the launch back until the callback is in place. */
    cl_event gate = code == CL_SUCCESS ? clCreateUserEvent(on->context, &code) : NULL;
    if (!gate)
        return code;
    listener = tell;
    code = clEnqueueNDRangeKernel(on->queue, kernel, range.dims, range.offset, range.global,
                                  range.local[0] ? range.local : NULL, 1, &gate, &launch);
    if (code == CL_SUCCESS &&
        clSetEventCallback(launch, CL_RUNNING, tell_running, &listener) == CL_SUCCESS)
        tell(true);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    if (code != CL_SUCCESS)
        return code;
    code = clFinish(on->queue);
    clReleaseEvent(launch);
    return code;
}

cl_int executor_copy(const Executor *on, size_t from, size_t to)
{
    return clEnqueueCopyBuffer(on->queue, on->memory[from].inner, on->memory[to].inner, 0, 0,
                               on->memory[to].start->bytes, 0, NULL, NULL);
}

cl_int executor_refill(const Executor *on, size_t buffer)
{
    const Memory *memory = &on->memory[buffer];
    return clEnqueueWriteBuffer(on->queue, memory->inner, CL_TRUE, 0, memory->start->bytes,
                                memory->start->data, 0, NULL, NULL);
}

cl_int executor_download(const Executor *on, size_t buffer, HostBuffer *after)
{
    const Memory *memory = &on->memory[buffer];
    if (after->device_bytes)
        return CL_SUCCESS;

    if (after->image.kind)
        return clEnqueueReadImage(on->queue, memory->inner, CL_TRUE, (size_t[3]){0},
                                  after->image.size, 0, 0, after->data, 0, NULL, NULL);
    return clEnqueueReadBuffer(on->queue, memory->whole, CL_TRUE, 0,
                               after->bytes + 2 * after->guard, after->data - after->guard, 0, NULL,
                               NULL);
}

void memory_release(Memory *memory)
{
    if (memory->inner && memory->inner != memory->whole)
        clReleaseMemObject(memory->inner);
    if (memory->whole)
        clReleaseMemObject(memory->whole);
    free(memory->lent);
    *memory = (Memory){0};
}

cl_int buffer_fill(cl_command_queue queue, cl_mem buffer, size_t bytes, unsigned char value)
{
    size_t done = MIN(bytes, 1 << 18);
    void *piece = memset(allocate(done, 1), value, done);
    cl_int code = clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, done, piece, 0, NULL, NULL);

    free(piece);
    for (size_t more = 0; code == CL_SUCCESS && done < bytes; done += more) {
        more = MIN(MIN(done, bytes - done), 256 << 20);
        code = clEnqueueCopyBuffer(queue, buffer, buffer, 0, done, more, 0, NULL, NULL);
    }
    return code == CL_SUCCESS ? clFinish(queue) : code;
}

const char *parameter_name_in_source(const char *name)
{
    /* PoCL renames a parameter that is called like a built-in function. */
    return strncmp(name, "_cl_", strlen("_cl_")) == 0 ? name + strlen("_cl_") : name;
}
