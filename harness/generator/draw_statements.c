/* Draws statements, and puts a barrier wherever two of them would race. */
#include "generator/draw.h"

/* ---- Lists and barriers ---- */

void append(Draw *draw, Term *statement)
{
    *draw->end = statement;
    draw->end = &statement->next;
}

void append_barrier(Draw *draw, unsigned fences)
{
    fences = draw_chance(draw, 15) ? 1U << SPACE_LOCAL | 1U << SPACE_GLOBAL : fences;
    append(draw, term_new(draw->tree, (Term){TERM_BARRIER, .number = fences}));
    for (unsigned i = 0; i < draw->shared_count; i++) {
        if (fences >> draw->shared[i].variable->space & 1)
            draw->shared[i].pending = 0;
    }
}

static bool would_race(unsigned earlier, unsigned touches)
{
    const unsigned writes = WRITES_OWN | WRITES_OTHERS | UPDATES_ATOMICALLY;
    const unsigned all = earlier | touches;
    return earlier && touches && (all & writes) && (all & ~(unsigned)(READS_OWN | WRITES_OWN)) &&
           all != UPDATES_ATOMICALLY;
}

/* Makes way for these touches. False if that takes a barrier, and none can stand here. */
static bool prepare(Draw *draw, Shared *shared, unsigned touches)
{
    if (would_race(shared->pending, touches)) {
        if (draw->context.divergent)
            return false;
        append_barrier(draw, 1U << shared->variable->space);
    }
    shared->pending |= touches;
    shared->inside |= touches;
    return true;
}

Block block_begin(Draw *draw, Term statement, size_t part, bool divergent)
{
    Block block = {term_new(draw->tree, statement), .outer = draw->context};

    memcpy(block.before, draw->shared, sizeof block.before);
    for (unsigned i = 0; i < draw->shared_count; i++)
        draw->shared[i].inside = 0;
    append(draw, block.statement);
    draw->end = &block.statement->parts[part];
    draw->context.depth++;
    draw->context.divergent |= divergent;
    draw->context.splits_sub_groups |= divergent;
    return block;
}

/* What follows may come after any part of the block, or after none. */
static void block_join(Draw *draw, const Block *block)
{
    for (unsigned i = 0; i < draw->shared_count; i++)
        draw->shared[i].pending |= block->before[i].pending;
}

void block_end(Draw *draw, const Block *block)
{
    block_join(draw, block);
    for (unsigned i = 0; i < draw->shared_count; i++)
        draw->shared[i].inside |= block->before[i].inside;
    draw->context = block->outer;
    draw->end = &block->statement->next;
}

static Block if_begin(Draw *draw, Term *condition, bool divergent)
{
    return block_begin(draw, (Term){TERM_IF, .parts = {condition}}, 1, divergent);
}

/* ---- Private and global memory ---- */

static void draw_assignment(Draw *draw)
{
    Term *place = draw_private_place(draw);
    Variable *variable = place->variable;
    Term *value = draw_value(draw, place_type(place));

    if (variable->aggregate == AS_VECTOR && draw_chance(draw, 60)) {
        Operator op = variable->types[0]->kind == TYPE_SIGNED ? BIT_XOR : ADD;
        append(draw,
               term_new(draw->tree, (Term){TERM_SWIZZLE, .op = op, .number = draw_below(draw, 256),
                                           .variable = variable, .parts = {value}}));
    } else {
        append(draw, draw_update(draw, place, value, false));
    }
}

static void draw_output(Draw *draw)
{
    Variable *output = draw->outputs[draw_below(draw, MOST_OUTPUTS)];
    Term *value = draw_integer(draw, 1);
    append(draw, draw_update(draw, element(draw, output, id(draw, ID_GLOBAL)), value, false));
}

static Term *assignment(Draw *draw, Term *place, Term *value)
{
    return term_new(draw->tree, (Term){TERM_ASSIGNMENT, .parts = {place, value}});
}

