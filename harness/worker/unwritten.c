#include "worker/unwritten.h"

static cl_int mark_elements(const Runtime *runtime, const Buffer *buffer, cl_mem memory,
                            uint64_t first, uint64_t end)
{
    size_t size = buffer->type->size;
    if (first == end)
        return CL_SUCCESS;
    return runtime->engine->mark_unwritten(runtime->engine_state, memory, first * size,
                                           (end - first) * size);
}

static cl_int mark_gaps(const Runtime *runtime, const Buffer *buffer, cl_mem memory)
{
    const View *layout = &buffer->layout;
    g_autofree bool *is_filled = g_new0(bool, buffer->count);
    uint64_t gap_start = 0;
    cl_int code = CL_SUCCESS;

    for (uint64_t slice = 0; slice < layout->slices; slice++) {
        uint64_t start = view_slice_start(layout, slice);
        for (uint64_t i = 0; i < layout->length; i++)
            is_filled[start + i * layout->stride] = true;
    }
    for (uint64_t i = 0; i <= buffer->count && code == CL_SUCCESS; i++) {
        if (i == buffer->count || is_filled[i]) {
            code = mark_elements(runtime, buffer, memory, gap_start, i);
            gap_start = i + 1;
        }
    }
    return code;
}

cl_int unwritten_mark(const Runtime *runtime, const Buffer *buffer, cl_mem memory)
{
    if (!runtime->engine->mark_unwritten)
        return CL_SUCCESS;
    if (!buffer->fill)
        return mark_elements(runtime, buffer, memory, 0, buffer->count);
    if (view_count(&buffer->layout) < buffer->count)
        return mark_gaps(runtime, buffer, memory);
    return CL_SUCCESS;
}
