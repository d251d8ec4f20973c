/* Tracks which part of each buffer may have been written. In doubt, all of it has. */
#include "layer.h"

#include <sys/param.h>

#define EVENTS cl_uint count, const cl_event *events, cl_event *event

static Table written; /* a Span, by the whole buffer */

cl_mem memory_locate(cl_mem memory, Span *span)
{
    cl_mem_object_type kind = 0;
    cl_mem whole = NULL;
    size_t size = 0;

    *span = (Span){0, 0};
    next.clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof kind, &kind, NULL);
    next.clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    if (kind == CL_MEM_OBJECT_BUFFER)
        next.clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &whole, NULL);
    if (whole)
        next.clGetMemObjectInfo(memory, CL_MEM_OFFSET, sizeof span->begin, &span->begin, NULL);
    span->end = span->begin + size;
    return whole ? whole : memory;
}

Span memory_written(cl_mem whole)
{
    lock();
    const Span *known = table_find(&written, (uintptr_t)whole);
    Span span = known ? *known : (Span){0, SIZE_MAX};
    unlock();
    return span;
}

void memory_mark_written(cl_mem memory, size_t offset, size_t size)
{
    Span part;
    cl_mem whole = memory_locate(memory, &part);

    part.begin += offset;
    part.end = part.begin + MIN(size, part.end - part.begin);
    lock();
    Span *known = table_find(&written, (uintptr_t)whole);
    if (known)
        *known = (Span){known->end ? MIN(known->begin, part.begin) : part.begin,
                        MAX(known->end, part.end)};
    unlock();
}

static cl_mem note_buffer(cl_mem buffer, bool is_written)
{
    lock();
    Span *span = table_at(&written, (uintptr_t)buffer, sizeof *span);
    if (span)
        *span = (Span){0, is_written ? SIZE_MAX : 0};
    unlock();
    return buffer;
}

static cl_int note_write(cl_int code, cl_mem buffer, size_t offset, size_t size)
{
    if (code == CL_SUCCESS)
        memory_mark_written(buffer, offset, size);
    return code;
}

static cl_mem CL_API_CALL create(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                 cl_int *code)
{
    return note_buffer(next.clCreateBuffer(context, flags, size, host, code), host);
}

static cl_mem CL_API_CALL create_with(cl_context context, const cl_mem_properties *properties,
                                      cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    return note_buffer(
        next.clCreateBufferWithProperties(context, properties, flags, size, host, code),
        host || (properties && *properties));
}

static cl_mem CL_API_CALL create_image(cl_context context, cl_mem_flags flags,
                                       const cl_image_format *format, const cl_image_desc *shape,
                                       void *host, cl_int *code)
{
    cl_mem image = next.clCreateImage(context, flags, format, shape, host, code);
    if (image && shape->buffer)
        memory_mark_written(shape->buffer, 0, SIZE_MAX);
    return image;
}

static cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem to, cl_bool blocks,
                                       size_t offset, size_t size, const void *bytes, EVENTS)
{
    return note_write(
        next.clEnqueueWriteBuffer(queue, to, blocks, offset, size, bytes, count, events, event), to,
        offset, size);
}

static cl_int CL_API_CALL fill(cl_command_queue queue, cl_mem to, const void *pattern, size_t unit,
                               size_t offset, size_t size, EVENTS)
{
    return note_write(
        next.clEnqueueFillBuffer(queue, to, pattern, unit, offset, size, count, events, event), to,
        offset, size);
}

static cl_int CL_API_CALL copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                               size_t offset, size_t size, EVENTS)
{
    return note_write(
        next.clEnqueueCopyBuffer(queue, from, to, from_offset, offset, size, count, events, event),
        to, offset, size);
}

static cl_int CL_API_CALL write_rectangle(cl_command_queue queue, cl_mem to, cl_bool blocks,
                                          const size_t *origin, const size_t *host_origin,
                                          const size_t *region, size_t row, size_t slice,
                                          size_t host_row, size_t host_slice, const void *bytes,
                                          EVENTS)
{
    return note_write(next.clEnqueueWriteBufferRect(queue, to, blocks, origin, host_origin, region,
                                                    row, slice, host_row, host_slice, bytes, count,
                                                    events, event),
                      to, 0, SIZE_MAX);
}

static cl_int CL_API_CALL copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to,
                                         const size_t *from_origin, const size_t *origin,
                                         const size_t *region, size_t from_row, size_t from_slice,
                                         size_t row, size_t slice, EVENTS)
{
    return note_write(next.clEnqueueCopyBufferRect(queue, from, to, from_origin, origin, region,
                                                   from_row, from_slice, row, slice, count, events,
                                                   event),
                      to, 0, SIZE_MAX);
}

static cl_int CL_API_CALL copy_image(cl_command_queue queue, cl_mem from, cl_mem to,
                                     const size_t *origin, const size_t *region, size_t offset,
                                     EVENTS)
{
    return note_write(next.clEnqueueCopyImageToBuffer(queue, from, to, origin, region, offset,
                                                      count, events, event),
                      to, offset, SIZE_MAX);
}

static void *CL_API_CALL map(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                             cl_map_flags flags, size_t offset, size_t size, EVENTS, cl_int *code)
{
    void *bytes = next.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, count, events,
                                          event, code);
    if (bytes && flags != CL_MAP_READ)
        memory_mark_written(buffer, offset, size);
    return bytes;
}

void buffers_hook(cl_icd_dispatch *hooks)
{
    hooks->clCreateBuffer = create;
    hooks->clCreateBufferWithProperties = create_with;
    hooks->clCreateImage = create_image;
    hooks->clEnqueueWriteBuffer = write_buffer;
    hooks->clEnqueueFillBuffer = fill;
    hooks->clEnqueueCopyBuffer = copy;
    hooks->clEnqueueWriteBufferRect = write_rectangle;
    hooks->clEnqueueCopyBufferRect = copy_rectangle;
    hooks->clEnqueueCopyImageToBuffer = copy_image;
    hooks->clEnqueueMapBuffer = map;
}
