/* Finds where the items of a group could part ways around a barrier. A divergent barrier must never
 * reach the device, which may crash or hang on it, or send all items the way of the first. So the
 * group takes a ballot first, at a point that all its items reach. */
#include "engines/rewriter/rewriter.h"

bool is_collective(const Ast *node)
{
    return node->builtin && node->builtin->scope == CALLED_BY_WORK_GROUP;
}

/* The first barrier that a node may reach, or NULL. */
static const Ast *any_barrier(const Rewriter *rewriter, const Ast *node)
{
    void *known = NULL;
    if (g_hash_table_lookup_extended(rewriter->syncs, node, NULL, &known))
        return known;

    const Function *callee = function_called(rewriter, node);
    const Ast *found = is_collective(node) ? node : NULL;
    g_hash_table_insert(rewriter->syncs, (void *)node, NULL); /* in case of recursion */
    if (callee)
        found = any_barrier(rewriter, ast_body(callee->definition));
    for (size_t i = 0; !found && i < node->count; i++)
        found = any_barrier(rewriter, node->children[i]);
    g_hash_table_insert(rewriter->syncs, (void *)node, (void *)found);
    return found;
}

static bool jumps_out(const Ast *node, const Ast *from)
{
    bool found =
        ast_is(node, AST_JUMPS) && (node == from || ast_jump_target(node)->begin < from->begin ||
                                    ast_is(node, AST_RETURN, AST_GOTO));
    for (size_t i = 0; !found && i < node->count; i++)
        found = jumps_out(node->children[i], from);
    return found;
}

/* A barrier that a node is sure to reach, or NULL. `loops_turn` takes each loop to have a turn. */
static const Ast *find_sure(const Rewriter *rewriter, bool loops_turn, const Ast *node)
{
    const Function *callee = function_called(rewriter, node);
    const Ast *condition = ast_condition(node);
    const Ast *found = NULL;

    if (!any_barrier(rewriter, node) || is_collective(node))
        return any_barrier(rewriter, node);
    if (callee)
        return find_sure(rewriter, loops_turn, ast_body(callee->definition));
    if (ast_is(node, AST_FOR, AST_WHILE) && !loops_turn)
        return NULL;
    if (ast_is(node, AST_LOOPS))
        return find_sure(rewriter, loops_turn, ast_body(node));
    if (ast_is(node, AST_IF) && node->count == 3 &&
        find_sure(rewriter, loops_turn, node->children[2]))
        return find_sure(rewriter, loops_turn, node->children[1]);
    if (condition)
        return find_sure(rewriter, loops_turn, condition);
    for (size_t i = 0; !found && i < node->count; i++) {
        found = find_sure(rewriter, loops_turn, node->children[i]);
        if (jumps_out(node->children[i], node->children[i]))
            break;
    }
    return found;
}

/* Drivers build a ballot best if all items go one way after it, so loops are presumed to turn. */
static const Ast *sure_barrier(const Rewriter *rewriter, const Ast *node)
{
    return find_sure(rewriter, true, node);
}

static const Ast *certain_barrier(const Rewriter *rewriter, const Ast *node)
{
    return find_sure(rewriter, false, node);
}

typedef const Ast *Finder(const Rewriter *, const Ast *);

/* A barrier in what follows a node inside `end`, later turns of the loops between them included. */
static const Ast *barrier_after(const Rewriter *rewriter, const Ast *node, const Ast *end,
                                Finder *find)
{
    const Ast *found = NULL;
    for (; !found && node != end; node = node->parent) {
        const Ast *around = node->parent;
        for (size_t i = 0; !found && ast_is(around, AST_BLOCK) && i < around->count; i++)
            found = around->children[i]->begin > node->begin ? find(rewriter, around->children[i])
                                                             : NULL;
        if (!found && around != end && ast_is(around, AST_LOOPS))
            found = find(rewriter, around);
    }
    return found;
}

