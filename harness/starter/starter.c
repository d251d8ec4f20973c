#include "starter/starter.h"

#include "source/assemble.h"
#include "starter/draft.h"
#include "suite/expr.h"
#include "support/error.h"
#include "support/yaml_text.h"

#include <inttypes.h>
#include <string.h>

#define put g_string_append_printf

enum {
    LONGEST_NAME = 50 /* characters; they may take four bytes each in a case id */
};

/* Ends the line with a comment. */
G_GNUC_PRINTF(2, 3) static void remark(GString *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    yaml_append_comment(out, text);
}

/* A suite's or a group's name, as a case id allows it. A long one ends in `number`. */
static void write_name(GString *out, const char *text, size_t number)
{
    g_autoptr(GString) name = g_string_new(NULL);
    size_t length = 0;

    for (; *text && length < LONGEST_NAME; text = g_utf8_next_char(text), length++)
        g_string_append_unichar(name, g_ascii_iscntrl(*text) ? '_' : g_utf8_get_char(text));
    if (*text)
        put(name, "-%zu", number);
    yaml_append_name(out, name->str);
}

static void write_options(GString *out, const char *options, const Dialect *dialect)
{
    bool is_list = dialect->macros->len || dialect->needs_version_2;

    put(out, "%s", is_list ? "options:\n" : "");
    if (*options) {
        put(out, is_list ? "  - " : "options: ");
        yaml_append_text(out, options);
        put(out, "\n");
    }
    if (dialect->macros->len) {
        put(out, "  -%s", dialect->macros->str);
        remark(out, "the file needs these macros from its host; their values are guesses");
    }
    if (dialect->needs_version_2)
        put(out, "  - -cl-std=CL${if(device.c_version >= 300, 3, 2)}.0\n"
                 "needs: [{that: device.c_version >= 200, because: the file needs OpenCL C 2.0 or "
                 "3.0}]\n");
}

static void write_heading(GString *out, const Heading *heading, const Dialect *dialect)
{
    g_autofree char *stem = g_path_get_basename(heading->source);
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = '\0';

    put(out,
        "# A starter suite, ready for clvet audit. The types are the compiler's; the sizes and\n"
        "# values are guesses. Where they differ from your host code, findings may be false.\n"
        "format: 1\nsuite: ");
    write_name(out, stem, 1);
    put(out, "\nsource: ");
    yaml_append_text(out, heading->source);
    for (char **path = heading->include_paths; *path; path++) {
        put(out, "%s\n  - ", path == heading->include_paths ? "\ninclude-paths:" : "");
        yaml_append_text(out, *path);
    }
    put(out, "\nguessed: true");
    remark(out, "findings say so, until you have checked the guesses and removed this");
    write_options(out, heading->options, dialect);
    for (guint i = 0; i < dialect->extensions->len; i++)
        put(out, "%s  - %s\n", i ? "" : "extensions:\n",
            (const char *)dialect->extensions->pdata[i]);
    put(out, "cases:\n");
}

/* The parameter's name if a suite allows it, or else one from its place that no other has. */
static void write_buffer_name(GString *out, const Draft *draft, const Slot *slot)
{
    g_autoptr(GString) name = g_string_new(slot->name);
    if (!is_identifier(slot->name) || name->len > LONGEST_NAME) {
        g_string_printf(name, "arg%td", slot - draft->slots + 1);
        for (size_t i = 0; i < draft->count; i++) {
            while (g_str_has_prefix(draft->slots[i].name, name->str))
                g_string_append_c(name, '_');
        }
    }
    yaml_append_name(out, name->str);
}

static void write_type(GString *out, VectorType type)
{
    put(out, "%s", type.scalar->name);
    if (type.lanes > 1)
        put(out, "%u", type.lanes);
}

/* Writes `TYPE, count: FACTOR * `, for the caller to finish. */
static void write_array(GString *out, const Slot *slot, uint64_t factor)
{
    write_type(out, slot->type);
    put(out, ", count: ");
    if (factor * slot->words > 1)
        put(out, "%" PRIu64 " * ", factor * slot->words);
}

static const char *image_size(const char *kind)
{
    if (*kind == '1')
        return kind[2] ? "'min(room, 65536)'" : "'min(room, 8192)'";
    return g_str_equal(kind, "2d") ? "[4 * n, 4 * n]" : "[2 * n, 2 * n, 8]";
}

static bool has_buffers(const Draft *draft)
{
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->slots[i].kind == SLOT_BUFFER)
            return true;
    }
    return false;
}

static void write_buffers(GString *out, const Draft *draft)
{
    put(out, "    let: {room: %s}", draft->room);
    remark(out, "a guess with slack, which hides overruns: give exact counts");
    put(out, "    buffers:");
    remark(out, "take the fill off an output, and unwritten elements will show");

    for (const Slot *slot = draft->slots; slot < draft->slots + draft->count; slot++) {
        if (slot->kind != SLOT_BUFFER)
            continue;
        put(out, "      ");
        write_buffer_name(out, draft, slot);
        put(out, ": {type: ");
        if (slot->image) {
            write_type(out, slot->type);
            put(out, ", image: %s, size: %s", slot->image, image_size(slot->image));
        } else {
            /* Bytes stand for larger things in a tensor. */
            write_array(out, slot,
                        draft->takes_tensors && vector_type_size(slot->type) == 1 ? 4 : 1);
            put(out, "room");
        }
        put(out, ", fill: %s}", slot->value);
        if (slot->is_opaque)
            remark(out, "%s as plain words, each 1: give real ones", slot->declared);
        else
            put(out, "\n");
    }
}