/* A step of an FFT, on the first three private variables. */
static void draw_butterfly(Draw *draw)
{
    Variable *const *v = draw->privates;
    if (!draw->real) {
        draw_assignment(draw);
        return;
    }
    bool fused = draw_chance(draw, 50);

    append(draw, assignment(draw, element(draw, v[2], NULL), element(draw, v[0], NULL)));
    for (size_t half = 0; half < 2; half++) {
        Term *factor = cast(draw, draw->real, element(draw, draw->input, id(draw, ID_GLOBAL)));
        factor = half ? term_new(draw->tree, (Term){TERM_NEGATION, .parts = {factor}}) : factor;
        Term *value = binary(draw, MULTIPLY, factor, element(draw, v[1], NULL));
        Term *old = element(draw, v[2], NULL);
        if (fused) {
            value->op = FUSED_MULTIPLY_ADD;
            value->type = draw->real;
            value->parts[2] = old;
        }
        value = fused ? value : binary(draw, ADD, value, old);
        append(draw, assignment(draw, element(draw, v[half], NULL), value));
    }
}

/* ---- Shared memory ---- */

Term *shared_place(Draw *draw, const Shared *shared, Term *index)
{
    if (shared->variable->space == SPACE_GLOBAL)
        index =
            binary(draw, ADD, binary(draw, MULTIPLY, id(draw, ID_GROUP), id(draw, ID_SIZE)), index);
    return element(draw, shared->variable, shared->variable->aggregate == AS_ARRAY ? index : NULL);
}

static Shared *draw_shared(Draw *draw)
{
    return &draw->shared[draw_chance(draw, 50) ? 0 : draw_below(draw, draw->shared_count)];
}

/* An index that no two items have. */
static Term *draw_permutation(Draw *draw)
{
    if (draw_chance(draw, 50)) {
        Term *last = binary(draw, SUBTRACT, id(draw, ID_LITERAL_SIZE), number(draw, 1));
        return binary(draw, SUBTRACT, hidden(draw, last), id(draw, ID_ITEM));
    }
    Term *ahead = binary(draw, ADD, id(draw, ID_ITEM), number(draw, 1 + draw_below(draw, 5)));
    return binary(draw, REMAINDER, ahead, draw_size(draw));
}

static Term *draw_any_index(Draw *draw)
{
    unsigned way = draw_below(draw, 4);
    if (way < 2)
        return way ? draw_permutation(draw) : number(draw, 0);
    if (way == 2)
        return binary(draw, DIVIDE, id(draw, ID_ITEM), number(draw, 2));
    Term *value = cast(draw, &type_uint, draw_integer(draw, 0));
    return binary(draw, REMAINDER, value, draw_size(draw));
}

static void store_shared(Draw *draw, Shared *shared, Term *value)
{
    bool is_array = shared->variable->aggregate == AS_ARRAY;
    bool own = is_array && draw_chance(draw, 50);
    if (!prepare(draw, shared, own ? WRITES_OWN : WRITES_OTHERS))
        return;

    Term *place = shared_place(draw, shared, own ? id(draw, ID_ITEM) : draw_permutation(draw));
    Term *store = draw_update(draw, place, value, false);
    if (!is_array) {
        Term *first = binary(draw, EQUAL, id(draw, ID_ITEM), number(draw, 0));
        store = term_new(draw->tree, (Term){TERM_IF, .parts = {first, store}});
    }
    append(draw, store);
}

static void load_shared(Draw *draw, Shared *shared, Term *place)
{
    bool own = shared->variable->aggregate == AS_ARRAY && draw_chance(draw, 30);
    if (!prepare(draw, shared, own ? READS_OWN : READS_OTHERS))
        return;
    Term *value = shared_place(draw, shared, own ? id(draw, ID_ITEM) : draw_any_index(draw));
    append(draw, draw_update(draw, place, value, false));
}

static void draw_store(Draw *draw)
{
    Shared *shared = draw_shared(draw);
    store_shared(draw, shared, draw_value(draw, shared->variable->types[0]));
}

static void draw_load(Draw *draw)
{
    Shared *shared = draw_shared(draw);
    load_shared(draw, shared, draw_private_place(draw));
}