static const Ast *barrier_between(const Rewriter *rewriter, const Ast *node, int from, int to)
{
    const Ast *found = node->begin >= from && node->end <= to ? any_barrier(rewriter, node) : NULL;
    for (size_t i = 0; !found && i < node->count; i++)
        found = barrier_between(rewriter, node->children[i], from, to);
    return found;
}

/* A barrier that the items which take a jump miss, or meet once more than the others; or NULL. */
static const Ast *barrier_at_stake(const Rewriter *rewriter, const Ast *jump)
{
    const Ast *target = ast_jump_target(jump);
    if (ast_is(jump, AST_GOTO)) {
        int label = jump->declaration->begin;
        return barrier_between(rewriter, target, MIN(label, jump->begin), MAX(label, jump->begin));
    }
    if (ast_is(jump, AST_BREAK) && ast_is(target, AST_LOOPS))
        return any_barrier(rewriter, target);
    return barrier_after(rewriter, jump, target, any_barrier);
}

static Guard *guard_of(Rewriter *rewriter, const Ast *node, const Ast *barrier)
{
    Guard *guard = g_hash_table_lookup(rewriter->guards, node);
    if (!guard) {
        guard = ARENA_NEW(&rewriter->arena, Guard, 1);
        *guard = (Guard){g_hash_table_size(rewriter->guards), .barrier = barrier};
        g_hash_table_insert(rewriter->guards, (void *)node, guard);
    }
    return guard;
}

/* Whether some items may have gone on to the loop's next turn before `end`, passing no barrier. */
static bool continues_early(const Rewriter *rewriter, const Ast *node, const Ast *loop, int end,
                            bool varying)
{
    bool found = varying && ast_is(node, AST_CONTINUE) && ast_jump_target(node) == loop &&
                 !barrier_at_stake(rewriter, node);
    for (size_t i = 0; !found && i < node->count && node->children[i]->begin < end; i++)
        found = continues_early(rewriter, node->children[i], loop, end,
                                varying || (ast_condition(node) && is_varying(rewriter, node)));
    return found;
}

/* The statement whose rest a break or a continue leaves out. */
static const Ast *scope_left(const Ast *jump)
{
    return ast_is(jump, AST_CONTINUE) ? ast_body(ast_jump_target(jump)) : ast_jump_target(jump);
}

const Ast *deferring_statement(const Rewriter *rewriter, const Ast *jump, const Ast *inner)
{
    const Ast *target = ast_jump_target(jump);
    const Ast *label = jump->declaration;
    const Ast *found = NULL;

    if (!barrier_at_stake(rewriter, jump))
        return NULL;
    for (const Ast *node = inner->parent; node != target; node = node->parent) {
        const Guard *guard = g_hash_table_lookup(rewriter->guards, node);
        if (label && node->begin <= label->begin && label->begin < node->end)
            break;
        if (ast_is(node->parent, AST_LOOPS) && node == ast_body(node->parent) &&
            continues_early(rewriter, node, node->parent, jump->begin, false))
            found = node;
        if (guard &&
            (guard->ballot == BALLOT_SPLIT || (guard->rejoins && node != scope_left(jump))))
            return found ? found : node;
        if (ast_is(node, AST_LOOPS, AST_IF, AST_SWITCH) && is_varying(rewriter, node) &&
            !any_barrier(rewriter, node))
            found = node;
    }
    return found;
}

static void add_split(Function *function, int begin, int end)
{
    g_array_append_vals(function->splits, (const int[]){begin, end}, 2);
}

bool may_be_split(const Function *function, const Ast *node)
{
    const int *ends = (const int *)function->splits->data;
    bool inside = function->called_when_split;
    for (guint i = 0; i < function->splits->len; i += 2)
        inside = inside || (ends[i] <= node->begin && node->begin < ends[i + 1]);
    return inside;
}

