#include "capture/case_writer.h"

#include "capture/programs.h"
#include "capture/recording_folder.h"
#include "plan/suite_text.h"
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

static void put_content(Writer *writer, const Type *type, const char *elements, uint64_t count)
{
    uint64_t size = count * type->size;
    bool is_even = memcmp(elements, elements + type->size, size - type->size) == 0;

    if ((is_even || count <= MOST_LISTED) && suite_can_list(type, elements, is_even ? 1 : count)) {
        put(writer->out, is_even ? "{value: " : "[");
        suite_put_elements(writer->out, type, elements, is_even ? 1 : count);
        put(writer->out, is_even ? "}" : "]");
    } else {
        put(writer->out, "{file: %s}", store(writer, "data/", ".bin", elements, size));
    }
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

static void put_buffer(const Writer *writer, const Captured *memory)
{
    Buffer buffer = memory->buffer;
    const char *before = g_bytes_get_data(memory->before, NULL);
    g_autoptr(GString) fill = g_string_new(NULL);

    if (memory->written_to > memory->written_from)
        put_content(&(Writer){fill, writer->files, writer->draft}, buffer.type,
                    before + buffer.layout.offset * buffer.type->size, buffer.layout.length);
    if (writer->draft)
        buffer.access = 0;
    else
        buffer.scratch = memory->is_writable && !is_judged(memory);
    suite_put_buffer(writer->out, &buffer, fill->len ? fill->str : NULL, NULL);
}

/* All of the buffer, whatever its layout, as scalars of this type. */
static void put_view(GString *out, const Captured *memory, const Type *type)
{
    bool has_layout = memory->written_to > memory->written_from && !is_whole(memory);
    bool is_cast = type != memory->buffer.type;

    put(out, "%s", has_layout || is_cast ? "{buffer: " : "");
    yaml_append_name(out, memory->buffer.name);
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
    put_content(writer, type, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes) / type->size);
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

static void put_checks(Writer *writer, const Recorded *recorded)
{
    const Captured *steady = NULL;
    const Captured *unsteady = recorded->memory;
    size_t count = 0;

    put(writer->out, "    check:\n");
    for (const Captured *memory = recorded->memory;
         memory < recorded->memory + recorded->memory_count; memory++) {
        if (writer->draft && memory->is_writable) {
            put_equals(writer->out, memory, memory->buffer.type);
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
    yaml_append_name(writer->out, (steady ? steady : unsteady)->buffer.name);
    put(writer->out, "%s  # the launch changed nothing that could be recorded\n",
        steady ? "" : "}");
}

void case_write(const Recorded *recorded, bool draft, GString *out, GHashTable *files)
{
    Writer writer = {out, files, draft};
    const CapturedProgram *program = recorded->program;
    g_autofree char *start = g_strdup_printf("kernels/%.40s-", recorded->source_name);

    g_strcanon(strchr(start, '/') + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    put(out, "\n  - name: ");
    yaml_append_name(out, recorded->group);
    put(out, "\n    source: %s\n",
        store(&writer, start, ".cl", program->source, strlen(program->source)));
    if (*program->options) {
        put(out, "    options: ");
        yaml_append_text(out, program->options);
        put(out, "\n");
    }
    put(out, "    buffers:\n");
    for (size_t i = 0; i < recorded->memory_count; i++)
        put_buffer(&writer, &recorded->memory[i]);
    put(out, "    steps:\n");
    suite_put_launch(out, &recorded->launch, NULL);
    put_checks(&writer, recorded);
}