/* A value is loaded, lives across a barrier while its source changes, and is used. */
static void draw_exchange(Draw *draw)
{
    Shared *shared = &draw->shared[0];
    if (draw->context.divergent || !prepare(draw, shared, READS_OTHERS))
        return;
    Variable *held = add_variable(draw, SPACE_PRIVATE, AS_SCALAR, shared->variable->types[0]);
    Term *index = draw_chance(draw, 50) ? id(draw, ID_ITEM) : draw_any_index(draw);

    append(draw, assignment(draw, element(draw, held, NULL), shared_place(draw, shared, index)));
    store_shared(draw, shared, element(draw, held, NULL));
    load_shared(draw, shared, draw_private_place(draw));
}

static void draw_atomic(Draw *draw)
{
    Shared *shared = draw_shared(draw);
    const Type *type = shared->variable->types[0];
    Term atomic = {TERM_ATOMIC, .op = shared->atomic};

    if (type->size == 4 && !is_real(type) && prepare(draw, shared, UPDATES_ATOMICALLY)) {
        atomic.parts[0] = shared_place(draw, shared, draw_any_index(draw));
    } else {
        Term *bin = binary(draw, BIT_AND, draw_integer(draw, 0), number(draw, 3));
        atomic.parts[0] = element(draw, draw->totals, bin);
        atomic.op = draw->totals_atomic;
    }
    atomic.parts[1] = draw_integer(draw, 1);
    append(draw, term_new(draw->tree, atomic));
}

static void draw_barrier(Draw *draw)
{
    if (!draw->context.divergent)
        append_barrier(draw, 1U << (draw_chance(draw, 80) ? SPACE_LOCAL : SPACE_GLOBAL));
}

/* ---- Loops ---- */

Block loop_begin(Draw *draw, Term *first, Term *end, Operator op, Term *step, bool divergent)
{
    const Type *type = draw_chance(draw, 50) ? &type_int : &type_uint;
    Variable *counter = add_variable(draw, SPACE_PRIVATE, AS_SCALAR, type);
    Term *condition = binary(draw, LESS, element(draw, counter, NULL), end);
    Term *next = binary(draw, op, element(draw, counter, NULL), step);
    Block block =
        block_begin(draw, (Term){TERM_LOOP, .variable = counter, .parts = {first, condition, next}},
                    3, divergent);
    Context *context = &draw->context;

    counter->is_counter = context->in_loop = true;
    context->counters[context->counter_count++] = counter;
    context->uniform_counters += !context->divergent;
    return block;
}

/* One turn must not race with the next, so a barrier ends the body or starts it. */
void loop_end(Draw *draw, const Block *block)
{
    Term **body = &block->statement->parts[3];
    unsigned fences = 0;

    for (unsigned i = 0; i < draw->shared_count; i++) {
        const Shared *shared = &draw->shared[i];
        if (would_race(shared->pending, shared->inside))
            fences |= 1U << shared->variable->space;
    }
    if (fences && !draw->context.divergent && draw_chance(draw, 30))
        *body = term_new(draw->tree, (Term){TERM_BARRIER, .number = fences, .next = *body});
    else if (fences && !draw->context.divergent)
        append_barrier(draw, fences);
    block_end(draw, block);
}

static void draw_uniform_loop(Draw *draw)
{
    Term *turns = number(draw, DRAW_ONE_OF(draw, int, 0, 1, 2, 2, 3, 3, 4));
    turns = draw_chance(draw, 70) ? hidden(draw, turns) : turns;
    Block block = loop_begin(draw, number(draw, 0), turns, ADD, number(draw, 1), false);

    block.statement->number = draw_chance(draw, 20);
    draw_statements(draw, 3);
    loop_end(draw, &block);
}

static void draw_item_loop(Draw *draw)
{
    Block block;

    if (draw_chance(draw, 50)) {
        Term *end = binary(draw, MULTIPLY, id(draw, ID_LITERAL_SIZE),
                           number(draw, 1 + draw_below(draw, 4)));
        end = hidden(draw, binary(draw, SUBTRACT, end, number(draw, draw_below(draw, 2))));
        block = loop_begin(draw, id(draw, ID_ITEM), end, ADD, draw_size(draw), true);
        Term *value = element(draw, draw->input, element(draw, block.statement->variable, NULL));
        append(draw, draw_update(draw, draw_private_place(draw), value, true));
    } else {
        Term *end = binary(draw, BIT_AND, draw_integer(draw, 0), number(draw, 3));
        block = loop_begin(draw, number(draw, 0), end, ADD, number(draw, 1), true);
        draw_assignment(draw);
    }
    if (draw_chance(draw, 50))
        draw_statements(draw, 2);
    loop_end(draw, &block);
}

