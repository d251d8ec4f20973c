#include "plan/suite_text.h"

#include "plan/planner.h"
#include "support/yaml_text.h"

#include <inttypes.h>

#define put g_string_append_printf

bool suite_can_list(const Type *type, const void *elements, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        if (type_is_nan(type, type_load(type, elements, i)))
            return false;
    }
    return true;
}

void suite_put_elements(GString *out, const Type *type, const void *elements, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        put(out, "%s%.*Lg", i ? ", " : "", type_digits(type),
            type_to_real(type, type_load(type, elements, i)));
}

static void put_type(GString *out, VectorType type)
{
    put(out, "%s", type.scalar->name);
    if (type.lanes > 1)
        put(out, "%u", type.lanes);
}

static void put_count(GString *out, uint64_t count, const char *expression)
{
    if (expression)
        put(out, ", count: %s", expression);
    else
        put(out, ", count: %" PRIu64, count);
}

static void put_access(GString *out, cl_mem_flags access)
{
    if (access)
        put(out, ", access: %s", access == CL_MEM_READ_ONLY ? "read-only" : "write-only");
}

static void put_numbers(GString *out, const char *key, const size_t *numbers, unsigned count)
{
    put(out, "%s: [", key);
    for (unsigned i = 0; i < count; i++)
        put(out, "%s%zu", i ? ", " : "", numbers[i]);
    put(out, "]");
}

static void end_line(GString *out, const char *comment)
{
    if (comment)
        yaml_append_comment(out, comment);
    else
        put(out, "\n");
}

/* ---- Buffers ---- */

static void put_layout(GString *out, const View *layout)
{
    put(out, ", layout: {offset: %" PRIu64 ", length: %" PRIu64, layout->offset, layout->length);
    if (layout->stride != 1)
        put(out, ", stride: %" PRIu64, layout->stride);
    if (layout->dims) {
        put_numbers(out, ", slices", layout->sizes, layout->dims);
        put_numbers(out, ", slice-stride", layout->strides, layout->dims);
    }
    put(out, "}");
}

void suite_put_buffer(GString *out, const Buffer *buffer, const char *fill, const Wording *wording)
{
    const Wording words = wording ? *wording : (Wording){0};
    const View *layout = &buffer->layout;

    put(out, "      ");
    yaml_append_name(out, buffer->name);
    put(out, ": {type: ");
    put_type(out, buffer_element(buffer));
    if (words.image)
        put(out, ", image: %s, size: %s", words.image, words.amount);
    else if (buffer->image.kind)
        image_put_keys(out, &buffer->image, buffer->type);
    else
        put_count(out, buffer->count / buffer->lanes, words.amount);
    if (fill && (layout->length != buffer->count || layout->dims))
        put_layout(out, layout);
    if (fill)
        put(out, ", fill: %s", fill);
    put_access(out, buffer->access);
    if (buffer->on_device)
        put(out, ", on-device: true");
    else if (buffer->scratch)
        put(out, ", scratch: true");
    put(out, "}");
    end_line(out, words.comment);
}

/* ---- Arguments ---- */

static void put_value(GString *out, const Argument *argument, const Wording *words)
{
    const char *expression = words->amount;
    VectorType type = argument->type;
    uint64_t count = type.scalar ? argument->size / type.scalar->size : 0;

    if (type.lanes == 3 && count == 4)
        count = 3;
    if (!count || (!expression && !suite_can_list(type.scalar, argument->value, count))) {
        type = (VectorType){&type_uchar, 1};
        count = argument->size;
    }
    bool is_struct = words->is_struct || type.scalar != argument->type.scalar || count > type.lanes;
    bool is_list = is_struct || (count > 1 && !expression);

    put(out, "%s{", is_struct ? "{struct: [" : "");
    put_type(out, type);
    put(out, ": %s", is_list ? "[" : "");
    if (expression) {
        for (uint64_t i = 0; i < (is_list ? count : 1); i++)
            put(out, "%s%s", i ? ", " : "", expression);
    } else {
        suite_put_elements(out, type.scalar, argument->value, count);
    }
    put(out, "%s}%s", is_list ? "]" : "", is_struct ? "]}" : "");
}

