#include "starter/draft.h"

#include "plan/plan.h"

#include <string.h>

enum {
    LARGEST_GROUP = 1024,       /* of Oclgrind's device */
    LOCAL_BUDGET = 16 << 10,    /* half of its local memory; the kernel may have arrays too */
    UNKNOWN_ELEMENT_BYTES = 16, /* behind a pointer to void or to an incomplete type */
    LARGEST_VALUE_BYTES = 4096,
    SMALL_SUB_GROUP = 8,
    SUB_GROUP_ROWS = 4,
    TENSOR_ROW = 256, /* the longest block of a quantised row */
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
        {"\\w*offset\\w*|off|start|begin|first|base|shift|pass|stage", "0", "0"},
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

/* `ne` counts elements and `nb` bytes, along the dimension of their last digit. */
static const char *guess_for_tensor(const Slot *slot)
{
    static const char *const rows[][2] = {
        {"off", "0"},
        {"nb\\w*0$", "16"},
        {"nb\\w*1$|^s[a-z]1$", "16 * n"},
        {"nb\\w*[23]$|^s[a-z][23]$", "16 * n * 32"},
        {"ne(\\d?0)?(_|$)|stride", "n"},
        {"ne\\d?1(_|$)", "32"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (g_regex_match_simple(rows[i][0], slot->name, G_REGEX_RAW, 0))
            return rows[i][1];
    }
    return NULL;
}

static const char *guess_value(const Slot *slot, const Draft *draft)
{
    const Type *type = slot->type.scalar;
    bool can_be_a_size = !slot->is_opaque && type->kind != TYPE_FLOAT && type->size > 1;
    if (can_be_a_size && draft->takes_tensors && guess_for_tensor(slot))
        return guess_for_tensor(slot);
    return can_be_a_size ? guess_integer(slot->name, draft->dims) : "1";
}

static const char *guess_fill(const Slot *slot, const Clues *clues, const Draft *draft)
{
    if (slot->is_opaque)
        return "ones";
    if (slot->type.scalar->kind == TYPE_FLOAT)
        return "random";
    /* The bytes of a tensor may be taken for any type, and for indices too. */
    if (draft->takes_tensors && slot->type.scalar->size == 1)
        return "zero";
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

static bool read_image(const char *type, const Clues *clues, Slot *slot)
{
    static const char *const kinds[][2] = {{"image1d_t", "1d"},
                                           {"image1d_buffer_t", "1d-buffer"},
                                           {"image2d_t", "2d"},
                                           {"image2d_array_t", "2d-array"},
                                           {"image3d_t", "3d"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        slot->image = g_str_equal(type, kinds[i][0]) ? kinds[i][1] : slot->image;
    slot->kind = SLOT_BUFFER;
    vector_type_find(clues_pixel_type(clues, slot->name), &slot->type, NULL);
    return slot->image;
}

/* Returns false for a parameter that a suite cannot pass. */
static bool read_slot(Probe *probe, const json_t *parameter, const Clues *clues, Slot *slot)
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
    const char *base = json_get_text(parameter, "base_type");
    if (g_str_equal(base, "sampler_t")) {
        *slot = (Slot){SLOT_SAMPLER, slot->name, .type = {&type_uint, 1}};
        return true;
    }
    if (g_regex_match_simple("^(image[123]d\\w*|queue)_t$", base, 0, 0))
        return read_image(base, clues, slot);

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

/* An array is often a little longer than the group, for a halo or against bank conflicts. */
static uint64_t side_of_array(Probe *probe, const Clues *clues, unsigned dims)
{
    uint64_t side = clues->array_size && (dims > 1 || !clues->array_is_tile)
                        ? probe_constant(probe, clues->array_size)
                        : 0;
    uint64_t below = side ? UINT64_C(1) << (g_bit_storage(side) - 1) : 0;

    side = side > 8 && side - below <= 2 ? below : side;
    return side <= LARGEST_GROUP && power(side, dims) <= LARGEST_GROUP ? side : 0;
}

/* Where items know their place in a group, a further global id mostly counts batches. */
static unsigned guess_dims(const Clues *clues, const Draft *draft)
{
    bool is_batched = draft->takes_tensors || (clues->local_dims && clues->dims == 3);
    return MAX(is_batched ? clues->local_dims : clues->dims, 1);
}

static void guess_group(Probe *probe, const json_t *kernel, const Clues *clues, Draft *draft)
{
    static const uint64_t usual[] = {1, 64, 8, 4};
    const json_t *required = json_object_get(kernel, "required_size");
    bool is_fixed = json_array_size(required) > 0;
    unsigned dims = draft->dims = guess_dims(clues, draft);
    uint64_t sub_group =
        (uint64_t)json_integer_value(json_array_get(json_object_get(kernel, "sub_group_size"), 0));
    uint64_t side = is_fixed || clues->uses_sub_groups ? 0 : side_of_array(probe, clues, dims);

    draft->one_group = !clues->knows_groups;
    draft->why_local = is_fixed           ? "is the kernel's reqd_work_group_size"
                       : clues->is_serial ? "is 1, as the kernel has a loop and asks for no id"
                       : clues->uses_sub_groups ? "is a guess at one sub-group"
                       : side                   ? "is guessed from the kernel's local array"
                                                : "is a guess";
    for (unsigned d = 0; d < 3; d++) {
        draft->local[d] = d >= dims || clues->is_serial ? 1 : side ? side : usual[dims];
        if (clues->uses_sub_groups)
            draft->local[d] = d           ? (d == 1 && dims > 1 ? SUB_GROUP_ROWS : 1)
                              : sub_group ? sub_group
                                          : SMALL_SUB_GROUP;
        if (is_fixed)
            draft->local[d] = (uint64_t)json_integer_value(json_array_get(required, d));
        if (draft->local[d] > 1)
            draft->dims = MAX(draft->dims, d + 1);
        draft->n = MAX(draft->n, draft->local[d]);
    }
    draft->n = draft->takes_tensors ? MAX(draft->n, TENSOR_ROW)
               : draft->n > 1       ? draft->n
                                    : usual[draft->dims];
}

static bool takes_tensors(const json_t *parameters)
{
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const char *name = json_get_text(json_array_get(parameters, i), "name");
        if (name && g_regex_match_simple("(^|_)n[eb]\\d\\d?$", name, G_REGEX_RAW, 0))
            return true;
    }
    return false;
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
    for (size_t i = 0; i < draft->count; i++)
        draft->is_large |= draft->takes_tensors || draft->slots[i].image;
    draft->room = draft->takes_tensors ? "256 * n" : draft->room;
    draft->local_share = 4;
    while (draft->local_share > 1 && draft->local_share * local_bytes > LOCAL_BUDGET)
        draft->local_share /= 2;
}

Draft draft_make(Probe *probe, const Definitions *definitions, size_t index)
{
    const json_t *kernel = json_array_get(probe_kernels(probe), index);
    const json_t *parameters = json_object_get(kernel, "parameters");
    Draft draft = {.kernel = json_get_text(kernel, "name"), .count = json_array_size(parameters)};
    g_auto(Clues) clues = clues_read(definitions, draft.kernel);

    draft.takes_tensors = takes_tensors(parameters);
    guess_group(probe, kernel, &clues, &draft);
    draft.slots = g_new0(Slot, draft.count);
    for (size_t i = 0; i < draft.count; i++) {
        Slot *slot = &draft.slots[i];
        if (!read_slot(probe, json_array_get(parameters, i), &clues, slot)) {
            draft.obstacle = draft.obstacle ? draft.obstacle : slot->declared;
            continue;
        }
        slot->value =
            slot->kind == SLOT_VALUE ? guess_value(slot, &draft) : guess_fill(slot, &clues, &draft);
    }
    if (!draft.obstacle)
        guess_room(&draft);
    return draft;
}

void draft_clear(Draft *draft)
{
    g_free(draft->slots);
}