static Term *tree_step(Draw *draw, const Block *loop, Operator op)
{
    return binary(draw, op, id(draw, ID_ITEM), element(draw, loop->statement->variable, NULL));
}

/* A reduction or a scan of the first shared array. */
static void draw_tree(Draw *draw)
{
    Shared *shared = &draw->shared[0];
    if (draw->context.divergent || !prepare(draw, shared, READS_OTHERS | WRITES_OWN))
        return;
    Term *own = shared_place(draw, shared, id(draw, ID_ITEM));
    Block loop =
        loop_begin(draw, number(draw, 1), draw_size(draw), MULTIPLY, number(draw, 2), false);
    Term *gap = element(draw, loop.statement->variable, NULL);
    Term *condition = NULL;
    Term *value = NULL;

    if (draw_chance(draw, 60)) {
        Term *span = binary(draw, MULTIPLY, number(draw, 2), gap);
        Term *leads =
            binary(draw, EQUAL, binary(draw, REMAINDER, id(draw, ID_ITEM), span), number(draw, 0));
        Term *inside = binary(draw, LESS, tree_step(draw, &loop, ADD), draw_size(draw));
        condition = binary(draw, BOTH, inside, leads);
        value = shared_place(draw, shared, tree_step(draw, &loop, ADD));
    } else {
        Variable *held = add_variable(draw, SPACE_PRIVATE, AS_SCALAR, place_type(own));
        Block guard = if_begin(draw, tree_step(draw, &loop, AT_LEAST), true);
        append(draw, assignment(draw, element(draw, held, NULL),
                                shared_place(draw, shared, tree_step(draw, &loop, SUBTRACT))));
        block_end(draw, &guard);
        append_barrier(draw, 1U << SPACE_LOCAL);
        condition = tree_step(draw, &loop, AT_LEAST);
        value = element(draw, held, NULL);
    }
    Block guard = if_begin(draw, condition, true);
    append(draw, draw_update(draw, own, value, true));
    block_end(draw, &guard);
    append_barrier(draw, 1U << SPACE_LOCAL);
    block_end(draw, &loop);
    load_shared(draw, shared, draw_private_place(draw));
}

/* ---- Branches ---- */

static void draw_branch(Draw *draw, Term *condition, bool divergent)
{
    Block block = if_begin(draw, condition, divergent);

    draw_statements(draw, 3);
    if (draw_chance(draw, 30)) {
        block_join(draw, &block);
        draw->end = &block.statement->parts[2];
        draw_statements(draw, 2);
        for (unsigned i = 0; i < draw->shared_count; i++)
            draw->shared[i].pending |= draw->shared[i].inside;
    }
    block_end(draw, &block);
}

static void draw_uniform_branch(Draw *draw)
{
    draw_branch(draw, draw_uniform_condition(draw), false);
}

static void draw_item_branch(Draw *draw)
{
    draw_branch(draw, draw_item_condition(draw), true);
}

static void draw_switch(Draw *draw)
{
    const Context *context = &draw->context;
    bool divergent = draw_chance(draw, 30);
    Term *selector = divergent                   ? draw_integer(draw, 0)
                     : context->uniform_counters ? element(draw, context->counters[0], NULL)
                                                 : hidden(draw, number(draw, draw_below(draw, 3)));
    selector = binary(draw, BIT_AND, selector, number(draw, 3));
    Block block = block_begin(draw, (Term){TERM_SWITCH, .parts = {selector}}, 1, divergent);

    for (int label = 0; label < 3; label++) {
        Block arm = block_begin(draw, (Term){TERM_CASE, .number = label}, 0, false);
        draw->context.depth--;
        draw_statements(draw, 2);
        if (draw_chance(draw, 75))
            append(draw, term_new(draw->tree, (Term){.kind = TERM_BREAK}));
        block_end(draw, &arm);
    }
    block_end(draw, &block);
}