static void put_pointer(GString *out, const Argument *argument)
{
    const Buffer *buffer = argument->buffer;
    const Type *as = argument->type.scalar;
    uint64_t unit = vector_type_size(buffer_element(buffer));
    bool is_cast = as && as != buffer->type && buffer->type->size > 1;

    if (!argument->sub_buffer && !is_cast) {
        yaml_append_name(out, buffer->name);
        return;
    }
    put(out, "{buffer: ");
    yaml_append_name(out, buffer->name);
    if (argument->sub_buffer) {
        put(out, ", offset: %" PRIu64, argument->offset / unit);
        put_count(out, argument->size / unit, NULL);
        put_access(out, argument->access);
    }
    if (is_cast)
        put(out, ", as: %s", as->name);
    put(out, "}");
}

static void put_local(GString *out, const Argument *argument, const char *expression)
{
    VectorType type = argument->type;

    if (!type.scalar || argument->size % vector_type_size(type))
        type = (VectorType){&type_uchar, 1};
    put(out, "{local: ");
    put_type(out, type);
    put_count(out, argument->size / vector_type_size(type), expression);
    put(out, "}");
}

static void put_argument(GString *out, const Argument *argument, const Wording *words)
{
    if (argument->kind == ARGUMENT_VALUE)
        put_value(out, argument, words);
    else if (argument->kind == ARGUMENT_LOCAL)
        put_local(out, argument, words->amount);
    else if (argument->kind == ARGUMENT_SAMPLER)
        sampler_put(out, argument->sampler);
    else if (argument->buffer)
        put_pointer(out, argument);
    else
        put(out, "null");
}

/* ---- Steps ---- */

static void put_range(GString *out, const Range *range)
{
    put_numbers(out, "        global", range->global, range->dims);
    if (range->local[0])
        put_numbers(out, "\n        local", range->local, range->dims);
    if (range->offset[0] || range->offset[1] || range->offset[2])
        put_numbers(out, "\n        offset", range->offset, range->dims);
    put(out, "\n%s", range_is_uneven(range) ? "        uneven: true\n" : "");
}

void suite_put_launch(GString *out, const Launch *launch, const LaunchWording *wording)
{
    bool by_name = true;

    put(out, "      - kernel: ");
    yaml_append_text(out, launch->kernel);
    put(out, "\n");
    if (wording) {
        put(out, "        global: %s", wording->global);
        end_line(out, wording->comment);
        put(out, "        local: %s\n", wording->local);
    } else {
        put_range(out, &launch->range);
    }
    for (size_t i = 0; i < launch->argument_count; i++)
        by_name = by_name && launch->arguments[i].name && is_identifier(launch->arguments[i].name);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const Wording words = wording ? wording->arguments[i] : (Wording){0};
        put(out, "%s          ", i ? "" : "        args:\n");
        if (by_name)
            yaml_append_name(out, launch->arguments[i].name);
        put(out, by_name ? ": " : "- ");
        put_argument(out, &launch->arguments[i], &words);
        end_line(out, words.comment);
    }
}

void suite_put_step(GString *out, const Step *step)
{
    const Transfer *transfer = &step->transfer;

    if (step->kind == STEP_LAUNCH) {
        suite_put_launch(out, &step->launch, NULL);
        return;
    }
    if (step->kind == STEP_TRANSFER)
        put(out, "      - {transfer: %s, from: ", transfer_methods[transfer->method]);
    else
        put(out, "      - {%s: ", step->kind == STEP_COPY ? "copy" : "refill");
    if (step->from) {
        yaml_append_name(out, step->from->name);
        put(out, ", to: ");
    }
    yaml_append_name(out, step->to->name);
    if (step->kind == STEP_TRANSFER)
        put(out, ", bytes: %zu, from-offset: %zu, to-offset: %zu, unit: %zu%s", transfer->size,
            transfer->from_offset, transfer->to_offset, transfer->unit,
            transfer->alignment ? ", sub-buffers: true" : "");
    if (transfer->rows)
        put(out, ", rows: %zu", transfer->rows);
    if (transfer->from_pitch.row)
        put(out, ", from-pitch: [%zu, %zu]", transfer->from_pitch.row, transfer->from_pitch.slice);
    if (transfer->to_pitch.row)
        put(out, ", to-pitch: [%zu, %zu]", transfer->to_pitch.row, transfer->to_pitch.slice);
    put(out, "}\n");
}
