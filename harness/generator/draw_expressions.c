#include "generator/draw.h"

#include "core/random.h"

enum {
    /* More would be more arguments than every device takes, and leave no room for counters. */
    MOST_BEFORE_LITERALS = 36
};

unsigned draw_below(Draw *draw, size_t bound)
{
    return (unsigned)(random_at(draw->seed, draw->draws++) % bound);
}

bool draw_chance(Draw *draw, unsigned percent)
{
    return draw_below(draw, 100) < percent;
}

const Type *draw_type(Draw *draw)
{
    if (draw->real && draw_chance(draw, 50))
        return draw->real;
    if (!draw->mixes_types)
        return draw_chance(draw, 50) ? &type_int : &type_uint;
    return DRAW_ONE_OF(draw, const Type *, &type_char, &type_uchar, &type_short, &type_ushort,
                       &type_int, &type_uint, &type_long, &type_ulong);
}

/* ---- Terms ---- */

Variable *add_variable(Draw *draw, Space space, Aggregate aggregate, const Type *type)
{
    Tree *tree = draw->tree;
    Variable *variable = ARENA_NEW(tree->arena, Variable, 1);

    g_assert(tree->variable_count < MOST_VARIABLES);
    *variable =
        (Variable){tree->variable_count, space, aggregate, .types = {type, type, type, type}};
    return tree->variables[tree->variable_count++] = variable;
}

Term *number(Draw *draw, int64_t value)
{
    return term_new(draw->tree, (Term){TERM_NUMBER, .number = value});
}

Term *id(Draw *draw, Id which)
{
    return term_new(draw->tree, (Term){TERM_ID, .number = which});
}

Term *element(Draw *draw, Variable *variable, Term *index)
{
    return term_new(draw->tree, (Term){TERM_PLACE, .variable = variable, .parts = {index}});
}

Term *cast(Draw *draw, const Type *type, Term *value)
{
    if (term_type(draw->tree, value) == type)
        return value;
    return term_new(draw->tree, (Term){TERM_CAST, .type = type, .parts = {value}});
}

Term *binary(Draw *draw, Operator op, Term *left, Term *right)
{
    return term_new(draw->tree, (Term){TERM_OPERATION, .op = op, .parts = {left, right}});
}

static Term *call(Draw *draw, Operator op, const Type *type, Term *first, Term *second)
{
    Term *term = binary(draw, op, first, second);
    term->type = type;
    return term;
}

Term *hidden(Draw *draw, Term *value)
{
    if (draw->tree->variable_count >= MOST_BEFORE_LITERALS)
        return value;
    Variable *parameter = add_variable(draw, SPACE_PARAMETER, AS_SCALAR, &type_int);
    parameter->value = value;
    return element(draw, parameter, NULL);
}

/* ---- Values ---- */

Term *draw_size(Draw *draw)
{
    unsigned way = draw_below(draw, 4);
    Term *size = id(draw, way < 2 ? ID_SIZE : ID_LITERAL_SIZE);
    return way == 3 ? hidden(draw, size) : size;
}

static Term *draw_small(Draw *draw, unsigned bound)
{
    return number(draw, draw_below(draw, bound));
}

Term *draw_private_place(Draw *draw)
{
    Variable *variable = draw->privates[draw_below(draw, draw->private_count)];
    Term *place = element(draw, variable, NULL);

    if (variable->aggregate == AS_ARRAY && draw_chance(draw, 60))
        place->parts[0] = binary(draw, BIT_AND, draw_integer(draw, 0), number(draw, MEMBERS - 1));
    else if (variable->aggregate == AS_ARRAY)
        place->parts[0] = draw_small(draw, MEMBERS);
    else if (variable->aggregate != AS_SCALAR)
        place->number = draw_below(draw, MEMBERS);
    return place;
}

static Term *as_integer(Draw *draw, Term *value)
{
    const Type *type = term_type(draw->tree, value);
    return is_real(type) ? cast(draw, type->size == 8 ? &type_long : &type_int, value) : value;
}