static void draw_helper(Draw *draw)
{
    Block block = block_begin(draw, (Term){.kind = TERM_HELPER}, 0, false);
    draw->context.in_loop = false;
    draw_statements(draw, 4);
    block_end(draw, &block);
}

/* A return or a barrier that no item reaches, or a jump in a loop that some may take. */
static void draw_exit(Draw *draw)
{
    TermKind kind =
        DRAW_ONE_OF(draw, TermKind, TERM_RETURN, TERM_RETURN, TERM_RETURN, TERM_BARRIER);
    Term *condition = NULL;

    if (draw->context.in_loop && draw_chance(draw, 60))
        kind = DRAW_ONE_OF(draw, TermKind, TERM_BREAK, TERM_BREAK, TERM_CONTINUE);
    if (kind != TERM_RETURN && kind != TERM_BARRIER && draw_chance(draw, 50))
        condition = draw->context.uniform_counters < draw->context.counter_count
                        ? draw_item_condition(draw)
                        : draw_uniform_condition(draw);
    else
        condition = draw_bounds_check(draw, false);

    Term *jump = term_new(draw->tree, (Term){kind, .number = kind == TERM_BARRIER});
    append(draw, term_new(draw->tree, (Term){TERM_IF, .parts = {condition, jump}}));
}

/* Some items work, after a bounds check of their own, and then all meet. */
static void draw_guarded_work(Draw *draw)
{
    draw_barrier(draw);
    Block block = if_begin(draw, draw_item_condition(draw), true);
    draw_exit(draw);
    draw_statements(draw, 2);
    block_end(draw, &block);
    draw_barrier(draw);
}

/* ---- The choice ---- */

static const struct {
    void (*draw)(Draw *draw);
    unsigned weight;
    bool nests;
} sorts[STATEMENT_SORTS] = {
    {draw_assignment, 4, false},
    {draw_output, 2, false},
    {draw_butterfly, 2, false},
    {draw_store, 3, false},
    {draw_load, 4, false},
    {draw_exchange, 2, false},
    {draw_atomic, 2, false},
    {draw_barrier, 3, false},
    {draw_exit, 2, false},
    {draw_uniform_loop, 4, true},
    {draw_item_loop, 3, true},
    {draw_tree, 2, true},
    {draw_uniform_branch, 4, true},
    {draw_item_branch, 4, true},
    {draw_switch, 1, true},
    {draw_helper, 2, true},
    {draw_guarded_work, 2, true},
    {draw_collective, 10, false},
    {draw_partial_shuffle, 2, false},
    {draw_lane_exchange, 3, false},
    {draw_sub_group_branch, 5, true},
    {draw_sub_group_loop, 2, true},
};

/* Each program does without some sorts of statement, so that the others meet more often. */
void draw_weights(Draw *draw)
{
    size_t count = draw->tree->width ? STATEMENT_SORTS : PLAIN_SORTS;

    for (size_t i = 0; i < count; i++)
        draw->weights[i] = i == 0 || draw_chance(draw, 65) ? sorts[i].weight : 0;
}

static unsigned weight_of(const Draw *draw, size_t sort)
{
    bool has_room = draw->context.depth < MOST_DEPTH - 1 && draw->statements_left > 0;
    return sorts[sort].nests && !has_room ? 0 : draw->weights[sort];
}

void draw_statements(Draw *draw, unsigned most)
{
    for (unsigned count = 1 + draw_below(draw, most); count > 0; count--) {
        Term **start = draw->end;
        unsigned total = 0;
        size_t sort = 0;

        for (size_t i = 0; i < STATEMENT_SORTS; i++)
            total += weight_of(draw, i);
        for (unsigned at = draw_below(draw, total); at >= weight_of(draw, sort); sort++)
            at -= weight_of(draw, sort);
        draw->statements_left--;
        sorts[sort].draw(draw);
        if (!*start)
            draw_assignment(draw);
    }
}
