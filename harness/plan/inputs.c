#include "plan/inputs.h"

void **host_buffers_data(const GPtrArray *images)
{
    void **data = g_new0(void *, images->len + 1);
    for (guint i = 0; i < images->len; i++)
        data[i] = host_buffer_data(images->pdata[i]);
    return data;
}

void inputs_replace(Plan *plan, const json_t *inputs)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        Buffer *buffer = plan->buffers->pdata[i];
        const json_t *list = json_object_get(inputs, buffer->name);
        if (!list)
            continue;

        void *elements = arena_alloc(&plan->arena, view_count(&buffer->layout), buffer->type->size);
        for (uint64_t k = 0; k < view_count(&buffer->layout); k++)
            type_store(buffer->type, elements, k,
                       (uint64_t)json_integer_value(json_array_get(list, k)));
        Content *fill = ARENA_NEW(&plan->arena, Content, 1);
        *fill = (Content){.kind = CONTENT_ELEMENTS, .elements = elements};
        buffer->fill = fill;
    }
}

static bool write_fills(const Plan *plan, void *const *data, bool derived, GError **error)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->fill && (buffer->fill->kind == CONTENT_DIGIT_TABLE) == derived &&
            !content_write(buffer->fill, &buffer->layout, data, data[i], error))
            return false;
    }
    return true;
}

GPtrArray *inputs_make(const Plan *plan, size_t guard, Outcome *outcome)
{
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)host_buffer_free);
    g_autoptr(GError) error = NULL;

    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        HostBuffer *image =
            host_buffer_new(buffer->name, buffer->type, buffer_bytes(buffer), guard);
        if (!image) {
            outcome_stop(outcome, GAP_ERROR, "the host has no memory for '%s'", buffer->name);
            return NULL;
        }
        g_ptr_array_add(images, image);
        host_buffer_write_guards(image, i);
        if (!buffer->fill || view_count(&buffer->layout) < buffer->count)
            host_buffer_write_poison(image, i);
    }

    g_autofree void **data = host_buffers_data(images);
    if (write_fills(plan, data, false, &error) && write_fills(plan, data, true, &error))
        return g_steal_pointer(&images);
    outcome_stop(outcome, GAP_ERROR, "%s", error->message);
    return NULL;
}
