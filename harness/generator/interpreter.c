/* Runs a group's items side by side, statement by statement, and watches each access. A program
 * that it finds free of races gives the same result in any other order. */
#include "generator/term.h"

#include "core/random.h"

enum {
    MOST_OPERATIONS = 400000,
    ELEMENTS_PER_ITEM = 4, /* at most, in global memory */
    SEVERAL = -1,
};

typedef enum {
    READS,
    WRITES,
    UPDATES, /* atomically */
    ACCESS_COUNT
} Access;

/* Who made one kind of access. Items and groups count from 1, so that 0 stands for none. */
typedef struct {
    int item; /* since the barrier that began `epoch` */
    unsigned epoch;
    int group;
    int sub_group;      /* of those items */
    unsigned sub_epoch; /* how many barriers of its own that sub-group had passed */
} Trace;

typedef struct {
    uint64_t bits;
    bool defined;
    Operator update;
    Trace traces[ACCESS_COUNT];
} Cell;

typedef enum {
    RUNNING,
    MASKED,
    BROKE,
    CONTINUED,
    RETURNED
} State;

typedef struct {
    const Tree *tree;
    Cell *cells[MOST_VARIABLES];
    Interpretation *result;
    size_t items, group, item;
    unsigned epochs[2];              /* of local and global memory */
    unsigned sub_epochs[MOST_ITEMS]; /* of each sub-group */
    bool invalid;
} Machine;

static size_t cell_count(const Tree *tree, const Variable *variable)
{
    if (variable->space == SPACE_GLOBAL)
        return ELEMENTS_PER_ITEM * tree_items(tree) * tree_groups(tree) + 16;
    if (variable->space == SPACE_PRIVATE)
        return MEMBERS * tree_items(tree);
    return variable->aggregate == AS_ARRAY ? tree_items(tree) : 1;
}

static Scalar require(Machine *machine, Scalar value)
{
    machine->invalid |= !value.type;
    return value.type ? value : (Scalar){&type_int, 0};
}

/* ---- Memory ---- */

static size_t own_sub_group(const Machine *machine)
{
    return machine->tree->width ? machine->item / machine->tree->width : 0;
}

/* Whether no barrier lies between an access by another item of this group, and now. */
static bool is_concurrent(const Machine *machine, const Trace *trace, Space space)
{
    size_t sub_group = own_sub_group(machine);

    if (!trace->item || trace->item == (int)machine->item + 1 ||
        trace->epoch != machine->epochs[space])
        return false;
    return space != SPACE_LOCAL || trace->sub_group != (int)sub_group + 1 ||
           trace->sub_epoch == machine->sub_epochs[sub_group];
}

static void watch(Machine *machine, Cell *cell, Space space, Access access)
{
    int item = (int)machine->item + 1;
    int group = (int)machine->group + 1;
    int sub_group = (int)own_sub_group(machine) + 1;

    for (Access other = 0; other < ACCESS_COUNT; other++) {
        const Trace *trace = &cell->traces[other];
        if (other != access || access == WRITES)
            machine->invalid |=
                is_concurrent(machine, trace, space) || (trace->group && trace->group != group);
    }
    Trace *own = &cell->traces[access];
    bool shared = is_concurrent(machine, own, space);
    *own = (Trace){
        .item = shared ? SEVERAL : item,
        .epoch = machine->epochs[space],
        .group = own->group && own->group != group ? SEVERAL : group,
        .sub_group = shared && own->sub_group != sub_group ? SEVERAL : sub_group,
        .sub_epoch = machine->sub_epochs[sub_group - 1],
    };
}

static Scalar evaluate(Machine *machine, const Term *term);

static Cell *locate(Machine *machine, const Term *place, Access access)
{
    const Variable *variable = place->variable;
    bool is_private = variable->space == SPACE_PRIVATE;
    uint64_t *count = &machine->result->counts[variable->index];
    uint64_t at = (uint64_t)place->number;

    if (place->parts[0])
        at = scalar_convert(evaluate(machine, place->parts[0]), &type_ulong).bits;
    if (at >= (is_private ? MEMBERS : cell_count(machine->tree, variable))) {
        machine->invalid = true;
        at = 0;
    }
    *count = MAX(*count, at + 1);

    Cell *cell = &machine->cells[variable->index][is_private ? MEMBERS * machine->item + at : at];
    if (variable->space < SPACE_PRIVATE)
        watch(machine, cell, variable->space, access);
    return cell;
}

