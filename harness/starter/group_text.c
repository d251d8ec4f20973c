#include "starter/group_text.h"

#include "plan/suite_text.h"
#include "suite/expr.h"
#include "support/yaml_text.h"

#include <inttypes.h>

#define put g_string_append_printf

enum {
    LONGEST_NAME = 50 /* characters; they may take four bytes each in a case id */
};

void remark(GString *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    yaml_append_comment(out, text);
}

void group_text_put_name(GString *out, const char *text, size_t number)
{
    g_autoptr(GString) name = g_string_new(NULL);
    size_t length = 0;

    for (; *text && length < LONGEST_NAME; text = g_utf8_next_char(text), length++)
        g_string_append_unichar(name, g_ascii_iscntrl(*text) ? '_' : g_utf8_get_char(text));
    if (*text)
        put(name, "-%zu", number);
    yaml_append_name(out, name->str);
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

static const char *spell_count(const Slot *slot)
{
    Amount count = slot->count;
    const char *side = amount_spell(count);

    if (slot->image_type == CL_MEM_OBJECT_IMAGE2D)
        return lasting_text("[%s, %s]", side, side);
    if (slot->image && *slot->image != '1')
        return lasting_text("[%s, %s, %s]", side, side, side);
    count.factor *= slot->words;
    count.plus *= slot->words;
    return amount_spell(count);
}

/* Either may be NULL. */
static const char *join(const char *first, const char *second)
{
    if (first && second)
        return lasting_text("%s; %s", first, second);
    return first ? first : second;
}

/* Returns the buffer, which lives in `arena`. */
static Buffer *write_buffer(GString *out, const Draft *draft, const Slot *slot, Arena *arena)
{
    Buffer *buffer = ARENA_NEW(arena, Buffer, 1);
    const char *advice =
        slot->is_opaque ? lasting_text("%s as plain words: give real ones", slot->declared) : NULL;
    Wording wording = {.amount = spell_count(slot),
                       .image = slot->image,
                       .comment = join(advice, join(slot->why_count, slot->why))};

    buffer->name = arena_keep(arena, name_buffer(draft, slot));
    buffer_set_element(buffer, slot->type);
    suite_put_buffer(out, buffer, fill_table[slot->fill].spelling, &wording);
    return buffer;
}

/* Of any slot but a buffer's. */
static Argument argument_of(const Draft *draft, const Slot *slot, Wording *wording)
{
    Argument argument = {.kind = slot->kind, .type = slot->type};
    const char *advice = slot->why ? slot->why : "a guess";

    if (slot->kind == ARGUMENT_SAMPLER) {
        argument.sampler = (Sampler){CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};
    } else if (slot->kind == ARGUMENT_LOCAL) {
        wording->amount = spell_count(slot);
        advice = draft->untried ? "the count is a guess" : "as many as the kernel touched";
        advice = slot->why_count ? slot->why_count : advice;
    } else {
        argument.size = slot->words * vector_type_size(slot->type);
        wording->amount = amount_spell(slot->value);
        wording->is_struct = slot->is_opaque;
        if (slot->is_opaque)
            advice = join(lasting_text("%s as plain words: give its members", slot->declared),
                          slot->why);
    }
    wording->comment = lasting_text("%s: %s", slot->name, advice);
    return argument;
}

static const char *const side_names[] = {"wg", "wg_y", "wg_z"};

static bool has_side(const Draft *draft, unsigned d)
{
    return d == 0 || draft->local[d] > 1;
}

static const char *spell_range(const Draft *draft, unsigned spread)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (unsigned d = 0; d < draft->dims; d++) {
        put(text, "%s", d ? ", " : "");
        if (spread & 1U << d && has_side(draft, d))
            put(text, "groups * %s", side_names[d]);
        else if (spread & 1U << d)
            put(text, "groups");
        else
            put(text, "%s", has_side(draft, d) ? side_names[d] : "1");
    }
    return lasting_text(draft->dims > 1 ? "[%s]" : "%s", text->str);
}

static void write_launch(GString *out, const Draft *draft)
{
    g_autoptr(GString) buffers = g_string_new(NULL);
    g_autofree Argument *arguments = g_new0(Argument, draft->count);
    g_autofree Wording *wordings = g_new0(Wording, draft->count);
    Launch launch = {
        .kernel = draft->kernel, .argument_count = draft->count, .arguments = arguments};
    LaunchWording wording = {.global = spell_range(draft, draft->spread),
                             .local = spell_range(draft, 0),
                             .arguments = wordings};
    Arena arena;

    if (!draft->spread)
        wording.comment = "one group, as the kernel asks for no global or group id";
    arena_init(&arena);
    for (size_t i = 0; i < draft->count; i++) {
        const Slot *slot = &draft->slots[i];
        if (slot->kind == ARGUMENT_BUFFER)
            arguments[i] = (Argument){.kind = ARGUMENT_BUFFER,
                                      .buffer = write_buffer(buffers, draft, slot, &arena)};
        else
            arguments[i] = argument_of(draft, slot, &wordings[i]);
    }
    if (buffers->len) {
        put(out, "    buffers:");
        remark(out, draft->untried
                        ? "the counts are guesses with slack, which hides overruns"
                        : "sized to what the kernel touched: compare with your host code");
    }
    put(out, "%s    steps:\n", buffers->str);
    suite_put_launch(out, &launch, &wording);
    arena_clear(&arena);
}

static bool reads_length(const Draft *draft)
{
    bool reads = draft->spread;

    for (const Slot *slot = draft->slots; slot < draft->slots + draft->count; slot++)
        reads |= slot->value.n || slot->count.n;
    return reads;
}

static void write_lengths(GString *out, const Draft *draft)
{
    put(out, "      n: [");
    for (size_t i = 0; i < draft->case_count; i++)
        put(out, "%s%" PRIu64, i ? ", " : "", draft->lengths[i]);
    put(out, "]");
    if (draft->why_lengths || (draft->why_per_item && !draft->spread))
        remark(out, "%s", join(draft->why_lengths, draft->spread ? NULL : draft->why_per_item));
    else
        remark(out, "add the lengths that your host code can pass, such as 1");
}

static void write_matrix(GString *out, const Draft *draft)
{
    put(out, "    matrix:\n");
    if (reads_length(draft))
        write_lengths(out, draft);
    put(out, "      wg: [%" PRIu64 "]", draft->local[0]);
    remark(out, "the group size %s", draft->why_local);
    for (unsigned d = 1; d < draft->dims; d++) {
        if (has_side(draft, d))
            put(out, "      %s: [%" PRIu64 "]\n", side_names[d], draft->local[d]);
    }
    if (!draft->spread)
        return;
    put(out, "    let: {groups: 'cdiv(n, ");
    if (draft->per_item > 1)
        put(out, "%" PRIu64 " * ", draft->per_item);
    put(out, "%s)'}", side_names[draft_longest_side(draft)]);
    remark(out, "%s", draft->why_per_item ? draft->why_per_item : "a guess");
}

void group_text_put(GString *out, const Draft *draft, size_t number)
{
    put(out, "  - name: ");
    group_text_put_name(out, draft->kernel, number);
    if (draft->untried)
        remark(out, "all guesses, since %s", draft->untried);
    else
        put(out, "\n");
    write_matrix(out, draft);
    if (draft->is_for_a_width) {
        put(out, "    sub-group-sizes: [%u]", draft->width);
        remark(out, "a guess, from the file's macros or its vendor's attributes");
    }
    write_launch(out, draft);
}
