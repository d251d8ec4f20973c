#include "starter/moves.h"

#include "starter/guess.h"

#include <inttypes.h>
#include <string.h>

enum {
    LEAST_GROUP = 8, /* smaller ones hide too much */
    COMMON_GROUP = 256,
};

/* Each list starts with amounts that lie far apart, which show whether the knob matters at all. */
static const Amount pitches[] = {
    {1, .n = 1},
    {1, .n = 1, .groups = 1},
    {1},
    {16, .n = 1},
    {1, .wg = 1},
    {1, .n = 1, .groups = 2},
    {4, .n = 1},
    {16, .n = 1, .groups = 1},
    {16, .n = 1, .groups = 2},
    {16},
    {4},
    {2},
    {1, .n = 2},
    {1, .n = 2, .groups = 1},
    {16, .n = 2},
    {16, .n = 2, .groups = 1},
    {1, .n = 3},
};

static const Amount values[] = {
    {1, .n = 1},  {1, .groups = 1},
    {4, .n = 1},  {1},
    {1, .wg = 1}, {2, .n = 1},
    {256},        {64},
    {32},         {16},
    {8},          {4},
    {3},          {2},
    {0},          {16, .n = 1},
    {1, .n = 2},
};

static const Amount reals[] = {{1}, {2}, {1, .n = 1}, {0}};

static bool is_pitch(const Roles *roles, size_t index)
{
    return roles->factors & ~roles->bounds & parameter_bit(index);
}

static void add_knobs(GArray *knobs, const Subject *subject, const Draft *draft, MoveKind kind,
                      Parameters among)
{
    for (size_t i = 0; i < draft->count; i++) {
        const Slot *slot = &draft->slots[i];
        Knob knob = {.kind = MOVE_FILL, .slot = i};
        if (slot->kind == ARGUMENT_VALUE)
            knob.kind = slot_is_integer(slot) && !slot->is_opaque && is_pitch(&subject->roles, i)
                            ? MOVE_PITCH
                            : MOVE_VALUE;
        else if (slot->kind != ARGUMENT_BUFFER)
            continue;
        if (knob.kind == kind && among & parameter_bit(i))
            g_array_append_val(knobs, knob);
    }
}

GArray *moves_list_knobs(const Subject *subject, const Draft *draft, Parameters first,
                         Parameters second)
{
    GArray *knobs = g_array_new(FALSE, FALSE, sizeof(Knob));

    add_knobs(knobs, subject, draft, MOVE_PITCH, first);
    g_array_append_vals(knobs, (Knob[]){{MOVE_GROUP}, {MOVE_PER_ITEM}}, 2);
    add_knobs(knobs, subject, draft, MOVE_VALUE, first);
    add_knobs(knobs, subject, draft, MOVE_FILL, first);
    add_knobs(knobs, subject, draft, MOVE_VALUE, second & ~first);
    add_knobs(knobs, subject, draft, MOVE_FILL, second & ~first);
    return knobs;
}

void moves_put_first(GArray *knobs, MoveKind kind)
{
    for (guint at = 0, moved = 0; at < knobs->len; at++) {
        Knob knob = g_array_index(knobs, Knob, at);
        if (knob.kind == kind) {
            g_array_remove_index(knobs, at);
            g_array_insert_val(knobs, moved++, knob);
        }
    }
}

/* Returns the new draft, which stays in place until the next is added. */
static Draft *add_move(GArray *moves, const Draft *draft)
{
    Draft copy = draft_copy(draft);
    g_array_append_val(moves, copy);
    return &g_array_index(moves, Draft, moves->len - 1);
}

static void add_values(GArray *moves, const Draft *draft, size_t index, const Amount *amounts,
                       size_t count)
{
    Scale scale = draft_scale(draft, draft_length(draft));
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);

    g_hash_table_add(met, GSIZE_TO_POINTER(amount_value(draft->slots[index].value, scale)));
    for (const Amount *amount = amounts; amount < amounts + count; amount++) {
        if ((draft->spread || !amount->groups) &&
            g_hash_table_add(met, GSIZE_TO_POINTER(amount_value(*amount, scale))))
            add_move(moves, draft)->slots[index].value = *amount;
    }
}

static void add_fills(GArray *moves, const Roles *roles, const Draft *draft, size_t index)
{
    static const Fill of_integers[] = {FILL_INDEX,   FILL_SMALL, FILL_FRACTION,
                                       FILL_HIGHEST, FILL_ONES,  FILL_ZERO};
    static const Fill of_floats[] = {FILL_FRACTION, FILL_SMALL, FILL_INDEX, FILL_ONES, FILL_ZERO};
    const Slot *slot = &draft->slots[index];
    const Fill *fills = slot_is_integer(slot) ? of_integers : of_floats;
    size_t count = slot_is_integer(slot) ? G_N_ELEMENTS(of_integers) : G_N_ELEMENTS(of_floats);
    bool must_repeat = roles->binning & parameter_bit(index) && slot->fill != FILL_INDEX;

    for (size_t i = 0; i < count; i++) {
        bool is_index = fills[i] == FILL_INDEX;
        if (fills[i] != slot->fill && !(is_index && (must_repeat || slot->type.scalar->size == 1)))
            add_move(moves, draft)->slots[index].fill = fills[i];
    }
}