static void write_value(GString *out, const Slot *slot)
{
    put(out, "%s{", slot->is_opaque ? "{struct: [" : "");
    write_type(out, slot->type);
    put(out, ": %s%s", slot->is_opaque ? "[" : "", slot->value);
    for (uint64_t i = 1; i < slot->words; i++)
        put(out, ", %s", slot->value);
    put(out, "%s}", slot->is_opaque ? "]}]" : "");
}

static void write_argument(GString *out, const Draft *draft, const Slot *slot)
{
    put(out, "          - ");
    if (slot->kind == SLOT_BUFFER) {
        write_buffer_name(out, draft, slot);
        put(out, "\n");
    } else if (slot->kind == SLOT_SAMPLER) {
        put(out, "{sampler: clamp-to-edge}");
        remark(out, "%s: a guess", slot->name);
    } else if (slot->kind == SLOT_LOCAL) {
        put(out, "{local: ");
        write_array(out, slot, draft->local_share);
        put(out, "wg");
        for (unsigned d = 1; d < draft->dims; d++)
            put(out, " * wg_%c", "xyz"[d]);
        put(out, "}");
        remark(out, "%s: the count is a guess", slot->name);
    } else {
        write_value(out, slot);
        if (slot->is_opaque)
            remark(out, "%s: %s as plain words; give its members", slot->name, slot->declared);
        else
            remark(out, "%s: a guess", slot->name);
    }
}

static void write_launch(GString *out, const Draft *draft)
{
    static const char *const groups[] = {"wg", "[wg, wg_y]", "[wg, wg_y, wg_z]"};
    static const char *const pairs[] = {"2 * wg", "[2 * wg, wg_y]", "[2 * wg, wg_y, wg_z]"};
    static const char *const grids[] = {
        "round_up(n, wg)", "['round_up(n, wg)', 'round_up(n, wg_y)']",
        "['round_up(n, wg)', 'round_up(n, wg_y)', 'round_up(n, wg_z)']"};

    put(out, "    steps:\n      - kernel: ");
    yaml_append_text(out, draft->kernel);
    put(out, "\n        global: %s",
        (draft->one_group       ? groups
         : draft->takes_tensors ? pairs
                                : grids)[draft->dims - 1]);
    remark(out, draft->one_group       ? "one group, as the kernel asks for no global or group id"
                : draft->takes_tensors ? "a guess: two groups"
                                       : "a guess: a work-item for each element");
    put(out, "        local: %s\n", groups[draft->dims - 1]);
    if (draft->count)
        put(out, "        args:\n");
    for (size_t i = 0; i < draft->count; i++)
        write_argument(out, draft, &draft->slots[i]);
}

static void write_group(GString *out, const Draft *draft, size_t number)
{
    put(out, "  - name: ");
    write_name(out, draft->kernel, number);
    put(out, "\n    matrix:\n      n: [%" PRIu64, draft->n);
    if (!draft->one_group && !draft->takes_tensors)
        put(out, ", %" PRIu64, 2 * draft->n);
    put(out, "]");
    remark(out, "add the awkward lengths, such as 1 and %" PRIu64, draft->n - 1);
    put(out, "      wg: [%" PRIu64 "]", draft->local[0]);
    remark(out, "the group size %s", draft->why_local);
    for (unsigned d = 1; d < draft->dims; d++)
        put(out, "      wg_%c: [%" PRIu64 "]\n", "xyz"[d], draft -> local[d]);
    if (draft->is_large) {
        put(out, "    audit: true");
        remark(out, "though the buffers are larger than audit takes unasked");
    }
    if (has_buffers(draft))
        write_buffers(out, draft);
    write_launch(out, draft);
}

static void clear_draft(void *draft)
{
    draft_clear(draft);
}

/* The first drafts collect the questions for clang, so that it reads the file once for all. */
static GArray *draft_kernels(Probe *probe, const char *source)
{
    g_autofree char *code = source_without_comments(source);
    g_autoptr(Definitions) definitions = definitions_read(code, probe_dialect(probe)->code);
    GArray *drafts = g_array_new(FALSE, FALSE, sizeof(Draft));

    g_array_set_clear_func(drafts, clear_draft);
    do {
        g_array_set_size(drafts, 0);
        for (size_t i = 0; i < json_array_size(probe_kernels(probe)); i++) {
            Draft draft = draft_make(probe, definitions, i);
            g_array_append_val(drafts, draft);
        }
    } while (probe_settle(probe));
    return drafts;
}

char *starter_write(const Heading *heading, Probe *probe, const char *source, GError **error)
{
    g_autoptr(GArray) drafts = draft_kernels(probe, source);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) omissions = g_string_new(NULL);
    size_t written = 0;

    write_heading(out, heading, probe_dialect(probe));
    for (size_t i = 0; i < drafts->len; i++) {
        const Draft *draft = &g_array_index(drafts, Draft, i);
        if (draft->obstacle) {
            remark(omissions, "%s is left out: a suite cannot pass its %s", draft->kernel,
                   draft->obstacle);
            continue;
        }
        put(out, "%s", written++ ? "\n" : "");
        write_group(out, draft, i + 1);
    }
    if (!written) {
        fail(error, "the file has no kernel%s%s", omissions->len ? " that clvet can launch:\n" : "",
             g_strchomp(omissions->str));
        return NULL;
    }
    put(out,
        "    # clvet run needs a check: sort, scan, reduce, histogram, equals or reference.\n"
        "    # check: [{reduce: {op: sum, input: INPUT, partials: OUTPUT}}]\n%s",
        omissions->str);
    return g_string_free(g_steal_pointer(&out), FALSE);
}
