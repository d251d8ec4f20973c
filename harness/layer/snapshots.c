#include "layer.h"

#include <sys/param.h>

static void describe_image(Snapshot *snapshot)
{
    const cl_image_info sides[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT,
                                   snapshot->kind == CL_MEM_OBJECT_IMAGE3D ? CL_IMAGE_DEPTH
                                                                           : CL_IMAGE_ARRAY_SIZE};
    size_t bytes = 0;

    NEXT(clGetImageInfo, snapshot->whole, CL_IMAGE_FORMAT, sizeof snapshot->format,
         &snapshot->format, NULL);
    NEXT(clGetImageInfo, snapshot->whole, CL_IMAGE_ELEMENT_SIZE, sizeof bytes, &bytes, NULL);
    for (size_t d = 0; d < 3; d++) {
        NEXT(clGetImageInfo, snapshot->whole, sides[d], sizeof(size_t), &snapshot->sides[d], NULL);
        bytes *= snapshot->sides[d] = MAX(snapshot->sides[d], 1);
    }
    snapshot->span = snapshot->written = (Span){0, bytes};
}

void snapshot_cover(Snapshot *snapshot, cl_mem memory, bool is_writable)
{
    Span part;
    bool is_new = !snapshot->whole;

    snapshot->whole = memory_locate(memory, &part);
    snapshot->span =
        is_new ? part
               : (Span){MIN(snapshot->span.begin, part.begin), MAX(snapshot->span.end, part.end)};
    snapshot->written = memory_written(snapshot->whole);
    snapshot->is_writable |= is_writable;
    NEXT(clGetMemObjectInfo, memory, CL_MEM_TYPE, sizeof snapshot->kind, &snapshot->kind, NULL);
    if (snapshot->kind != CL_MEM_OBJECT_BUFFER)
        describe_image(snapshot);
}

/* It goes by way of a buffer of our own, as the host may not be allowed to read the application's.
 */
cl_int snapshot_read(Snapshot *snapshot, cl_command_queue queue, EVENTS)
{
    size_t size = snapshot->span.end - snapshot->span.begin;
    cl_context context = NULL;
    cl_event copied = NULL;
    cl_int code = NEXT(clGetMemObjectInfo, snapshot->whole, CL_MEM_CONTEXT, sizeof(cl_context),
                       &context, NULL);

    snapshot->bytes = snapshot->bytes ? snapshot->bytes : malloc(size);
    cl_mem staging = code || !snapshot->bytes
                         ? NULL
                         : NEXT(clCreateBuffer, context, CL_MEM_READ_WRITE, size, NULL, NULL);
    if (!staging)
        return CL_OUT_OF_RESOURCES;
    if (snapshot->kind == CL_MEM_OBJECT_BUFFER)
        code = NEXT(clEnqueueCopyBuffer, queue, snapshot->whole, staging, snapshot->span.begin, 0,
                    size, count, events, &copied);
    else
        code = NEXT(clEnqueueCopyImageToBuffer, queue, snapshot->whole, staging, (size_t[3]){0},
                    snapshot->sides, 0, count, events, &copied);
    if (code == CL_SUCCESS) {
        code = NEXT(clEnqueueReadBuffer, queue, staging, CL_FALSE, 0, size, snapshot->bytes, 1,
                    &copied, event);
        below(copied)->clReleaseEvent(copied);
    }
    below(staging)->clReleaseMemObject(staging);
    return code;
}
