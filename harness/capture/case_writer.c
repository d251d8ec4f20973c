#include "capture/case_writer.h"

#include "capture/programs.h"
#include "capture/recording_folder.h"
#include "plan/planner.h"
#include "support/yaml_text.h"

#include <inttypes.h>

#define put g_string_append_printf

enum {
    MOST_LISTED = 8
};

typedef struct {
    GString *out;
    GHashTable *files;
    bool draft;
} Writer;

/* ---- Files and contents ---- */

/* Returns its path from the suite. The name ends in a hash, so each content is stored once. */
static const char *store(Writer *writer, const char *start, const char *end, const void *bytes,
                         size_t size)
{
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
    char *name = g_strdup_printf("%s%.16s%s", writer->draft ? DRAFT "-" : start, digest, end);

    g_hash_table_replace(writer->files, name, g_bytes_new_static(bytes, size));
    return name;
}

/* A NaN's bits have no spelling. */
static bool can_be_listed(const Type *type, const void *elements, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        if (type_is_nan(type, type_load(type, elements, i)))
            return false;
    }
    return true;
}

static void put_list(GString *out, const Type *type, const void *elements, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        put(out, "%s%.*Lg", i ? ", " : "", type_digits(type),
            type_to_real(type, type_load(type, elements, i)));
}

static void put_content(Writer *writer, const Type *type, const char *elements, uint64_t size)
{
    uint64_t count = size / type->size;
    bool is_even = memcmp(elements, elements + type->size, size - type->size) == 0;

    if ((is_even || count <= MOST_LISTED) && can_be_listed(type, elements, is_even ? 1 : count)) {
        put(writer->out, is_even ? "{value: " : "[");
        put_list(writer->out, type, elements, is_even ? 1 : count);
        put(writer->out, is_even ? "}" : "]");
    } else {
        put(writer->out, "{file: %s}", store(writer, "data/", ".bin", elements, size));
    }
}

static void put_type(GString *out, VectorType type)
{
    put(out, "%s", type.scalar->name);
    if (type.lanes > 1)
        put(out, "%u", type.lanes);
}

/* ---- Buffers and checks ---- */

static bool is_whole(const Captured *memory)
{
    return memory->written_to - memory->written_from == memory->size;
}

static bool is_judged(const Captured *memory)
{
    for (size_t i = 0; i < memory->expectation_count; i++) {
        if (memory->expectations[i].judged)
            return true;
    }
    return false;
}

/* Whether the launch is known to leave all of it as it was. */
static bool stays(const Captured *memory)
{
    for (size_t i = 0; i < memory->expectation_count; i++) {
        if (memory->expectations[i].unsteady)
            return false;
    }
    return !memory->is_writable ||
           (is_judged(memory) && is_whole(memory) && g_bytes_equal(memory->before, memory->after));
}

static void put_buffer(Writer *writer, const Captured *memory)
{
    GString *out = writer->out;
    const Type *type = memory->type.scalar;
    uint64_t first = memory->written_from / type->size;
    uint64_t length = (memory->written_to + type->size - 1) / type->size - first;

    put(out, "      ");
    yaml_append_name(out, memory->name);
    put(out, ": {type: ");
    put_type(out, memory->type);
    put(out, ", ");
    if (memory->image.kind)
        image_describe(&memory->image, &(VectorType){0}, out);
    else
        put(out, "count: %" PRIu64, memory->size / vector_type_size(memory->type));
    if (memory->written_to > memory->written_from) {
        if (!is_whole(memory))
            put(out, ", layout: {offset: %" PRIu64 ", length: %" PRIu64 "}", first, length);
        put(out, ", fill: ");
        put_content(writer, type,
                    (const char *)g_bytes_get_data(memory->before, NULL) + first * type->size,
                    length * type->size);
    }
    if (memory->access && !writer->draft)
        put(out, ", access: %s", memory->access == CL_MEM_READ_ONLY ? "read-only" : "write-only");
    if (memory->is_writable && !is_judged(memory) && !writer->draft)
        put(out, ", scratch: true");
    put(out, "}\n");
}

