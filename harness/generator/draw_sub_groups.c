/* Draws the statements that only a program with sub-groups has. */
#include "generator/draw.h"

static Term *collective(Draw *draw, Collective function, Operator op, Variable *result, Term *value,
                        Term *lane)
{
    Term *place = element(draw, result, NULL);
    return term_new(draw->tree, (Term){TERM_COLLECTIVE, .op = op, .number = function,
                                       .type = result->types[0], .parts = {place, value, lane}});
}

/* The variable that takes a function's result. A sum is unsigned, so that no order overflows. */
static Variable *draw_result(Draw *draw, bool must_wrap)
{
    static const Type *const types[RESULT_TYPES] = {&type_uint, &type_ulong, &type_int, &type_long};
    unsigned which = draw_below(draw, must_wrap ? 2 : RESULT_TYPES);

    if (!draw->results[which])
        draw->results[which] = add_variable(draw, SPACE_PRIVATE, AS_SCALAR, types[which]);
    return draw->results[which];
}

static void use_result(Draw *draw, Variable *result)
{
    Term *place = draw_private_place(draw);
    append(draw, draw_update(draw, place, element(draw, result, NULL), true));
}

/* The lane so many after `lane`, of the first `lanes`. */
static Term *lane_after(Draw *draw, Term *lane, Term *lanes)
{
    Term *ahead = binary(draw, ADD, lane, number(draw, 1 + draw_below(draw, 5)));
    return binary(draw, REMAINDER, ahead, lanes);
}

void draw_collective(Draw *draw)
{
    if (draw->context.splits_sub_groups)
        return;
    Collective function = (Collective)draw_below(draw, COLLECTIVE_SHUFFLE + 1);
    Operator op = DRAW_ONE_OF(draw, Operator, ADD, ADD, MINIMUM, MAXIMUM);
    Variable *result = draw_result(draw, op == ADD);
    bool votes = function == COLLECTIVE_ALL || function == COLLECTIVE_ANY;
    Term *value = votes ? draw_item_condition(draw) : draw_integer(draw, 1);
    Term *lane = NULL;

    if (function >= COLLECTIVE_BROADCAST) {
        Term *from = id(draw, function == COLLECTIVE_SHUFFLE ? ID_LANE : ID_SUB_GROUP);
        lane = lane_after(draw, from, id(draw, ID_LANES));
    }
    append(draw, collective(draw, function, op, result, value, lane));
    use_result(draw, result);
}

/* The first few lanes shuffle among themselves, or else the odd ones do. */
void draw_partial_shuffle(Draw *draw)
{
    Term *condition = NULL;
    Term *lane = NULL;

    if (draw->context.splits_sub_groups)
        return;
    if (draw_chance(draw, 50)) {
        unsigned count = 2 + draw_below(draw, draw->tree->width - 2);
        condition = binary(draw, LESS, id(draw, ID_LANE), hidden(draw, number(draw, count)));
        lane = lane_after(draw, id(draw, ID_LANE), number(draw, count));
    } else {
        condition = binary(draw, BIT_AND, id(draw, ID_LANE), number(draw, 1));
        lane = binary(draw, BIT_XOR, id(draw, ID_LANE), number(draw, 2));
    }
    Block block = block_begin(draw, (Term){TERM_IF, .parts = {condition}}, 1, true);
    Variable *result = draw_result(draw, false);
    append(draw, collective(draw, COLLECTIVE_SHUFFLE, ASSIGN, result, draw_integer(draw, 1), lane));
    use_result(draw, result);
    block_end(draw, &block);
}

static void append_sub_group_barrier(Draw *draw)
{
    append(draw, term_new(draw->tree, (Term){.kind = TERM_SUB_GROUP_BARRIER}));
}

/* Through an array that no other sort of statement touches. */
void draw_lane_exchange(Draw *draw)
{
    if (draw->context.splits_sub_groups)
        return;
    if (!draw->lane_cells)
        draw->lane_cells = add_variable(draw, SPACE_LOCAL, AS_ARRAY, &type_uint);

    Term *own = element(draw, draw->lane_cells, id(draw, ID_ITEM));
    Term *value = draw_integer(draw, 1);
    append(draw, term_new(draw->tree, (Term){TERM_ASSIGNMENT, .parts = {own, value}}));
    append_sub_group_barrier(draw);

    Term *first = binary(draw, SUBTRACT, id(draw, ID_ITEM), id(draw, ID_LANE));
    Term *lane = lane_after(draw, id(draw, ID_LANE), id(draw, ID_LANES));
    Term *other = element(draw, draw->lane_cells, binary(draw, ADD, first, lane));
    append(draw, draw_update(draw, draw_private_place(draw), other, true));
    append_sub_group_barrier(draw);
}

static Term *draw_sub_group_condition(Draw *draw)
{
    Operator op = DRAW_ONE_OF(draw, Operator, EQUAL, EQUAL, UNEQUAL, BIT_AND, ABOVE);
    Term *which = number(draw, op == BIT_AND ? 1 : draw_below(draw, 2));

    which = draw_chance(draw, 50) ? hidden(draw, which) : which;
    return binary(draw, op, id(draw, ID_SUB_GROUP), which);
}

/* Fills a block that whole sub-groups enter or pass by. */
static void draw_sub_group_body(Draw *draw, const Block *block)
{
    draw->context.splits_sub_groups = block->outer.splits_sub_groups;
    if (draw_chance(draw, 50))
        draw_statements(draw, 2);
    draw_collective(draw);
    draw_statements(draw, 1);
}

void draw_sub_group_branch(Draw *draw)
{
    Term *condition = draw_sub_group_condition(draw);
    Block block = block_begin(draw, (Term){TERM_IF, .parts = {condition}}, 1, true);

    draw_sub_group_body(draw, &block);
    block_end(draw, &block);
}

void draw_sub_group_loop(Draw *draw)
{
    Term *end = hidden(draw, number(draw, 1 + draw_below(draw, 3)));
    Block block = loop_begin(draw, id(draw, ID_SUB_GROUP), end, ADD, number(draw, 1), true);

    draw_sub_group_body(draw, &block);
    loop_end(draw, &block);
}

void draw_sub_group_ending(Draw *draw)
{
    if (draw_chance(draw, 15)) {
        Term *condition = draw_sub_group_condition(draw);
        Term *jump = term_new(draw->tree, (Term){.kind = TERM_RETURN});
        append(draw, term_new(draw->tree, (Term){TERM_IF, .parts = {condition, jump}}));
    }
    draw_collective(draw);
}

void draw_sub_group_launch(Draw *draw)
{
    Tree *tree = draw->tree;
    size_t items = tree->width * DRAW_ONE_OF(draw, size_t, 1, 2, 2, 3, 4, 5);

    tree->local[0] = MIN(items, MOST_ITEMS);
    if (draw_chance(draw, 10))
        tree->local[0] -= 1 + draw_below(draw, tree->width - 1);
    tree->groups[0] = 1 + draw_below(draw, 2);
    tree->local[1] = tree->local[2] = tree->groups[1] = tree->groups[2] = tree->dims = 1;
}