/* Small, so that sums and products stay exact. */
static Term *as_real(Draw *draw, const Type *type, Term *value)
{
    if (!is_real(term_type(draw->tree, value)))
        value = binary(draw, BIT_AND, value, number(draw, 15));
    return cast(draw, type, value);
}

/* Makes arithmetic on `value` and a value of the type `other` unsigned, so that it wraps. */
static Term *wrapping(Draw *draw, Term *value, const Type *other)
{
    const Type *common = type_common(term_type(draw->tree, value), other);
    if (common->kind == TYPE_UNSIGNED)
        return value;
    return cast(draw, common->size == 8 ? &type_ulong : &type_uint, value);
}

static Term *draw_leaf(Draw *draw)
{
    const Context *context = &draw->context;
    unsigned way = draw_below(draw, 12);

    if (way == 0)
        return number(draw, 1 + draw_below(draw, 99));
    if (way == 1 && draw->tree->width)
        return id(draw,
                  DRAW_ONE_OF(draw, Id, ID_GLOBAL, ID_GROUP, ID_LANE, ID_SUB_GROUP, ID_LANES));
    if (way == 1)
        return id(draw, DRAW_ONE_OF(draw, Id, ID_ITEM, ID_GLOBAL, ID_GROUP, ID_X, ID_Y, ID_Z));
    if (way == 2)
        return id(draw, ID_ITEM);
    if (way == 3)
        return element(draw, draw->input, id(draw, ID_GLOBAL));
    if (way < 6 && context->counter_count)
        return element(draw, context->counters[draw_below(draw, context->counter_count)], NULL);
    return draw_private_place(draw);
}

Term *draw_integer(Draw *draw, unsigned depth)
{
    if (depth == 0 || draw_chance(draw, 25))
        return as_integer(draw, draw_leaf(draw));

    Operator op =
        DRAW_ONE_OF(draw, Operator, ADD, ADD, ADD, SUBTRACT, MULTIPLY, BIT_XOR, BIT_XOR, BIT_OR,
                    BIT_AND, DIVIDE, REMAINDER, SHIFT_LEFT, SHIFT_RIGHT, MINIMUM, MAXIMUM, ROTATE,
                    MULTIPLY_HIGH, ADD_SATURATED, POPULATION, LEADING_ZEROS, ASSIGN);
    Term *left = draw_integer(draw, depth - 1);
    const Type *type = term_type(draw->tree, left);

    if (op >= POPULATION)
        return call(draw, op, type, left, NULL);
    if (op == DIVIDE || op == REMAINDER || op == SHIFT_LEFT || op == SHIFT_RIGHT) {
        left = op == SHIFT_LEFT ? wrapping(draw, left, type) : left;
        return binary(draw, op, left, number(draw, 1 + draw_below(draw, 9)));
    }

    Term *right = draw_integer(draw, depth - 1);
    if (op == ASSIGN) {
        Term *condition = draw_item_condition(draw);
        return term_new(draw->tree, (Term){TERM_CHOICE, .parts = {condition, left, right}});
    }
    if (op >= MINIMUM)
        return call(draw, op, type, left, right);
    left = op <= MULTIPLY ? wrapping(draw, left, term_type(draw->tree, right)) : left;
    return binary(draw, op, left, right);
}

Term *draw_value(Draw *draw, const Type *type)
{
    if (!is_real(type))
        return draw_integer(draw, draw_below(draw, 3));

    Term *left = as_real(draw, type, draw_leaf(draw));
    if (draw_chance(draw, 40))
        return left;
    Operator op = DRAW_ONE_OF(draw, Operator, ADD, SUBTRACT, MULTIPLY, FUSED_MULTIPLY_ADD);
    Term *right = as_real(draw, type, op == ADD ? draw_leaf(draw) : id(draw, ID_ITEM));
    if (op != FUSED_MULTIPLY_ADD)
        return binary(draw, op, left, right);
    Term *fused = call(draw, op, type, left, right);
    fused->parts[2] = as_real(draw, type, draw_leaf(draw));
    return fused;
}

