#include "commands/init/draft.h"

#include "commands/init/clues.h"
#include "plan/plan.h"

#include <string.h>

enum {
    LARGEST_GROUP = 1024,       /* of Oclgrind's device */
    LOCAL_BUDGET = 16 << 10,    /* half of its local memory; the kernel may have arrays too */
    UNKNOWN_ELEMENT_BYTES = 16, /* behind a pointer to void or to an incomplete type */
    LARGEST_VALUE_BYTES = 4096,
};

/* Whether a word of `name`, in snake_case or camelCase, is one of `words`, with or without an s. */
static bool has_word(const char *name, const char *words)
{
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(spaced, ' ');
        g_string_append_c(spaced, g_ascii_isalpha(*at) ? g_ascii_tolower(*at) : ' ');
    }
    g_autofree char *pattern = g_strdup_printf("\\b(%s)s?\\b", words);
    return g_regex_match_simple(pattern, spaced->str, 0, 0);
}

static const char *guess_integer(const char *name, unsigned dims)
{
    /* The first row with a word of the name applies. */
    static const struct {
        const char *words, *in_a_line, *in_a_grid;
    } rows[] = {
        {"offset|off|start|begin|first|base|shift|pass|stage", "0", "0"},
        {"per|radius|filter|mask", "1", "1"},
        {"stride|step", "1", "n"},
        {"n?(group|block|slice)s|(group|block) count", "n / wg", "n / wg"},
        {"group|block|local|tile|wg|slice|power", "wg", "wg"},
        {"n|m|nx|ny|nz|count|len|length|size|num|numel|total|n?elem|n?element|item|end|n?bin|"
         "width|height|depth|n?row|n?col|column|pitch|ld[a-z]?",
         "n", "n"},
        {"k|w|h", "1", "n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (has_word(name, rows[i].words))
            return dims > 1 ? rows[i].in_a_grid : rows[i].in_a_line;
    }
    return "1";
}

static const char *guess_value(const Slot *slot, unsigned dims)
{
    const Type *type = slot->type.scalar;
    bool can_be_a_size = !slot->is_opaque && type->kind != TYPE_FLOAT && type->size > 1;
    return can_be_a_size ? guess_integer(slot->name, dims) : "1";
}

static const char *guess_fill(const Slot *slot, const Clues *clues)
{
    if (slot->is_opaque)
        return "ones";
    if (slot->type.scalar->kind == TYPE_FLOAT)
        return "random";
    /* Places must differ and be in range. Any other integer may still pick a bin. */
    if (clues_scatter_by(clues, slot->name) ||
        has_word(slot->name, "idx|index|indices|perm|permutation|offset|pos|position|ptr|rank"))
        return "index";
    return "{pattern: bits, bits: 4}";
}

/* A struct travels as words of its own alignment, which gives it the right size. */
static void make_opaque(Slot *slot, uint64_t size, uint64_t alignment)
{
    const char *word = alignment == 1 ? "uchar" : alignment == 2 ? "ushort" : "uint";
    slot->is_opaque = true;
    vector_type_find(word, &slot->type, NULL);
    slot->words = size / slot->type.scalar->size;
}

/* Returns false for a parameter that a suite cannot pass. */
static bool read_slot(Probe *probe, const json_t *parameter, Slot *slot)
{
    const char *space = json_get_text(parameter, "space");
    const char *name = json_get_text(parameter, "name");
    const char *declared = json_get_text(parameter, "type");

    *slot =
        (Slot){.name = name ? name : "", .declared = declared ? declared : "unknown", .words = 1};
    if (g_str_equal(space, "private"))
        slot->kind = SLOT_VALUE;
    else
        slot->kind = g_str_equal(space, "local") ? SLOT_LOCAL : SLOT_BUFFER;
    if (!declared || g_regex_match_simple("^(image[123]d\\w*|sampler|queue)_t$", declared, 0, 0))
        return false;

    /* A typedef can hide the star, and then the size is a pointer's. */
    g_autofree char *element = g_strstrip(g_strndup(declared, strcspn(declared, "*")));
    bool hidden = slot->kind != SLOT_VALUE && !strchr(declared, '*');
    g_autofree char *pointee = g_strdup_printf("__typeof__(*(%s)0 + 0)", element);
    TypeFacts facts = probe_type(probe, hidden ? pointee : element);

    if (facts.plain.scalar)
        slot->type = facts.plain;
    else if (facts.size && !g_str_equal(element, "void"))
        make_opaque(slot, facts.size, facts.alignment);
    else
        make_opaque(slot, UNKNOWN_ELEMENT_BYTES, UNKNOWN_ELEMENT_BYTES);
    return slot->kind != SLOT_VALUE || (facts.size && facts.size <= LARGEST_VALUE_BYTES);
}

static uint64_t power(uint64_t base, unsigned exponent)
{
    return exponent ? base * power(base, exponent - 1) : 1;
}

static void guess_group(Probe *probe, const json_t *required, const Clues *clues, Draft *draft)
{
    static const uint64_t usual[] = {1, 64, 8, 4};
    bool is_fixed = json_integer_value(json_array_get(required, 0)) > 0;
    uint64_t side = clues->array_size && !is_fixed ? probe_constant(probe, clues->array_size) : 0;
    bool fits = side && side <= LARGEST_GROUP && power(side, clues->dims) <= LARGEST_GROUP;

    draft->dims = MAX(clues->dims, 1);
    draft->one_group = !clues->knows_groups;
    draft->why_local = is_fixed       ? "is the kernel's reqd_work_group_size"
                       : !clues->dims ? "is 1, as the kernel asks for no id"
                       : fits         ? "is guessed from the kernel's local array"
                                      : "is a guess";
    for (unsigned d = 0; d < 3; d++) {
        uint64_t guess = fits && clues->dims ? side : usual[clues->dims];
        draft->local[d] = d < clues->dims ? guess : 1;
        if (is_fixed)
            draft->local[d] = (uint64_t)json_integer_value(json_array_get(required, d));
        if (draft->local[d] > 1)
            draft->dims = MAX(draft->dims, d + 1);
        draft->n = MAX(draft->n, draft->local[d]);
    }
    draft->n = draft->n > 1 ? draft->n : usual[draft->dims];
}

static uint64_t slot_bytes(const Slot *slot)
{
    return slot->words * vector_type_size(slot->type);
}

/* A work-item may take several elements, and two sizes may span a matrix even on a 1-D grid. */
static void guess_room(Draft *draft)
{
    static const struct {
        const char *expression;
        uint64_t factor;
    } rooms[] = {{"16 * n", 16}, {"4 * n * n", 4}, {"4 * n * n * n", 4}};
    uint64_t items = draft->local[0] * draft->local[1] * draft->local[2];
    uint64_t local_bytes = 0;
    uint64_t widest = 0;
    unsigned sizes = 0;

    for (const Slot *slot = draft->slots; slot < draft->slots + draft->count; slot++) {
        sizes += slot->kind == SLOT_VALUE && g_str_equal(slot->value, "n");
        local_bytes += slot->kind == SLOT_LOCAL ? items * slot_bytes(slot) : 0;
        if (slot->kind == SLOT_BUFFER)
            widest = MAX(widest, slot_bytes(slot) / slot->type.scalar->size);
    }
    unsigned rank = MAX(draft->dims, MIN(sizes, 2));
    draft->room = rooms[rank - 1].expression;
    draft->is_large =
        widest * rooms[rank - 1].factor * power(2 * draft->n, rank) > AUDITED_ELEMENTS;
    draft->local_share = 4;
    while (draft->local_share > 1 && draft->local_share * local_bytes > LOCAL_BUDGET)
        draft->local_share /= 2;
}

Draft draft_make(Probe *probe, const char *code, size_t index)
{
    const json_t *kernel = json_array_get(probe_kernels(probe), index);
    const json_t *parameters = json_object_get(kernel, "parameters");
    Draft draft = {.kernel = json_get_text(kernel, "name"), .count = json_array_size(parameters)};
    g_auto(Clues) clues = clues_read(code, draft.kernel);

    guess_group(probe, json_object_get(kernel, "required_size"), &clues, &draft);
    draft.slots = g_new0(Slot, draft.count);
    for (size_t i = 0; i < draft.count; i++) {
        Slot *slot = &draft.slots[i];
        if (!read_slot(probe, json_array_get(parameters, i), slot)) {
            draft.obstacle = slot->declared;
            return draft;
        }
        slot->value =
            slot->kind == SLOT_VALUE ? guess_value(slot, draft.dims) : guess_fill(slot, &clues);
    }
    guess_room(&draft);
    return draft;
}

void draft_clear(Draft *draft)
{
    g_free(draft->slots);
}
