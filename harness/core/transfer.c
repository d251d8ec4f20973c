#include "core/transfer.h"

#include <stdlib.h>

static cl_int transfer_by_host(cl_command_queue queue, cl_mem from, cl_mem to, const Transfer *t)
{
    void *bytes = allocate(t->size, 1);
    cl_int code =
        clEnqueueReadBuffer(queue, from, CL_TRUE, t->from_offset, t->size, bytes, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code =
            clEnqueueWriteBuffer(queue, to, CL_TRUE, t->to_offset, t->size, bytes, 0, NULL, NULL);
    free(bytes);
    return code;
}

static cl_int transfer_by_map(cl_command_queue queue, cl_mem from, cl_mem to, const Transfer *t)
{
    cl_map_flags flags = t->method == TRANSFER_MAP ? CL_MAP_WRITE : CL_MAP_WRITE_INVALIDATE_REGION;
    cl_int code = CL_SUCCESS;
    void *source = clEnqueueMapBuffer(queue, from, CL_TRUE, CL_MAP_READ, t->from_offset, t->size, 0,
                                      NULL, NULL, &code);
    void *target = source ? clEnqueueMapBuffer(queue, to, CL_TRUE, flags, t->to_offset, t->size, 0,
                                               NULL, NULL, &code)
                          : NULL;

    if (target)
        code = clEnqueueUnmapMemObject(queue, to, memcpy(target, source, t->size), 0, NULL, NULL);
    cl_int unmapped = source ? clEnqueueUnmapMemObject(queue, from, source, 0, NULL, NULL) : code;
    return code == CL_SUCCESS ? unmapped : code;
}

static cl_int transfer_between(cl_command_queue queue, cl_mem from, cl_mem to, const Transfer *t,
                               const void *pattern)
{
    switch (t->method) {
    case TRANSFER_COPY:
        return clEnqueueCopyBuffer(queue, from, to, t->from_offset, t->to_offset, t->size, 0, NULL,
                                   NULL);
    case TRANSFER_RECTANGLE:
        return clEnqueueCopyBufferRect(
            queue, from, to, (size_t[3]){t->from_offset}, (size_t[3]){t->to_offset},
            (size_t[]){t->unit, t->size / t->unit, 1}, 0, 0, 0, 0, 0, NULL, NULL);
    case TRANSFER_HOST:
        return transfer_by_host(queue, from, to, t);
    case TRANSFER_FILL:
        return clEnqueueFillBuffer(queue, to, pattern, t->unit, t->to_offset, t->size, 0, NULL,
                                   NULL);
    default:
        return transfer_by_map(queue, from, to, t);
    }
}

/* Makes `*offset` count from the start of the sub-buffer. */
static cl_int transfer_side(const Executor *on, size_t buffer, size_t *offset, size_t size,
                            size_t alignment, cl_mem *side)
{
    size_t origin = *offset / alignment * alignment;
    *offset -= origin;
    return executor_part(on, buffer, origin, *offset + size, 0, side);
}

cl_int executor_transfer(const Executor *on, Transfer transfer)
{
    Transfer *t = &transfer;
    bool fills = t->method == TRANSFER_FILL;
    const char *pattern = fills ? on->memory[t->from].start->data + t->from_offset : NULL;
    cl_mem from = t->alignment ? NULL : on->memory[t->from].inner;
    cl_mem to = t->alignment ? NULL : on->memory[t->to].inner;
    cl_int code = CL_SUCCESS;

    if (t->alignment)
        code = transfer_side(on, t->to, &t->to_offset, t->size, t->alignment, &to);
    if (t->alignment && !fills && code == CL_SUCCESS)
        code = transfer_side(on, t->from, &t->from_offset, t->size, t->alignment, &from);
    if (code == CL_SUCCESS)
        code = transfer_between(on->queue, from, to, t, pattern);
    if (code == CL_SUCCESS)
        code = clFinish(on->queue);
    if (t->alignment && from)
        clReleaseMemObject(from);
    if (t->alignment && to)
        clReleaseMemObject(to);
    return code;
}
