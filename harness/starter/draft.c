#include "starter/draft.h"

#include <string.h>

enum {
    LARGEST_GROUP = 1024,       /* of a simulated device */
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
    if (g_hash_table_contains(clues->places, slot->name) ||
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

static bool read_image(const CType *type, const Clues *clues, Slot *slot)
{
    static const char *const kinds[][2] = {{"image1d_t", "1d"},
                                           {"image1d_buffer_t", "1d-buffer"},
                                           {"image2d_t", "2d"},
                                           {"image2d_array_t", "2d-array"},
                                           {"image3d_t", "3d"}};
    const Type *channel = g_hash_table_lookup(clues->pixels, slot->name);

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_equal(type->name, kinds[i][0]))
            slot->image = kinds[i][1];
    }
    slot->kind = ARGUMENT_BUFFER;
    slot->type = (VectorType){channel ? channel : &type_float, 4};
    return slot->image != NULL;
}

static char *name_type(const CType *type)
{
    if (*type->name || !type->element)
        return g_strdup(type->name);
    g_autofree char *element = name_type(type->element);
    return g_strconcat(element, type->kind == CTYPE_POINTER ? "*" : "[]", NULL);
}

/* Returns false for a parameter that a suite cannot pass. */
static bool read_slot(const Ast *parameter, const Clues *clues, Slot *slot)
{
    const CType *type = parameter->type;

    *slot = (Slot){.kind = ARGUMENT_VALUE, .name = parameter->name, .words = 1};
    slot->declared = name_type(type);
    if (type->kind == CTYPE_IMAGE)
        return read_image(type, clues, slot);
    if (type->kind == CTYPE_SAMPLER) {
        slot->kind = ARGUMENT_SAMPLER;
        slot->type = (VectorType){&type_uint, 1};
        return true;
    }
    if (type->kind == CTYPE_POINTER) {
        type = type->element;
        slot->kind = type->space == SPACE_LOCAL ? ARGUMENT_LOCAL : ARGUMENT_BUFFER;
    }

    uint64_t size = ctype_size(type);
    if (type->kind == CTYPE_ENUM && size)
        slot->type = (VectorType){&type_uint, 1};
    else if (type->number && type->kind != CTYPE_ATOMIC)
        slot->type = (VectorType){type->number, MAX(type->lanes, 1)};
    else if (size)
        make_opaque(slot, size, ctype_alignment(type));
    else
        make_opaque(slot, UNKNOWN_ELEMENT_BYTES, UNKNOWN_ELEMENT_BYTES);
    return slot->kind != ARGUMENT_VALUE ||
           (type->kind != CTYPE_HANDLE && size && size <= LARGEST_VALUE_BYTES);
}

static uint64_t power(uint64_t base, unsigned exponent)
{
    return exponent ? base * power(base, exponent - 1) : 1;
}

/* An array is often a little longer than the group, for a halo or against bank conflicts. */
static uint64_t side_of_array(const Clues *clues, unsigned dims)
{
    uint64_t side = dims > 1 || !clues->array_is_tile ? clues->array_size : 0;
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

static void guess_group(const Signature *kernel, const Clues *clues, Draft *draft)
{
    static const uint64_t usual[] = {1, 64, 8, 4};
    uint64_t *local = draft->local;
    unsigned dims = draft->dims = guess_dims(clues, draft);
    uint64_t side = side_of_array(clues, dims);

    local[0] = local[1] = local[2] = 1;
    if (kernel->required_size[0]) {
        draft->why_local = "is the kernel's reqd_work_group_size";
        memcpy(local, kernel->required_size, sizeof draft->local);
    } else if (clues->has_loop && !clues->is_parallel) {
        draft->why_local = "is 1, as the kernel has a loop and asks for no id";
    } else if (clues->uses_sub_groups) {
        draft->why_local = "is a guess at one sub-group";
        local[0] =
            kernel->required_sub_group_size ? kernel->required_sub_group_size : SMALL_SUB_GROUP;
        local[1] = dims > 1 ? SUB_GROUP_ROWS : 1;
    } else {
        draft->why_local = side ? "is guessed from the kernel's local array" : "is a guess";
        for (unsigned d = 0; d < dims; d++)
            local[d] = side ? side : usual[dims];
    }

    for (unsigned d = 0; d < 3; d++) {
        if (local[d] > 1)
            draft->dims = MAX(draft->dims, d + 1);
        draft->n = MAX(draft->n, local[d]);
    }
    if (draft->takes_tensors)
        draft->n = MAX(draft->n, TENSOR_ROW);
    if (draft->n == 1)
        draft->n = usual[draft->dims];
    draft->one_group = !clues->knows_groups;
}

static bool takes_tensors(const Signature *kernel)
{
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const char *name = kernel->definition->children[i]->name;
        if (g_regex_match_simple("(^|_)n[eb]\\d\\d?$", name, G_REGEX_RAW, 0))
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
        sizes += slot->kind == ARGUMENT_VALUE && g_str_equal(slot->value, "n");
        local_bytes += slot->kind == ARGUMENT_LOCAL ? items * slot_bytes(slot) : 0;
        if (slot->kind == ARGUMENT_BUFFER)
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

Draft draft_make(const Reading *reading, const Signature *kernel)
{
    Draft draft = {.kernel = kernel->definition->name, .count = kernel->parameter_count};
    g_auto(Clues) clues = clues_read(reading, kernel->definition);

    draft.takes_tensors = takes_tensors(kernel);
    guess_group(kernel, &clues, &draft);
    draft.slots = g_new0(Slot, draft.count);
    for (size_t i = 0; i < draft.count; i++) {
        Slot *slot = &draft.slots[i];
        if (!read_slot(kernel->definition->children[i], &clues, slot)) {
            draft.obstacle = draft.obstacle ? draft.obstacle : slot->declared;
            continue;
        }
        slot->value = slot->kind == ARGUMENT_VALUE ? guess_value(slot, &draft)
                                                   : guess_fill(slot, &clues, &draft);
    }
    if (!draft.obstacle)
        guess_room(&draft);
    return draft;
}

void draft_clear(Draft *draft)
{
    for (size_t i = 0; i < draft->count; i++)
        g_free(draft->slots[i].declared);
    g_free(draft->slots);
}