static Scalar load(Machine *machine, const Cell *cell, const Type *type)
{
    machine->invalid |= !cell->defined;
    return (Scalar){type, cell->bits};
}

static void update(Machine *machine, Cell *cell, const Type *type, Operator op, Scalar value)
{
    Scalar old = op == ASSIGN ? value : load(machine, cell, type);
    value = scalar_operate(op, type, (Scalar[]){old, value, value});
    cell->bits = require(machine, scalar_convert(value, type)).bits;
    cell->defined = true;
}

/* ---- Expressions ---- */

static uint64_t id_value(const Machine *machine, Id id)
{
    const size_t *local = machine->tree->local;
    size_t first = own_sub_group(machine) * machine->tree->width;
    const uint64_t values[] = {
        [ID_ITEM] = machine->item,
        [ID_SIZE] = machine->items,
        [ID_GROUP] = machine->group,
        [ID_GLOBAL] = machine->group * machine->items + machine->item,
        [ID_LITERAL_SIZE] = machine->items,
        [ID_X] = machine->item % local[0],
        [ID_Y] = machine->item / local[0] % local[1],
        [ID_Z] = machine->item / local[0] / local[1],
        [ID_LANE] = machine->item - first,
        [ID_SUB_GROUP] = own_sub_group(machine),
        [ID_LANES] = MIN(machine->tree->width, machine->items - first),
    };
    return values[id];
}

static bool holds(Machine *machine, const Term *condition)
{
    return scalar_is_true(evaluate(machine, condition));
}

static Scalar operate(Machine *machine, const Term *term)
{
    Term *const *parts = term->parts;
    Scalar operands[3];

    if (term->op == BOTH)
        return (Scalar){&type_int, holds(machine, parts[0]) && holds(machine, parts[1])};
    if (term->op == EITHER)
        return (Scalar){&type_int, holds(machine, parts[0]) || holds(machine, parts[1])};
    for (size_t i = 0; i < 3; i++)
        operands[i] = parts[i] ? evaluate(machine, parts[i]) : operands[0];
    return scalar_operate(term->op, term->type, operands);
}

static Scalar compute(Machine *machine, const Term *term)
{
    Term *const *parts = term->parts;
    const Scalar zero = {&type_int, 0};

    switch (term->kind) {
    case TERM_NUMBER:
        return (Scalar){&type_int, type_from_int(&type_int, term->number)};
    case TERM_ID:
        return (Scalar){term_type(machine->tree, term), id_value(machine, (Id)term->number)};
    case TERM_PLACE:
        return load(machine, locate(machine, term, READS), place_type(term));
    case TERM_NEGATION:
        return scalar_operate(SUBTRACT, NULL, (Scalar[]){zero, evaluate(machine, parts[0]), zero});
    case TERM_CAST:
        return scalar_convert(evaluate(machine, parts[0]), term->type);
    case TERM_CHOICE:
        return scalar_convert(evaluate(machine, parts[holds(machine, parts[0]) ? 1 : 2]),
                              term_type(machine->tree, term));
    default:
        return operate(machine, term);
    }
}

static Scalar evaluate(Machine *machine, const Term *term)
{
    machine->invalid |= ++machine->result->operations > MOST_OPERATIONS;
    return require(machine, compute(machine, term));
}

/* ---- Statements ---- */

/* Sets `machine->item` to each item that is running, in turn. */
#define EACH_RUNNING(machine, states)                                                              \
    for ((machine)->item = 0; (machine)->item < (machine)->items; (machine)->item++)               \
        if ((states)[(machine)->item] == RUNNING)

static size_t count_running(const Machine *machine, const State *states)
{
    size_t count = 0;
    for (size_t item = 0; item < machine->items; item++)
        count += states[item] == RUNNING;
    return machine->invalid ? 0 : count;
}

/* Copies the states for an inner statement, in which only those that are running take part. */
static void enter(const Machine *machine, const State *states, State *inner)
{
    for (size_t item = 0; item < machine->items; item++)
        inner[item] = states[item] == RUNNING ? RUNNING : MASKED;
}

/* Takes over the jumps that reach at least as far as `least`. */
static void leave(const Machine *machine, State *states, const State *inner, State least)
{
    for (size_t item = 0; item < machine->items; item++)
        states[item] = inner[item] >= least ? inner[item] : states[item];
}

static Cell *own_cells(const Machine *machine, const Variable *variable)
{
    return &machine->cells[variable->index][MEMBERS * machine->item];
}

