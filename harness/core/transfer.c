#include "core/transfer.h"

#include "core/image_transfer.h"

#include <stdlib.h>

size_t transfer_span(const Transfer *transfer, Pitch pitch)
{
    if (!pitch.row)
        return transfer->size;
    size_t slices = transfer->size / transfer->unit / transfer->rows;
    return (slices - 1) * pitch.slice + (transfer->rows - 1) * pitch.row + transfer->unit;
}

/* With pitches, an offset is spread over all three coordinates. */
static void find_origin(size_t offset, Pitch pitch, size_t origin[3])
{
    origin[0] = pitch.row ? offset % pitch.slice % pitch.row : offset;
    origin[1] = pitch.row ? offset % pitch.slice / pitch.row : 0;
    origin[2] = pitch.row ? offset / pitch.slice : 0;
}

static cl_int transfer_rectangle(cl_command_queue queue, cl_mem from, cl_mem to, const Transfer *t)
{
    const size_t region[] = {t->unit, t->rows, t->size / t->unit / t->rows};
    size_t source[3];
    size_t target[3];

    find_origin(t->from_offset, t->from_pitch, source);
    find_origin(t->to_offset, t->to_pitch, target);
    if (t->method == TRANSFER_RECTANGLE)
        return clEnqueueCopyBufferRect(queue, from, to, source, target, region, t->from_pitch.row,
                                       t->from_pitch.slice, t->to_pitch.row, t->to_pitch.slice, 0,
                                       NULL, NULL);

    /* The host's copy has an origin and pitches of its own. */
    const size_t host[] = {3, 2, 1};
    Pitch pitch = {host[0] + region[0], (host[0] + region[0]) * (host[1] + region[1])};
    void *bytes = allocate(host[2] + region[2], pitch.slice);
    cl_int code =
        clEnqueueReadBufferRect(queue, from, CL_TRUE, source, host, region, t->from_pitch.row,
                                t->from_pitch.slice, pitch.row, pitch.slice, bytes, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = clEnqueueWriteBufferRect(queue, to, CL_TRUE, target, host, region, t->to_pitch.row,
                                        t->to_pitch.slice, pitch.row, pitch.slice, bytes, 0, NULL,
                                        NULL);
    free(bytes);
    return code;
}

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
    case TRANSFER_HOST_RECTANGLE:
        return transfer_rectangle(queue, from, to, t);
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
        code = transfer_side(on, t->to, &t->to_offset, transfer_span(t, t->to_pitch), t->alignment,
                             &to);
    if (t->alignment && !fills && code == CL_SUCCESS)
        code = transfer_side(on, t->from, &t->from_offset, transfer_span(t, t->from_pitch),
                             t->alignment, &from);
    if (on->memory[t->from].start->image.kind || on->memory[t->to].start->image.kind)
        code = image_transfer(on, t);
    else if (code == CL_SUCCESS)
        code = transfer_between(on->queue, from, to, t, pattern);
    if (code == CL_SUCCESS)
        code = clFinish(on->queue);
    if (t->alignment && from)
        clReleaseMemObject(from);
    if (t->alignment && to)
        clReleaseMemObject(to);
    return code;
}