static void guard_condition(Rewriter *rewriter, Function *function, const Ast *node)
{
    const Ast *condition = ast_condition(node);
    const Ast *any = NULL;
    const Ast *sure = NULL;
    bool is_certain = false;

    for (size_t i = 0; i < node->count; i++) {
        const Ast *child = node->children[i];
        if (child == condition && !ast_is(node, AST_LOOPS))
            continue;
        any = any ? any : any_barrier(rewriter, child);
        sure = sure ? sure : sure_barrier(rewriter, child);
        is_certain = is_certain || certain_barrier(rewriter, child);
    }
    if (!any)
        return;
    bool splits = ast_is(node, AST_SWITCH) || (!sure && ast_is_statement(node));
    Guard *guard = guard_of(rewriter, node, sure ? sure : any);
    guard->ballot = splits ? BALLOT_SPLIT : BALLOT_AGREE;
    guard->is_presumed |= !is_certain;
    function->takes_ballots = true;
    /* A loop's condition is met again after the group has split. */
    if (splits)
        add_split(function, ast_is(node, AST_LOOPS) ? node->begin + 1 : condition->end, node->end);
}

/* Whether no barrier is sure to come in what a jump leaves out after `node`. */
static bool may_pass(const Rewriter *rewriter, const Function *function, const Ast *jump,
                     const Ast *node)
{
    const Ast *target = ast_jump_target(jump);

    if (ast_is(jump, AST_RETURN))
        return function->is_kernel && !function->is_called &&
               !barrier_after(rewriter, node, ast_body(function->definition), sure_barrier);
    return ast_is(target, AST_LOOPS) && !barrier_after(rewriter, node, target, sure_barrier) &&
           (ast_is(jump, AST_CONTINUE) || !sure_barrier(rewriter, target));
}

static void guard_jump(Rewriter *rewriter, Function *function, const Ast *jump)
{
    const Ast *scope = ast_is(jump, AST_RETURN) ? ast_body(function->definition) : scope_left(jump);

    for (const Ast *node = jump; (node = deferring_statement(rewriter, jump, node));) {
        Guard *guard = guard_of(rewriter, node, barrier_at_stake(rewriter, jump));
        bool splits = may_pass(rewriter, function, jump, node);
        guard->splits_rest = splits && (guard->splits_rest || !guard->defers);
        guard->defers = true;
        guard->is_presumed |=
            ast_is(jump, AST_GOTO) || !barrier_after(rewriter, node, scope, certain_barrier);
        function->takes_ballots = true;
        if (!splits)
            continue;

        int begin = node->end;
        for (const Ast *around = node; around != scope; around = around->parent)
            begin = ast_is(around->parent, AST_LOOPS)
                        ? around->parent->begin + (around->parent == scope)
                        : begin;
        add_split(function, begin, scope->end);
        if (!ast_is(jump, AST_RETURN))
            guard_of(rewriter, scope, guard->barrier)->rejoins = true;
    }
}

static void guard_node(Rewriter *rewriter, Function *function, const Ast *node)
{
    if (ast_condition(node) && is_varying(rewriter, ast_condition(node)) &&
        !ast_condition(node)->type->lanes)
        guard_condition(rewriter, function, node);
    if (ast_is(node, AST_JUMPS))
        guard_jump(rewriter, function, node);
    for (size_t i = 0; i < node->count; i++)
        guard_node(rewriter, function, node->children[i]);
}

static void spread_splits(const Rewriter *rewriter, const Function *function)
{
    for (guint i = 0; i < function->calls->len; i++) {
        Function *callee = function_called(rewriter, function->calls->pdata[i]);
        if (callee && !callee->called_when_split &&
            may_be_split(function, function->calls->pdata[i])) {
            callee->called_when_split = true;
            spread_splits(rewriter, callee);
        }
    }
}

void guards_find(Rewriter *rewriter)
{
    for (guint i = 0; i < rewriter->all_functions->len; i++) {
        Function *function = rewriter->all_functions->pdata[i];
        guard_node(rewriter, function, ast_body(function->definition));
        spread_splits(rewriter, function);
    }
}
