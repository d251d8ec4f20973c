/* Tracks which part of each buffer may have been written. In doubt, all of it has. */
#include "layer.h"

#include <stdatomic.h>
#include <sys/param.h>

static const Span everything = {0, SIZE_MAX};

static Table written; /* a Span, by the whole buffer */
static atomic_bool has_lost_track;

cl_mem memory_locate(cl_mem memory, Span *span)
{
    cl_mem_object_type kind = 0;
    cl_mem whole = NULL;
    size_t size = 0;

    *span = (Span){0, 0};
    NEXT(clGetMemObjectInfo, memory, CL_MEM_TYPE, sizeof kind, &kind, NULL);
    NEXT(clGetMemObjectInfo, memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    if (kind == CL_MEM_OBJECT_BUFFER)
        NEXT(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &whole, NULL);
    if (whole)
        NEXT(clGetMemObjectInfo, memory, CL_MEM_OFFSET, sizeof span->begin, &span->begin, NULL);
    span->end = span->begin + size;
    return whole ? whole : memory;
}

Span memory_written(cl_mem whole)
{
    lock();
    const Span *known = table_find(&written, (uintptr_t)whole);
    Span span = known && !has_lost_track ? *known : everything;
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

/* The next object at this address may come from a call that we do not watch. */
static void CL_CALLBACK forget(cl_mem buffer, void *span)
{
    (void)buffer;
    lock();
    *(Span *)span = everything;
    unlock();
}

void memory_track(cl_mem buffer)
{
    lock();
    Span *span = table_at(&written, (uintptr_t)buffer, sizeof *span);
    if (span)
        *span = (Span){0, 0};
    unlock();
    if (span && NEXT(clSetMemObjectDestructorCallback, buffer, forget, span) != CL_SUCCESS)
        forget(buffer, span);
}

void memory_lose_track(void)
{
    has_lost_track = true;
}

static cl_int note_write(cl_int code, cl_mem buffer, size_t offset, size_t size)
{
    if (code == CL_SUCCESS)
        memory_mark_written(buffer, offset, size);
    return code;
}

static cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem to, cl_bool blocks,
                                       size_t offset, size_t size, const void *bytes, EVENTS)
{
    return note_write(
        NEXT(clEnqueueWriteBuffer, queue, to, blocks, offset, size, bytes, count, events, event),
        to, offset, size);
}

static cl_int CL_API_CALL fill(cl_command_queue queue, cl_mem to, const void *pattern, size_t unit,
                               size_t offset, size_t size, EVENTS)
{
    return note_write(
        NEXT(clEnqueueFillBuffer, queue, to, pattern, unit, offset, size, count, events, event), to,
        offset, size);
}

static cl_int CL_API_CALL copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                               size_t offset, size_t size, EVENTS)
{
    return note_write(
        NEXT(clEnqueueCopyBuffer, queue, from, to, from_offset, offset, size, count, events, event),
        to, offset, size);
}

static cl_int CL_API_CALL write_rectangle(cl_command_queue queue, cl_mem to, cl_bool blocks,
                                          const size_t *origin, const size_t *host_origin,
                                          const size_t *region, size_t row, size_t slice,
                                          size_t host_row, size_t host_slice, const void *bytes,
                                          EVENTS)
{
    return note_write(NEXT(clEnqueueWriteBufferRect, queue, to, blocks, origin, host_origin, region,
                           row, slice, host_row, host_slice, bytes, count, events, event),
                      to, 0, SIZE_MAX);
}

static cl_int CL_API_CALL copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to,
                                         const size_t *from_origin, const size_t *origin,
                                         const size_t *region, size_t from_row, size_t from_slice,
                                         size_t row, size_t slice, EVENTS)
{
    return note_write(NEXT(clEnqueueCopyBufferRect, queue, from, to, from_origin, origin, region,
                           from_row, from_slice, row, slice, count, events, event),
                      to, 0, SIZE_MAX);
}

static cl_int CL_API_CALL copy_image(cl_command_queue queue, cl_mem from, cl_mem to,
                                     const size_t *origin, const size_t *region, size_t offset,
                                     EVENTS)
{
    return note_write(NEXT(clEnqueueCopyImageToBuffer, queue, from, to, origin, region, offset,
                           count, events, event),
                      to, offset, SIZE_MAX);
}

static void *CL_API_CALL map(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                             cl_map_flags flags, size_t offset, size_t size, EVENTS, cl_int *code)
{
    void *bytes = NEXT(clEnqueueMapBuffer, queue, buffer, blocks, flags, offset, size, count,
                       events, event, code);
    if (bytes && flags != CL_MAP_READ)
        memory_mark_written(buffer, offset, size);
    return bytes;
}

static cl_int CL_API_CALL run_on_host(cl_command_queue queue, void(CL_CALLBACK *function)(void *),
                                      void *arguments, size_t size, cl_uint buffer_count,
                                      const cl_mem *buffers, const void **places, EVENTS)
{
    cl_int code = NEXT(clEnqueueNativeKernel, queue, function, arguments, size, buffer_count,
                       buffers, places, count, events, event);
    for (cl_uint i = 0; code == CL_SUCCESS && i < buffer_count; i++) {
        if (buffers[i])
            memory_mark_written(buffers[i], 0, SIZE_MAX);
    }
    return code;
}

void buffers_hook(cl_icd_dispatch *hooks)
{
    hooks->clEnqueueNativeKernel = run_on_host;
    hooks->clEnqueueWriteBuffer = write_buffer;
    hooks->clEnqueueFillBuffer = fill;
    hooks->clEnqueueCopyBuffer = copy;
    hooks->clEnqueueWriteBufferRect = write_rectangle;
    hooks->clEnqueueCopyBufferRect = copy_rectangle;
    hooks->clEnqueueCopyImageToBuffer = copy_image;
    hooks->clEnqueueMapBuffer = map;
}