/* `sides` are the lengths of the first two sides that the group has. */
static void add_group(GArray *moves, const Subject *subject, const Draft *draft,
                      const uint64_t *sides)
{
    unsigned free_sides = guess_sides(&subject->clues);
    Draft changed = *draft;

    for (unsigned d = 0, used = 0; d < 3 && used < 2; d++) {
        if (free_sides & 1U << d)
            changed.local[d] = sides[used++];
        /* With one item along a side, no race along it would show. */
        if (subject->clues.local_ids & 1U << d && changed.local[d] == 1)
            return;
    }
    uint64_t size = draft_group_size(&changed);
    /* Large groups take long to try, so it takes a large array to suggest one. */
    uint64_t array = subject->clues.array_length * MAX(subject->clues.array_rows, 1);
    if (size >= MAX(LEAST_GROUP, draft->width) &&
        size <= CLAMP(array, COMMON_GROUP, LARGEST_GROUP) &&
        memcmp(changed.local, draft->local, sizeof draft->local) != 0)
        add_move(moves, &changed);
}

static void add_groups(GArray *moves, const Subject *subject, const Draft *draft)
{
    static const uint64_t rows[] = {64, 32, 16, 128, 256, 8, 512, 1024};
    static const uint64_t tiles[][2] = {{16, 16}, {8, 8},  {32, 16}, {32, 8}, {16, 8},  {16, 4},
                                        {32, 4},  {64, 4}, {4, 4},   {8, 16}, {8, 32},  {4, 16},
                                        {16, 2},  {32, 2}, {64, 2},  {64, 1}, {32, 32}, {64, 8}};
    const GArray *numbers = subject->clues.numbers;
    int rank = __builtin_popcount(guess_sides(&subject->clues));

    if (!rank || subject->signature->required_size[0])
        return;
    for (size_t i = 0; rank == 1 && i < G_N_ELEMENTS(rows); i++)
        add_group(moves, subject, draft, &rows[i]);
    for (size_t i = 0; rank > 1 && i < G_N_ELEMENTS(tiles); i++)
        add_group(moves, subject, draft, tiles[i]);
    for (guint i = 0; i < numbers->len; i++) {
        uint64_t number = g_array_index(numbers, uint64_t, i);
        add_group(moves, subject, draft, (const uint64_t[]){number, number});
    }
}

static void add_shares(GArray *moves, const Draft *draft)
{
    static const uint64_t shares[] = {1, 2, 4, 8, 16, 64};
    bool is_read = false;

    for (size_t i = 0; i < draft->count; i++)
        is_read |= draft->slots[i].kind == ARGUMENT_VALUE && draft->slots[i].value.n;
    for (size_t i = 0; is_read && i < G_N_ELEMENTS(shares); i++) {
        if (shares[i] != draft->per_item)
            add_move(moves, draft)->per_item = shares[i];
    }
}

GArray *moves_list(const Subject *subject, const Draft *draft, Knob knob)
{
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(Draft));

    g_array_set_clear_func(moves, (GDestroyNotify)draft_clear);
    if (knob.kind == MOVE_GROUP)
        add_groups(moves, subject, draft);
    else if (knob.kind == MOVE_PER_ITEM)
        add_shares(moves, draft);
    else if (knob.kind == MOVE_FILL)
        add_fills(moves, &subject->roles, draft, knob.slot);
    else if (knob.kind == MOVE_PITCH)
        add_values(moves, draft, knob.slot, pitches, G_N_ELEMENTS(pitches));
    else if (slot_is_integer(&draft->slots[knob.slot]))
        add_values(moves, draft, knob.slot, values, G_N_ELEMENTS(values));
    else
        add_values(moves, draft, knob.slot, reals, G_N_ELEMENTS(reals));
    return moves;
}

static const char *spell_group(const Draft *draft)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (unsigned d = 0; d < draft->dims; d++) {
        if (!d || draft->local[d] > 1)
            g_string_append_printf(text, "%s%" PRIu64, d ? " x " : "", draft->local[d]);
    }
    return g_intern_string(text->str);
}

void moves_explain(const Draft *draft, Draft *changed, Knob knob, const char *what)
{
    if (knob.kind == MOVE_GROUP) {
        changed->why_local = lasting_text("is inferred: %s %s", spell_group(draft), what);
    } else if (knob.kind == MOVE_PER_ITEM) {
        changed->why_per_item =
            lasting_text("inferred: %" PRIu64 " for each work-item %s", draft->per_item, what);
    } else {
        const Slot *slot = &draft->slots[knob.slot];
        const char *old =
            knob.kind == MOVE_FILL ? fill_table[slot->fill].spelling : amount_spell(slot->value);
        changed->slots[knob.slot].why = lasting_text("inferred: %s %s", old, what);
    }
}