static void run_simple(Machine *machine, const Term *term)
{
    const Term *place = term->parts[0];
    Scalar value = evaluate(machine, term->parts[term->kind != TERM_SWIZZLE]);

    if (term->kind == TERM_ASSIGNMENT) {
        update(machine, locate(machine, place, WRITES), place_type(place), term->op, value);
    } else if (term->kind == TERM_ATOMIC) {
        /* Updates by one operator commute. They wrap, in signed types too. */
        Cell *cell = locate(machine, place, UPDATES);
        const Type *type = term->op >= MINIMUM ? place_type(place) : &type_uint;
        machine->invalid |= cell->update && cell->update != term->op;
        cell->update = term->op;
        update(machine, cell, type, term->op, require(machine, scalar_convert(value, type)));
    } else {
        const Type *type = term->variable->types[0];
        Cell *lanes = own_cells(machine, term->variable);
        Cell old[MEMBERS];
        memcpy(old, lanes, sizeof old);
        for (size_t lane = 0; lane < MEMBERS; lane++) {
            lanes[lane] = old[term->number >> 2 * lane & 3];
            update(machine, &lanes[lane], type, term->op,
                   require(machine, scalar_convert(value, type)));
        }
    }
}

static void run_collective(Machine *machine, const Term *term, const State *states)
{
    const Term *place = term->parts[0];
    Scalar values[MOST_ITEMS] = {0};
    uint64_t sources[MOST_ITEMS] = {0};

    EACH_RUNNING (machine, states) {
        Scalar value = evaluate(machine, term->parts[1]);
        values[machine->item] = require(machine, scalar_convert(value, collective_type(term)));
        if (term->parts[2])
            sources[machine->item] =
                scalar_convert(evaluate(machine, term->parts[2]), &type_uint).bits;
    }
    EACH_RUNNING (machine, states) {
        size_t lane = id_value(machine, ID_LANE);
        size_t first = machine->item - lane;
        const SubGroup sub_group = {values + first, sources + first, id_value(machine, ID_LANES)};
        Scalar result = require(machine, collective_result(term, &sub_group, lane));
        update(machine, locate(machine, place, WRITES), place_type(place), ASSIGN, result);
    }
}

static void run_sub_group_barrier(Machine *machine, const State *states)
{
    EACH_RUNNING (machine, states) {
        size_t lane = id_value(machine, ID_LANE);
        size_t first = machine->item - lane;
        size_t next = first + (lane + 1) % id_value(machine, ID_LANES);
        machine->invalid |= states[next] != RUNNING;
        machine->sub_epochs[own_sub_group(machine)] += lane == 0;
    }
}

static void run_list(Machine *machine, const Term *first, State *states);

static void run_if(Machine *machine, const Term *term, State *states)
{
    State arms[2][MOST_ITEMS];

    enter(machine, states, arms[0]);
    enter(machine, states, arms[1]);
    EACH_RUNNING (machine, states)
        arms[holds(machine, term->parts[0])][machine->item] = MASKED;
    for (size_t arm = 0; arm < 2; arm++) {
        run_list(machine, term->parts[1 + arm], arms[arm]);
        leave(machine, states, arms[arm], BROKE);
    }
}

static void run_loop(Machine *machine, const Term *term, State *states)
{
    const Variable *counter = term->variable;
    State inner[MOST_ITEMS];

    enter(machine, states, inner);
    for (bool first = true; count_running(machine, inner); first = false) {
        EACH_RUNNING (machine, inner) {
            update(machine, own_cells(machine, counter), counter->types[0], ASSIGN,
                   evaluate(machine, term->parts[first ? 0 : 2]));
            if (!(first && term->number) && !holds(machine, term->parts[1]))
                inner[machine->item] = BROKE;
        }
        run_list(machine, term->parts[3], inner);
        for (size_t item = 0; item < machine->items; item++)
            inner[item] = inner[item] == CONTINUED ? RUNNING : inner[item];
    }
    leave(machine, states, inner, RETURNED);
}

static void run_switch(Machine *machine, const Term *term, State *states)
{
    State inner[MOST_ITEMS];
    uint64_t chosen[MOST_ITEMS];

    for (size_t item = 0; item < machine->items; item++)
        inner[item] = MASKED;
    EACH_RUNNING (machine, states)
        chosen[machine->item] = evaluate(machine, term->parts[0]).bits;
    for (const Term *arm = term->parts[1]; arm; arm = arm->next) {
        EACH_RUNNING (machine, states) {
            if (chosen[machine->item] == (uint64_t)arm->number)
                inner[machine->item] = RUNNING;
        }
        run_list(machine, arm->parts[0], inner);
    }
    leave(machine, states, inner, CONTINUED);
}

