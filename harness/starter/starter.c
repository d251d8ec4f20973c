#include "starter/starter.h"

#include "plan/suite_text.h"
#include "starter/dialect.h"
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
static char *name_buffer(const Draft *draft, const Slot *slot)
{
    GString *name = g_string_new(slot->name);
    if (!is_identifier(slot->name) || name->len > LONGEST_NAME) {
        g_string_printf(name, "arg%td", slot - draft->slots + 1);
        for (size_t i = 0; i < draft->count; i++) {
            while (g_str_has_prefix(draft->slots[i].name, name->str))
                g_string_append_c(name, '_');
        }
    }
    return g_string_free(name, FALSE);
}

static char *times(uint64_t factor, const char *amount)
{
    return factor > 1 ? g_strdup_printf("%" PRIu64 " * %s", factor, amount) : g_strdup(amount);
}

static const char *image_size(const char *kind)
{
    if (*kind == '1')
        return kind[2] ? "'min(room, 65536)'" : "'min(room, 8192)'";
    return g_str_equal(kind, "2d") ? "[4 * n, 4 * n]" : "[2 * n, 2 * n, 8]";
}

/* Returns the buffer, which lives in `arena`. */
static Buffer *write_buffer(GString *out, const Draft *draft, const Slot *slot, Arena *arena)
{
    Buffer *buffer = ARENA_NEW(arena, Buffer, 1);
    /* Bytes stand for larger things in a tensor. */
    bool is_of_bytes = draft->takes_tensors && vector_type_size(slot->type) == 1;
    g_autofree char *count = times(is_of_bytes ? 4 * slot->words : slot->words, "room");
    g_autofree char *comment =
        g_strdup_printf("%s as plain words, each 1: give real ones", slot->declared);
    Wording wording = {.amount = slot->image ? image_size(slot->image) : count,
                       .image = slot->image,
                       .comment = slot->is_opaque ? comment : NULL};

    buffer->name = arena_keep(arena, name_buffer(draft, slot));
    buffer_set_element(buffer, slot->type);
    suite_put_buffer(out, buffer, slot->value, &wording);
    return buffer;
}

/* Of any slot but a buffer's. The wording lives in `arena`. */
static Argument argument_of(const Draft *draft, const Slot *slot, Wording *wording, Arena *arena)
{
    static const char *const items[] = {"wg", "wg * wg_y", "wg * wg_y * wg_z"};
    Argument argument = {.kind = slot->kind, .type = slot->type};
    const char *advice = "a guess";

    if (slot->kind == ARGUMENT_SAMPLER) {
        argument.sampler = (Sampler){CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};
    } else if (slot->kind == ARGUMENT_LOCAL) {
        wording->amount =
            arena_keep(arena, times(draft->local_share * slot->words, items[draft->dims - 1]));
        advice = "the count is a guess";
    } else {
        argument.size = slot->words * vector_type_size(slot->type);
        wording->amount = slot->value;
        wording->is_struct = slot->is_opaque;
        if (slot->is_opaque)
            advice = arena_keep(
                arena, g_strconcat(slot->declared, " as plain words; give its members", NULL));
    }
    wording->comment = arena_keep(arena, g_strconcat(slot->name, ": ", advice, NULL));
    return argument;
}

static LaunchWording word_range(const Draft *draft)
{
    static const char *const groups[] = {"wg", "[wg, wg_y]", "[wg, wg_y, wg_z]"};
    static const char *const pairs[] = {"2 * wg", "[2 * wg, wg_y]", "[2 * wg, wg_y, wg_z]"};
    static const char *const grids[] = {
        "round_up(n, wg)", "['round_up(n, wg)', 'round_up(n, wg_y)']",
        "['round_up(n, wg)', 'round_up(n, wg_y)', 'round_up(n, wg_z)']"};
    LaunchWording wording = {.global = grids[draft->dims - 1],
                             .local = groups[draft->dims - 1],
                             .comment = "a guess: a work-item for each element"};

    if (draft->one_group) {
        wording.global = wording.local;
        wording.comment = "one group, as the kernel asks for no global or group id";
    } else if (draft->takes_tensors) {
        wording.global = pairs[draft->dims - 1];
        wording.comment = "a guess: two groups";
    }
    return wording;
}

static void write_launch(GString *out, const Draft *draft)
{
    g_autoptr(GString) buffers = g_string_new(NULL);
    g_autofree Argument *arguments = g_new0(Argument, draft->count);
    g_autofree Wording *wordings = g_new0(Wording, draft->count);
    Launch launch = {
        .kernel = draft->kernel, .argument_count = draft->count, .arguments = arguments};
    LaunchWording wording = word_range(draft);
    Arena arena;

    arena_init(&arena);
    for (size_t i = 0; i < draft->count; i++) {
        const Slot *slot = &draft->slots[i];
        if (slot->kind == ARGUMENT_BUFFER)
            arguments[i] = (Argument){.kind = ARGUMENT_BUFFER,
                                      .buffer = write_buffer(buffers, draft, slot, &arena)};
        else
            arguments[i] = argument_of(draft, slot, &wordings[i], &arena);
    }
    if (buffers->len) {
        put(out, "    let: {room: %s}", draft->room);
        remark(out, "a guess with slack, which hides overruns: give exact counts");
        put(out, "    buffers:");
        remark(out, "take the fill off an output, and unwritten elements will show");
    }
    put(out, "%s    steps:\n", buffers->str);
    wording.arguments = wordings;
    suite_put_launch(out, &launch, &wording);
    arena_clear(&arena);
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
    write_launch(out, draft);
}

static char *write_suite(const Heading *heading, const Dialect *dialect, const Reading *reading,
                         GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) omissions = g_string_new(NULL);
    size_t written = 0;

    write_heading(out, heading, dialect);
    for (guint i = 0; i < reading->tree->kernels->len; i++) {
        g_auto(Draft) draft = draft_make(reading, reading->tree->kernels->pdata[i]);
        if (draft.obstacle) {
            remark(omissions, "%s is left out: a suite cannot pass its %s", draft.kernel,
                   draft.obstacle);
            continue;
        }
        put(out, "%s", written++ ? "\n" : "");
        write_group(out, &draft, i + 1);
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

char *starter_write(const Heading *heading, const char *source, const char *offered, GError **error)
{
    g_auto(Dialect) dialect = {0};
    g_auto(Reading) reading = {0};
    g_autoptr(GError) cause = NULL;

    if (!dialect_find(source, heading->options, offered, &dialect, &cause) ||
        !reading_make(source, dialect.options, &reading, &cause)) {
        fail(error, "%s%s", dialect.error ? dialect.error : cause->message,
             dialect.error ? "\nIf the file needs macros or headers from its host code, give them "
                             "with --build-options=-DNAME=VALUE or --include-path."
                           : "");
        return NULL;
    }
    if (dialect.error)
        warn("clang cannot compile the file, so a device may not either: %s", dialect.error);
    return write_suite(heading, &dialect, &reading, error);
}