/* All of the buffer, whatever its layout, as scalars of this type. */
static void put_view(GString *out, const Captured *memory, const Type *type)
{
    bool has_layout = memory->written_to > memory->written_from && !is_whole(memory);
    bool is_cast = type != memory->type.scalar;

    put(out, "%s", has_layout || is_cast ? "{buffer: " : "");
    yaml_append_name(out, memory->name);
    if (is_cast)
        put(out, ", as: %s}", type->name);
    else if (has_layout)
        put(out, ", offset: 0}");
}

static void put_equals(GString *out, const Captured *memory, const Type *type)
{
    put(out, "      - equals:\n          output: ");
    put_view(out, memory, type);
    put(out, "\n          expected: ");
}

static void put_bytes(Writer *writer, const Type *type, GBytes *bytes)
{
    put_content(writer, type, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void put_expectation(Writer *writer, const Captured *memory, const Expectation *expectation)
{
    GString *out = writer->out;
    const Tolerance *tolerance = &expectation->tolerance;

    if (!expectation->judged) {
        put(out, "      - anything: ");
        put_view(out, memory, expectation->type);
        put(out, "\n");
        return;
    }
    put_equals(out, memory, expectation->type);
    put_bytes(writer, expectation->type, expectation->expected);
    put(out, "\n");
    if (tolerance->relative > 0)
        put(out, "          rel: %g\n", tolerance->relative);
    if (tolerance->absolute > 0)
        put(out, "          abs: %.2g\n", tolerance->absolute);
    if (!expectation->ignored)
        return;
    put(out, "          ignore: ");
    put_bytes(writer, &type_uchar, expectation->ignored);
    if (expectation->unsteady)
        put(out, "  # %" PRIu64 " of %" PRIu64 " are unwritten, or differ from run to run\n",
            expectation->unsteady, expectation->unsteady + expectation->judged);
    else
        put(out, "  # these are padding, or have another type\n");
}

static void put_checks(Writer *writer, const Recorded *launch)
{
    const Captured *steady = NULL;
    const Captured *unsteady = launch->memory;
    size_t count = 0;

    put(writer->out, "    check:\n");
    for (const Captured *memory = launch->memory; memory < launch->memory + launch->memory_count;
         memory++) {
        if (writer->draft && memory->is_writable) {
            put_equals(writer->out, memory, memory->type.scalar);
            put(writer->out, "zero\n");
            count++;
        } else if (stays(memory)) {
            steady = memory->written_to > memory->written_from ? memory : steady;
        } else if (is_judged(memory)) {
            for (size_t i = 0; i < memory->expectation_count; i++)
                put_expectation(writer, memory, &memory->expectations[i]);
            count++;
        } else {
            unsteady = memory;
        }
    }
    if (count)
        return;

    /* The case then shows only that the launch ends, and does no harm. The native audit still
     * sees whether unwritten memory reaches the output that is named. */
    put(writer->out,
        steady ? "      - unchanged: " : "      - equals: {expected: zero, ignore: ones, output: ");
    yaml_append_name(writer->out, (steady ? steady : unsteady)->name);
    put(writer->out, "%s  # the launch changed nothing that could be recorded\n",
        steady ? "" : "}");
}

/* ---- Launches ---- */

static void put_value(GString *out, const Passed *passed)
{
    size_t size = g_bytes_get_size(passed->value);
    const void *bytes = g_bytes_get_data(passed->value, NULL);
    VectorType type = passed->type;

    if (!type.scalar || vector_type_size(type) != size ||
        !can_be_listed(type.scalar, bytes, type.lanes)) {
        put(out, "{struct: [{uchar: [");
        put_list(out, &type_uchar, bytes, size);
        put(out, "]}]}");
        return;
    }
    put(out, "{");
    put_type(out, type);
    put(out, ": %s", type.lanes > 1 ? "[" : "");
    put_list(out, type.scalar, bytes, type.lanes);
    put(out, "%s}", type.lanes > 1 ? "]" : "");
}

static void put_pointer(GString *out, const Passed *passed)
{
    const Captured *memory = passed->memory;
    size_t unit = vector_type_size(memory->type);
    bool is_part = passed->size < memory->size;
    bool is_cast = passed->type.scalar && passed->type.scalar != memory->type.scalar &&
                   memory->type.scalar->size > 1;

    put(out, "%s", is_part || is_cast ? "{buffer: " : "");
    yaml_append_name(out, memory->name);
    if (is_part)
        put(out, ", offset: %" PRIu64 ", count: %" PRIu64, passed->offset / unit,
            passed->size / unit);
    if (is_cast)
        put(out, ", as: %s", passed->type.scalar->name);
    put(out, "%s", is_part || is_cast ? "}" : "");
}

static void put_argument(GString *out, const Passed *passed)
{
    const Sampler *sampler = &passed->sampler;
    const Type *type = passed->type.scalar && passed->size % passed->type.scalar->size == 0
                           ? passed->type.scalar
                           : &type_uchar;

    if (passed->kind == PASSED_MEMORY)
        put_pointer(out, passed);
    else if (passed->kind == PASSED_VALUE)
        put_value(out, passed);
    else if (passed->kind == PASSED_LOCAL)
        put(out, "{local: %s, count: %" PRIu64 "}", type->name, passed->size / type->size);
    else if (passed->kind == PASSED_SAMPLER)
        put(out, "{sampler: %s, filter: %s, normalized: %s}",
            sampler_edges[(sampler->addressing - CL_ADDRESS_NONE) % 5],
            sampler->filter == CL_FILTER_LINEAR ? "linear" : "nearest",
            sampler->normalized ? "true" : "false");
    else
        put(out, "null");
}

static void put_sizes(GString *out, const char *key, const size_t sizes[3], cl_uint dims)
{
    if (!sizes[0] && !sizes[1] && !sizes[2])
        return;
    put(out, "        %s: [", key);
    for (cl_uint d = 0; d < dims; d++)
        put(out, "%s%zu", d ? ", " : "", sizes[d]);
    put(out, "]\n");
}

static void put_step(GString *out, const Recorded *launch)
{
    const Range *range = &launch->range;
    bool by_name = true;

    put(out, "    steps:\n      - kernel: ");
    yaml_append_text(out, launch->kernel);
    put(out, "\n");
    put_sizes(out, "global", range->global, range->dims);
    put_sizes(out, "local", range->local, range->dims);
    put_sizes(out, "offset", range->offset, range->dims);
    put(out, "%s        args:\n", range_is_uneven(range) ? "        uneven: true\n" : "");
    for (size_t i = 0; i < launch->argument_count; i++)
        by_name = by_name && is_identifier(launch->arguments[i].name);
    for (size_t i = 0; i < launch->argument_count; i++) {
        put(out, "          %s", by_name ? "" : "- ");
        if (by_name) {
            yaml_append_name(out, launch->arguments[i].name);
            put(out, ": ");
        }
        put_argument(out, &launch->arguments[i]);
        put(out, "\n");
    }
}

void case_write(const Recorded *launch, bool draft, GString *out, GHashTable *files)
{
    Writer writer = {out, files, draft};
    const CapturedProgram *program = launch->program;
    g_autofree char *start = g_strdup_printf("kernels/%.40s-", launch->source_name);

    g_strcanon(strchr(start, '/') + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    put(out, "\n  - name: ");
    yaml_append_name(out, launch->group);
    put(out, "\n    source: %s\n",
        store(&writer, start, ".cl", program->source, strlen(program->source)));
    if (*program->options) {
        put(out, "    options: ");
        yaml_append_text(out, program->options);
        put(out, "\n");
    }
    put(out, "    buffers:\n");
    for (size_t i = 0; i < launch->memory_count; i++)
        put_buffer(&writer, &launch->memory[i]);
    put_step(out, launch);
    put_checks(&writer, launch);
}
