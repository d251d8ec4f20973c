/* Draws a program's launch, its variables, and its start and end. */
#include "generator/draw.h"

static void draw_launch(Draw *draw)
{
    Tree *tree = draw->tree;

    tree->dims = DRAW_ONE_OF(draw, unsigned, 1, 1, 1, 1, 2, 3);
    for (unsigned d = 0; d < 3; d++)
        tree->local[d] = tree->groups[d] = 1;
    for (unsigned d = 0; d < tree->dims; d++) {
        if (tree->dims == 1)
            tree->local[d] = DRAW_ONE_OF(draw, size_t, 1, 2, 3, 4, 5, 7, 8, 13, 16, 16, 20, 31, 32,
                                         33, 48, 64, 64, 65, 128, MOST_ITEMS);
        else
            tree->local[d] = DRAW_ONE_OF(draw, size_t, 1, 2, 3, 4, 5, tree->dims == 2 ? 8 : 2);
        tree->groups[d] = 1 + draw_below(draw, tree->dims == 1 && tree->local[0] < 64 ? 3 : 2);
    }
    tree->id_type = DRAW_ONE_OF(draw, const Type *, &type_int, &type_uint, &type_ulong);
    tree->inline_ids = draw_chance(draw, 25);
    tree->restricted = draw_chance(draw, 25);
    tree->requires_size = draw_chance(draw, 15);
    tree->unoptimised = draw_chance(draw, 15);
    tree->input_seed = 1 + draw_below(draw, UINT32_MAX);
}

static Operator draw_atomic_operator(Draw *draw)
{
    return DRAW_ONE_OF(draw, Operator, ADD, ADD, ADD, SUBTRACT, BIT_OR, BIT_XOR, BIT_AND, MINIMUM,
                       MAXIMUM);
}

static void store(Draw *draw, Term *place, Term *value)
{
    append(draw, term_new(draw->tree, (Term){TERM_ASSIGNMENT, .parts = {place, value}}));
}

static void draw_privates(Draw *draw)
{
    for (unsigned count = draw->real ? 4 : 2 + draw_below(draw, 2); count > 0; count--) {
        const Type *type = draw->real && count > 1 ? draw->real : draw_type(draw);
        Variable *variable = add_variable(draw, SPACE_PRIVATE, AS_SCALAR, type);
        Term *index = binary(draw, ADD, id(draw, ID_GLOBAL), number(draw, draw->private_count));

        index = draw->private_count ? index : index->parts[0];
        store(draw, element(draw, variable, NULL), element(draw, draw->input, index));
        draw->privates[draw->private_count++] = variable;
    }
    for (Aggregate aggregate = AS_ARRAY; aggregate <= AS_STRUCT; aggregate++) {
        if (!draw_chance(draw, 20))
            continue;
        Variable *variable = add_variable(draw, SPACE_PRIVATE, aggregate, draw_type(draw));
        for (size_t i = 1; aggregate == AS_STRUCT && i < MEMBERS; i++)
            variable->types[i] = draw_type(draw);
        draw->privates[draw->private_count++] = variable;
    }
}

/* The first is always a local array. */
static void draw_shared_memory(Draw *draw)
{
    for (unsigned count = 1 + draw_below(draw, 3); count > 0; count--) {
        unsigned way = draw->shared_count ? draw_below(draw, 3) : 0;
        Shared *shared = &draw->shared[draw->shared_count++];
        Variable *variable = add_variable(draw, way == 2 ? SPACE_GLOBAL : SPACE_LOCAL,
                                          way == 1 ? AS_SCALAR : AS_ARRAY, draw_type(draw));

        variable->is_argument = way == 0 && draw_chance(draw, 35);
        *shared = (Shared){variable, draw_atomic_operator(draw),
                           .pending = way == 1 ? WRITES_OTHERS : WRITES_OWN};
        Term *place = shared_place(draw, shared, id(draw, ID_ITEM));
        Term *value = element(draw, draw->input, id(draw, ID_GLOBAL));
        if (way != 1) {
            store(draw, place, value);
            continue;
        }
        Term *first = binary(draw, EQUAL, id(draw, ID_ITEM), number(draw, 0));
        Block block = block_begin(draw, (Term){TERM_IF, .parts = {first}}, 1, true);
        store(draw, place, value);
        block_end(draw, &block);
    }
}

static Term *fold_members(Draw *draw, Variable *variable)
{
    Term *sum = NULL;

    for (int member = 0; member < MEMBERS; member++) {
        bool is_array = variable->aggregate == AS_ARRAY;
        Term *value = element(draw, variable, is_array ? number(draw, member) : NULL);
        value->number = is_array ? 0 : member;
        value = is_real(place_type(value)) ? cast(draw, &type_long, value) : value;
        value = cast(draw, &type_ulong, value);
        sum = sum ? binary(draw, ADD, binary(draw, MULTIPLY, sum, number(draw, 31)), value) : value;
    }
    return sum;
}

/* Stores each private variable from the given one on. A kernel may well end inside branches. */
static void draw_ending(Draw *draw, unsigned from)
{
    if (from == draw->private_count)
        return;
    if (draw->context.depth < MOST_DEPTH - 1 && draw_chance(draw, draw->context.depth ? 50 : 15)) {
        bool divergent = draw->context.depth > 0 || draw_chance(draw, 30);
        Term *condition = divergent && draw_chance(draw, 70) ? draw_item_condition(draw)
                                                             : draw_uniform_condition(draw);
        Block block = block_begin(draw, (Term){TERM_IF, .parts = {condition}}, 1, divergent);
        if (!draw->context.divergent)
            append_barrier(draw, 1U << SPACE_LOCAL);
        draw_ending(draw, from);
        block_end(draw, &block);
        return;
    }

    Variable *variable = draw->privates[from];
    Term *value = variable->aggregate == AS_SCALAR ? element(draw, variable, NULL)
                                                   : fold_members(draw, variable);
    Variable *output = add_variable(draw, SPACE_GLOBAL, AS_ARRAY, term_type(draw->tree, value));
    store(draw, element(draw, output, id(draw, ID_GLOBAL)), value);
    draw_ending(draw, from + 1);
}

void tree_draw(Tree *tree, uint64_t seed)
{
    Draw state = {.tree = tree, .seed = seed, .end = &tree->body};
    Draw *draw = &state;

    draw_launch(draw);
    if (tree->width)
        draw_sub_group_launch(draw);
    draw_weights(draw);
    draw->mixes_types = draw_chance(draw, 40);
    draw->real = DRAW_ONE_OF(draw, const Type *, NULL, NULL, NULL, NULL, NULL, NULL, &type_float,
                             &type_double);
    draw->input = add_variable(draw, SPACE_GLOBAL, AS_ARRAY, draw_type(draw));
    draw->input->is_input = true;
    draw->totals = add_variable(draw, SPACE_GLOBAL, AS_ARRAY, &type_uint);
    draw->totals_atomic = DRAW_ONE_OF(draw, Operator, ADD, BIT_XOR, MAXIMUM);
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        draw->outputs[i] = add_variable(draw, SPACE_GLOBAL, AS_ARRAY, &type_uint);

    draw_privates(draw);
    draw_shared_memory(draw);
    draw->statements_left = 5 + (int)draw_below(draw, 12);
    while (draw->statements_left > 0)
        draw_statements(draw, 1);
    if (tree->width)
        draw_sub_group_ending(draw);
    draw_ending(draw, 0);
}