static void run_statement(Machine *machine, const Term *term, State *states)
{
    State inner[MOST_ITEMS];

    switch (term->kind) {
    case TERM_COLLECTIVE:
        run_collective(machine, term, states);
        break;
    case TERM_SUB_GROUP_BARRIER:
        run_sub_group_barrier(machine, states);
        break;
    case TERM_BARRIER:
        machine->invalid |= count_running(machine, states) < machine->items;
        machine->epochs[SPACE_LOCAL] += term->number >> SPACE_LOCAL & 1;
        machine->epochs[SPACE_GLOBAL] += term->number >> SPACE_GLOBAL & 1;
        break;
    case TERM_IF:
        run_if(machine, term, states);
        break;
    case TERM_LOOP:
        run_loop(machine, term, states);
        break;
    case TERM_SWITCH:
        run_switch(machine, term, states);
        break;
    case TERM_HELPER:
        enter(machine, states, inner);
        run_list(machine, term->parts[0], inner);
        break;
    default:
        EACH_RUNNING (machine, states) {
            if (term->kind >= TERM_BREAK)
                states[machine->item] = (State)(BROKE + (term->kind - TERM_BREAK));
            else
                run_simple(machine, term);
        }
    }
}

static void run_list(Machine *machine, const Term *first, State *states)
{
    for (; first && count_running(machine, states); first = first->next)
        run_statement(machine, first, states);
}

/* ---- The launch ---- */

/* Small enough for every type, and for sums in a float. */
static uint64_t first_bits(const Tree *tree, const Variable *variable, uint64_t at)
{
    uint64_t drawn = tree->input_seed ? random_at(tree->input_seed, at) : at;
    return variable->is_input ? type_from_int(variable->types[0], (int64_t)(1 + drawn % 99)) : 0;
}

static void reset(Machine *machine, const Variable *variable)
{
    Cell *cells = machine->cells[variable->index];
    for (size_t at = 0; at < cell_count(machine->tree, variable); at++)
        cells[at] = (Cell){first_bits(machine->tree, variable, at),
                           .defined = variable->space != SPACE_LOCAL};
    if (variable->value)
        update(machine, cells, variable->types[0], ASSIGN, evaluate(machine, variable->value));
}

/* Returns whether the kernel changed it. */
static bool keep(const Machine *machine, const Variable *variable)
{
    Interpretation *result = machine->result;
    const Type *type = variable->types[0];
    /* With elements to spare, a store by an item that should have made none is a plain mismatch. */
    uint64_t least =
        variable->is_input || variable->value ? 1 : machine->items * tree_groups(machine->tree);
    uint64_t count = result->counts[variable->index] = MAX(result->counts[variable->index], least);
    void *before = result->before[variable->index] =
        arena_alloc(machine->tree->arena, count, type->size);
    void *after = result->after[variable->index] =
        arena_alloc(machine->tree->arena, count, type->size);

    for (uint64_t at = 0; at < count; at++) {
        uint64_t bits = machine->cells[variable->index][at].bits;
        type_store(type, before, at,
                   variable->value ? bits : first_bits(machine->tree, variable, at));
        type_store(type, after, at, bits);
    }
    return memcmp(before, after, count * type->size) != 0;
}

bool tree_interpret(const Tree *tree, Interpretation *result)
{
    Machine machine = {.tree = tree, .result = result, .items = tree_items(tree)};
    const Uses uses = uses_of_list(tree->body);
    bool changes = false;

    *result = (Interpretation){0};
    for (unsigned i = 0; i < uses.count; i++)
        machine.cells[uses.in_order[i]->index] = g_new(Cell, cell_count(tree, uses.in_order[i]));

    for (; machine.group < tree_groups(tree); machine.group++) {
        State states[MOST_ITEMS] = {RUNNING};
        for (unsigned i = 0; i < uses.count; i++) {
            if (machine.group == 0 || uses.in_order[i]->space != SPACE_GLOBAL)
                reset(&machine, uses.in_order[i]);
        }
        run_list(&machine, tree->body, states);
        machine.epochs[SPACE_GLOBAL]++;
    }

    for (unsigned i = 0; i < uses.count; i++) {
        const Variable *variable = uses.in_order[i];
        if (variable->space == SPACE_GLOBAL || variable->space == SPACE_PARAMETER)
            changes |= keep(&machine, variable);
        g_free(machine.cells[variable->index]);
    }
    return changes && !machine.invalid;
}
