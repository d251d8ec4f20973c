#include "plan/shortening.h"

static bool is_integer(const Argument *argument)
{
    const Type *type = argument->type.scalar;
    return argument->kind == ARGUMENT_VALUE && type && type->kind != TYPE_FLOAT &&
           argument->type.lanes == 1;
}

static bool has_count(const Buffer *buffer, uint64_t length)
{
    return buffer->count == length * buffer->lanes && !buffer->image.kind && !buffer->is_struct &&
           view_count(&buffer->layout) == buffer->count;
}

static size_t items_for(const Range *range, uint64_t length)
{
    size_t group = MAX(range->local[0], 1);
    return (length + group - 1) / group * group;
}

uint64_t plan_length(const Plan *plan)
{
    const Step *step = plan->script.steps->len == 1 ? script_step(&plan->script, 0) : NULL;
    if (!step || step->kind != STEP_LAUNCH || step->launch.range.dims != 1 || plan->has_reference)
        return 0;

    const Launch *launch = &step->launch;
    const Argument *end = launch->arguments + launch->argument_count;
    for (const Argument *argument = launch->arguments; argument < end; argument++) {
        if (argument->sub_buffer)
            return 0;
    }
    for (const Argument *argument = launch->arguments; argument < end; argument++) {
        uint64_t length =
            is_integer(argument) ? type_load(argument->type.scalar, argument->value, 0) : 0;
        for (guint i = 0; length && i < plan->buffers->len; i++) {
            if (has_count(plan->buffers->pdata[i], length) &&
                items_for(&launch->range, length) == launch->range.global[0])
                return length;
        }
    }
    return 0;
}

static void shorten_buffer(Plan *plan, Buffer *buffer, uint64_t count)
{
    if (buffer->fill) {
        Content *fill = ARENA_NEW(&plan->arena, Content, 1);
        *fill = *buffer->fill;
        fill->file_rest = (buffer->count - count) * buffer->type->size;
        buffer->fill = fill;
    }
    buffer->count = count;
    buffer->layout = view_whole(buffer->index, buffer->type, count);
}

void plan_shorten(Plan *plan, uint64_t length)
{
    uint64_t old = plan_length(plan);
    Launch *launch = &g_array_index(plan->script.steps, Step, 0).launch;

    launch->range.global[0] = items_for(&launch->range, length);
    for (size_t i = 0; i < launch->argument_count; i++) {
        Argument *argument = &launch->arguments[i];
        if (!is_integer(argument) || type_load(argument->type.scalar, argument->value, 0) != old)
            continue;
        void *value = ARENA_NEW(&plan->arena, uint64_t, 1);
        type_store(argument->type.scalar, value, 0, length);
        argument->value = value;
    }

    g_array_set_size(plan->checks, 0);
    g_array_set_size(plan->expected, 0);
    g_array_set_size(plan->outputs, 0);
    g_array_set_size(plan->unjudged, 0);
    for (guint i = 0; i < plan->buffers->len; i++) {
        Buffer *buffer = plan->buffers->pdata[i];
        if (has_count(buffer, old))
            shorten_buffer(plan, buffer, length * buffer->lanes);
        View whole = view_whole(i, buffer->type, buffer->count);
        buffer->scratch = true;
        g_array_append_val(plan->unjudged, whole);
    }
}