static Term *copy_of(Draw *draw, const Term *term)
{
    Term *copy = term_new(draw->tree, *term);
    for (size_t i = 0; i < PARTS; i++)
        copy->parts[i] = term->parts[i] ? copy_of(draw, term->parts[i]) : NULL;
    return copy;
}

Term *draw_update(Draw *draw, Term *place, Term *value, bool must_combine)
{
    const Type *type = place_type(place);
    Operator op = DRAW_ONE_OF(draw, Operator, ADD, ADD, ADD, SUBTRACT, BIT_XOR, MINIMUM, MAXIMUM);

    op = !must_combine && draw_chance(draw, 35) ? ASSIGN : op;
    op = is_real(type) && op == BIT_XOR ? ADD : op;
    value = is_real(type) ? as_real(draw, type, value) : as_integer(draw, value);
    if (op >= MINIMUM) {
        value = call(draw, op, type, copy_of(draw, place), value);
        op = ASSIGN;
    } else if ((op == ADD || op == SUBTRACT) && !is_real(type)) {
        value = wrapping(draw, value, type);
    }
    return term_new(draw->tree, (Term){TERM_ASSIGNMENT, .op = op, .parts = {place, value}});
}

/* ---- Conditions ---- */

Term *draw_bounds_check(Draw *draw, bool truth)
{
    Term *bound = hidden(draw, id(draw, ID_LITERAL_SIZE));
    return binary(draw, truth ? LESS : AT_LEAST, id(draw, ID_ITEM), bound);
}

Term *draw_uniform_condition(Draw *draw)
{
    const Context *context = &draw->context;
    unsigned way = draw_below(draw, 8);

    if (way < 3 && context->uniform_counters) {
        Variable *counter = context->counters[draw_below(draw, context->uniform_counters)];
        Operator op = DRAW_ONE_OF(draw, Operator, LESS, AT_LEAST, EQUAL, UNEQUAL, BIT_AND);
        return binary(draw, op, element(draw, counter, NULL), number(draw, 1));
    }
    if (way == 3) {
        Operator op = DRAW_ONE_OF(draw, Operator, AT_MOST, AT_LEAST, EQUAL);
        return binary(draw, op, id(draw, ID_GROUP), hidden(draw, draw_small(draw, 2)));
    }
    if (way == 4)
        return draw_bounds_check(draw, true);
    return hidden(draw, number(draw, draw_chance(draw, 80)));
}

Term *draw_item_condition(Draw *draw)
{
    unsigned way = draw_below(draw, 9);
    Term *item = id(draw, ID_ITEM);

    if (way == 0) {
        Operator op = DRAW_ONE_OF(draw, Operator, EQUAL, EQUAL, UNEQUAL, ABOVE);
        return binary(draw, op, item, number(draw, 0));
    }
    if (way == 1) {
        Term *value = draw_integer(draw, 0);
        return binary(draw, BIT_AND, value, number(draw, 1 << draw_below(draw, 3)));
    }
    if (way == 2) {
        Term *first = draw_item_condition(draw);
        Term *second =
            draw_chance(draw, 50) ? draw_item_condition(draw) : draw_uniform_condition(draw);
        return binary(draw, draw_chance(draw, 50) ? BOTH : EITHER, first, second);
    }

    Term *part = number(draw, 2 + draw_below(draw, 3));
    if (way == 3)
        return binary(draw, REMAINDER, item, part);
    Term *bound = binary(draw, DIVIDE, id(draw, ID_LITERAL_SIZE), part);
    bound = hidden(draw, binary(draw, ADD, bound, number(draw, 1)));
    if (way > 4)
        return binary(draw, DRAW_ONE_OF(draw, Operator, LESS, LESS, AT_LEAST), item, bound);

    /* As polyhedral code generators write a guard. */
    Term *scaled = binary(draw, MULTIPLY, number(draw, -1), cast(draw, &type_int, item));
    return binary(draw, AT_LEAST, binary(draw, ADD, scaled, bound), number(draw, 0));
}
