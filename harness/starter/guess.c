#include "starter/guess.h"

#include <string.h>

enum {
    USUAL_GROUP = 64,
    LARGEST_FIRST_GROUP = 256,
    USUAL_WIDTH = 32,
    SUB_GROUPS_IN_GROUP = 4,
    WIDEST_ACCESS = 16,      /* in bytes; a pitch of so many leaves most accesses aligned */
    LOCAL_BUDGET = 16 << 10, /* half of a small device's local memory */
};

/* ---- Names ---- */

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

bool names_a_length(const char *name)
{
    return g_regex_match_simple("^(n|count|len|length|size|n(um)?_?(el|elem|element|item)s?)$",
                                name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* ---- Arguments ---- */

/* Pitches are mostly declared from the least to the greatest, and each must span those before. */
static Amount guess_pitch(const Roles *roles, size_t index)
{
    Parameters bit = parameter_bit(index);
    Parameters lesser = roles->beside[index] & (bit - 1) & roles->pitches & ~roles->per_item &
                        ~roles->bounds & roles->in_bytes;

    if (!(roles->in_bytes & bit))
        return (Amount){1, .n = 1};
    if (roles->per_item & bit)
        return (Amount){WIDEST_ACCESS};
    return (Amount){WIDEST_ACCESS, .n = 1,
                    .groups = (unsigned)MIN(__builtin_popcountll(lesser), 2)};
}

static Amount guess_value(const Slot *slot, const Roles *roles, size_t index)
{
    Parameters bit = parameter_bit(index);
    bool is_only_added = roles->addends & bit & ~(roles->factors | roles->nonzero | roles->bounds);

    if (slot->is_opaque || !slot_is_integer(slot) || slot->type.scalar->size == 1)
        return (Amount){1};
    if (has_word(slot->name, "\\w*offset\\w*|start|begin|first|base") && !(roles->nonzero & bit))
        return (Amount){0};
    if (roles->factors & roles->in_bytes & ~roles->bounds & bit && slot->type.scalar->size == 8)
        return guess_pitch(roles, index);
    if (has_word(slot->name, "shift|pass|stage"))
        return (Amount){0};
    if (has_word(slot->name, "per|radius|filter|mask|offset|iter|iteration"))
        return (Amount){1};
    if (has_word(slot->name, "n?(group|block)s|(group|block) count"))
        return (Amount){1, .groups = 1};
    if (has_word(slot->name, "group|block|local|tile|wg"))
        return (Amount){1, .wg = 1};
    if (roles->bounds & ~roles->distances & bit || names_a_length(slot->name))
        return (Amount){1, .n = 1};
    if (roles->factors & bit && (roles->pitches | roles->in_bytes) & bit)
        return guess_pitch(roles, index);
    if (has_word(slot->name, "count|len|length|size|num|width|height|n?row|n?col"))
        return (Amount){1, .n = 1};
    return (Amount){is_only_added ? 0 : 1};
}

static void guess_fill(Slot *slot, const Roles *roles, size_t index)
{
    Parameters bit = parameter_bit(index);
    /* Indices that all differ would hide the race in a histogram that lacks its atomics. */
    bool may_repeat = roles->binning & bit && !has_word(slot->name, "perm|permutation");

    if (roles->counters & bit) {
        slot->fill = FILL_ZERO;
        slot->why = "atomics update it, so it starts at zero";
    } else if (roles->recast & roles->steering & bit && !slot->is_opaque) {
        slot->fill = FILL_ZERO;
        slot->why = "its bytes may be read as indices";
    } else if (slot->is_opaque) {
        slot->fill = FILL_ONES;
    } else if (!slot_is_integer(slot)) {
        slot->fill = FILL_RANDOM;
    } else if (roles->steering & bit && !may_repeat && slot->type.scalar->size > 1) {
        slot->fill = FILL_INDEX;
        slot->why = "it holds indices or lengths";
    } else {
        slot->fill = FILL_SMALL;
    }
}

/* A work-item may take several elements, and two sizes may span a matrix even on a 1-D grid. */
Amount guess_count(const Draft *draft, const Slot *slot)
{
    uint64_t local_bytes = 0;
    unsigned sizes = 0;

    for (const Slot *other = draft->slots; other < draft->slots + draft->count; other++) {
        sizes += other->kind == ARGUMENT_VALUE && other->value.n;
        if (other->kind == ARGUMENT_LOCAL)
            local_bytes += draft_group_size(draft) * other->words * vector_type_size(other->type);
    }
    if (slot->kind == ARGUMENT_LOCAL)
        return (Amount){draft->local[2] * CLAMP(LOCAL_BUDGET / MAX(local_bytes, 1), 1, 4), .wg = 1,
                        .wg_y = draft->local[1] > 1};
    if (slot->image)
        return *slot->image == '3' || strstr(slot->image, "array") ? (Amount){8}
                                                                   : (Amount){1, .n = 1};
    if (draft->local[2] > 1)
        return (Amount){4, .n = 3};
    return draft->dims > 1 || sizes > 1 ? (Amount){4, .n = 2} : (Amount){16, .n = 1};
}

/* ---- The group ---- */

unsigned guess_sides(const Clues *clues)
{
    unsigned sides = clues->local_ids | clues->uses_sub_groups;

    /* Where items share something by their place in a group, a further global id counts batches. */
    if (!sides || !(clues->has_local_memory || clues->uses_sub_groups))
        sides |= clues->global_ids;
    if (sides)
        return sides | (clues->global_ids & 1);

    /* It can tell no items apart. That is a mistake, unless each group is meant to be one item. */
    bool is_serial = !clues->has_barrier && !clues->has_atomic && !clues->has_local_memory;
    return is_serial && (clues->group_ids || clues->has_loop) ? 0 : 1;
}

/* An array is often a little longer than the group, for a halo or against bank conflicts. */
static uint64_t side_for(uint64_t length)
{
    uint64_t below = length ? UINT64_C(1) << (g_bit_storage(length) - 1) : 0;
    return length > 8 && length - below <= 2 ? below : length;
}

static void guess_group(const Subject *subject, Draft *draft)
{
    static const uint64_t usual[] = {1, USUAL_GROUP, 8, 4};
    const Clues *clues = &subject->clues;
    unsigned sides = guess_sides(clues);
    int rank = __builtin_popcount(sides);
    uint64_t side = side_for(clues->array_length);
    uint64_t *local = draft->local;

    for (unsigned d = 0; d < 3; d++)
        local[d] = sides & 1U << d ? usual[rank] : 1;
    draft->why_local = "is a guess";
    if (subject->signature->required_size[0]) {
        draft->why_local = "is the kernel's reqd_work_group_size";
        memcpy(local, subject->signature->required_size, sizeof draft->local);
    } else if (!sides) {
        draft->why_local = "is 1, as the kernel cannot tell the items of a group apart";
    } else if (draft->width && sides == 1) {
        local[0] = draft->has_own_width ? SUB_GROUPS_IN_GROUP * draft->width : USUAL_GROUP;
    } else if (draft->width) {
        for (unsigned d = 0; d < 3; d++)
            local[d] = d ? MIN(local[d], SUB_GROUPS_IN_GROUP) : draft->width;
    } else if (sides == 1 && side >= 8 && side <= LARGEST_FIRST_GROUP) {
        draft->why_local = "is guessed from the kernel's local array";
        local[0] = side;
    } else if (sides == 3 && clues->array_rows && side > 1 && side * side <= LARGEST_GROUP) {
        draft->why_local = "is guessed from the kernel's local array";
        local[0] = local[1] = side;
    }
}

static void guess_range(const Subject *subject, Draft *draft)
{
    const Clues *clues = &subject->clues;
    uint64_t required = subject->signature->required_sub_group_size;

    if (clues->uses_sub_groups) {
        draft->has_own_width = required;
        draft->is_for_a_width = !required && subject->file_width;
        draft->width = draft->is_for_a_width ? subject->file_width : USUAL_WIDTH;
        draft->width = required ? (unsigned)required : draft->width;
    }
    guess_group(subject, draft);
    draft->spread = clues->global_ids | clues->group_ids;
    draft->dims = 1;
    for (unsigned d = 1; d < 3; d++) {
        if (draft->local[d] > 1 || draft->spread & 1U << d)
            draft->dims = d + 1;
    }
    draft->per_item = draft_group_size(draft) == 1 ? USUAL_GROUP : 1;
    draft->lengths[draft->case_count++] = draft_length(draft);
}

Draft guess_launch(const Subject *subject)
{
    const Signature *kernel = subject->signature;
    Draft draft = {.kernel = kernel->definition->name,
                   .count = kernel->parameter_count,
                   .slots = g_new0(Slot, kernel->parameter_count)};

    guess_range(subject, &draft);
    for (size_t i = 0; i < draft.count; i++) {
        Slot *slot = &draft.slots[i];
        if (!slot_read(kernel->definition->children[i], &subject->clues, slot)) {
            draft.obstacle = slot->declared;
            return draft;
        }
        if (slot->kind == ARGUMENT_VALUE)
            slot->value = guess_value(slot, &subject->roles, i);
        if (slot->kind == ARGUMENT_BUFFER)
            guess_fill(slot, &subject->roles, i);
        slot->value.groups = draft.spread ? slot->value.groups : 0;
    }
    for (Slot *slot = draft.slots; slot < draft.slots + draft.count; slot++) {
        if (slot_is_memory(slot))
            slot->count = guess_count(&draft, slot);
    }
    return draft;
}
