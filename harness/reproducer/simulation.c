/* kernel.sim: one launch, in the format of oclgrind-kernel. */
#include "reproducer/reproducer.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_BYTES = 16 << 20,
    PER_LINE = 8
};

const char *simulation_obstacle(const Plan *plan)
{
    if (plan->script.steps->len != 1 || !script_has(&plan->script, STEP_LAUNCH))
        return "it runs one launch only";
    if (plan->bytes > MOST_BYTES)
        return "the buffers are too large for it";

    const Launch *launch = &script_step(&plan->script, 0)->launch;
    if (launch->range.offset[0] || launch->range.offset[1] || launch->range.offset[2])
        return "it has no global offset";
    for (size_t i = 0; i < launch->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        if (argument->kind == ARGUMENT_SAMPLER ||
            (argument->buffer && argument->buffer->image.kind))
            return "it has no images";
        if (argument->sub_buffer)
            return "it has no sub-buffers";
        for (size_t k = 0; argument->buffer && k < i; k++) {
            if (launch->arguments[k].buffer == argument->buffer)
                return "it cannot pass one buffer twice";
        }
    }
    return NULL;
}

/* Its parser reads no infinity or NaN, and may refuse a denormal. */
static bool has_decimal_form(const Type *type, const void *bytes, uint64_t count)
{
    for (uint64_t i = 0; type->kind == TYPE_FLOAT && i < count; i++) {
        uint64_t bits = type_load(type, bytes, i);
        if (!isfinite(type_to_real(type, bits)) || type_is_denormal(type, bits))
            return false;
    }
    return true;
}

static void write_elements(FILE *file, const Type *type, const void *bytes, uint64_t size,
                           const char *flags)
{
    uint64_t count = size / type->size;
    bool decimal = type != &type_half && has_decimal_form(type, bytes, count);
    const char *as_bits = type->size == 2   ? "ushort hex"
                          : type->size == 4 ? "uint hex"
                                            : "ulong hex";

    fprintf(file, "<size=%" PRIu64 " %s%s>", size, decimal ? type->name : as_bits, flags);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t bits = type_load(type, bytes, i);
        fputc(i % PER_LINE == 0 && (i || count > 1) ? '\n' : ' ', file);
        if (decimal)
            fprintf(file, "%.*Lg", type_digits(type), type_to_real(type, bits));
        else
            fprintf(file, "%" PRIx64, bits);
    }
}

static void write_argument(FILE *file, const Plan *plan, const Argument *argument,
                           const HostBuffer *before)
{
    const Buffer *buffer = argument->buffer;
    const char *dump = buffer && plan_judges(plan, buffer) ? " dump" : "";

    fputc('\n', file);
    if (buffer)
        fprintf(file, "# %s\n", buffer->name);
    if (buffer && buffer->fill)
        write_elements(file, buffer->type, before[buffer->index].data, buffer_bytes(buffer), dump);
    else if (buffer)
        fprintf(file, "<size=%" PRIu64 " %s noinit%s>", buffer_bytes(buffer),
                buffer->type == &type_half ? "ushort" : buffer->type->name, dump);
    else if (argument->kind == ARGUMENT_BUFFER)
        fputs("<null uchar>", file);
    else if (argument->kind == ARGUMENT_LOCAL)
        fprintf(file, "<size=%" PRIu64 " uchar>", argument->size);
    else
        write_elements(file, argument->type.scalar ? argument->type.scalar : &type_uchar,
                       argument->value, argument->size, "");
    fputc('\n', file);
}

/* The format has positions only. */
static const Argument *argument_at(const Launch *launch, const json_t *parameters, size_t position)
{
    const char *name = json_string_value(json_array_get(parameters, position));
    for (size_t i = 0; name && i < launch->argument_count; i++) {
        if (g_strcmp0(launch->arguments[i].name, name) == 0)
            return &launch->arguments[i];
    }
    return &launch->arguments[position];
}

bool simulation_write(const Reproducer *reproducer, const HostBuffer *before, Folder *folder,
                      GError **error)
{
    const Plan *plan = reproducer->specimen->plan;
    const Launch *launch = &script_step(&plan->script, 0)->launch;
    Launch as_run = *launch;
    as_run.range = reproducer_range(reproducer, launch, reproducer->kernels);
    Range range = range_as_required(&as_run, reproducer->kernels);
    const size_t *global = range.global;
    const size_t *local = range.local;
    const json_t *parameters =
        json_object_get(json_object_get(reproducer->kernels, launch->kernel), "parameters");
    FILE *file = folder_create(folder, "kernel.sim", error);
    if (!file)
        return false;

    fprintf(file, "kernel.cl\n%s\n%zu %zu %zu\n%zu %zu %zu\n", launch->kernel, global[0], global[1],
            global[2], MAX(local[0], 1), MAX(local[1], 1), MAX(local[2], 1));
    for (size_t i = 0; i < launch->argument_count; i++)
        write_argument(file, plan, argument_at(launch, parameters, i), before);
    return folder_close(folder, file, error);
}
