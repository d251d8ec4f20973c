/* Rewrites declarations, and the statements that guards.c has chosen. */
#include "engines/rewriter/rewriter.h"

#include <stdlib.h>

/* ---- Declarations ---- */

static void walk_variable(Rewriter *rewriter, const Ast *node)
{
    const Variable *variable = variable_declared(rewriter, node);
    const Ast *value = node->initializer;

    /* Anything else is worked out when the program is built. */
    if (!value || node->type->space != SPACE_PRIVATE || node->storage != STORAGE_NONE)
        return;
    if (!variable->is_followed) {
        walk(rewriter, value);
    } else if (find_origin(rewriter, value).kind != ORIGIN_NOWHERE) {
        emit_before(rewriter, value, "CLV_KEEP(clv_from%u, %s, (", variable->number,
                    origin_of_pointer(rewriter, value));
        walk_pointer(rewriter, value);
        emit_after(rewriter, value, "))");
    }
}

static void walk_declarations(Rewriter *rewriter, const Ast *statement)
{
    walk_children(rewriter, statement);
    copy_to(rewriter, statement->end);

    for (size_t i = 0; ast_is(statement->parent, AST_BLOCK) && i < statement->count; i++) {
        const Ast *node = statement->children[i];
        const Variable *variable =
            ast_is(node, AST_VARIABLE) ? variable_declared(rewriter, node) : NULL;
        bool is_local = variable && node->type->space == SPACE_LOCAL;
        if (is_local && !rewriter->as_kernel)
            add_obstacle(rewriter, node, "a local variable in a kernel that another one calls");
        if (is_local)
            emit(rewriter, " clv_list(clv_item, %d, %s);", variable->slot,
                 origin_of_variable(rewriter, variable));
        if (!variable || !variable->is_flagged)
            continue;
        if (has_single_flag(variable))
            emit(rewriter, " clv_written%u = 0;", variable->number);
        else
            emit(rewriter, " uchar clv_written%u[sizeof %s] = {0};", variable->number, node->name);
    }
}

/* ---- Jumps ---- */

/* Numbers the ways out of a statement from 1. */
static guint add_way_out(Guard *guard, const Ast *jump)
{
    if (!guard->jumps)
        guard->jumps = g_ptr_array_new();
    for (guint i = 0; i < guard->jumps->len; i++) {
        const Ast *known = guard->jumps->pdata[i];
        if (known->kind == jump->kind && known->declaration == jump->declaration)
            return i + 1;
    }
    g_ptr_array_add(guard->jumps, (void *)jump);
    return guard->jumps->len;
}

/* The guard of the loop's body, if a `continue` must go through its end; else NULL. */
static const Guard *end_of_turn(const Rewriter *rewriter, const Ast *jump)
{
    const Ast *loop = ast_is(jump, AST_CONTINUE) ? ast_jump_target(jump) : NULL;
    const Guard *turn = loop ? g_hash_table_lookup(rewriter->guards, ast_body(loop)) : NULL;
    return turn && (turn->defers || turn->rejoins) && turn->ballot == BALLOT_NONE ? turn : NULL;
}

/* Writes a jump as it must be just outside `inner`. A function's result is in clv_result. */
static void emit_jump(Rewriter *rewriter, const Ast *jump, const Ast *inner)
{
    const Ast *deferring = deferring_statement(rewriter, jump, inner);
    g_autofree char *text = tree_text(rewriter->tree, jump);

    if (deferring) {
        Guard *guard = g_hash_table_lookup(rewriter->guards, deferring);
        emit(rewriter, "{ clv_way%u = %u; goto clv_after%u; }", guard->number,
             add_way_out(guard, jump), guard->number);
    } else if (end_of_turn(rewriter, jump) && inner->parent != ast_jump_target(jump)) {
        emit(rewriter, "goto clv_after%u;", end_of_turn(rewriter, jump)->number);
    } else if (ast_is(jump, AST_RETURN)) {
        emit(rewriter, "{ %sreturn%s; }", rewriter->as_kernel ? "clv_end(clv_item); " : "",
             rewriter->function->definition->type->element->kind == CTYPE_VOID ? ""
                                                                               : " clv_result");
    } else {
        emit(rewriter, "%s;", text);
    }
}

static void walk_jump(Rewriter *rewriter, const Ast *jump)
{
    if (!deferring_statement(rewriter, jump, jump) && !end_of_turn(rewriter, jump) &&
        !(rewriter->as_kernel && ast_is(jump, AST_RETURN))) {
        walk_children(rewriter, jump);
        return;
    }
    emit_before(rewriter, jump, "{ ");
    if (jump->count) {
        skip_to(rewriter, jump->children[0]->begin);
        emit(rewriter, "%s(", jump->children[0]->type->kind == CTYPE_VOID ? "" : "clv_result = ");
        walk(rewriter, jump->children[0]);
        emit_after(rewriter, jump->children[0], "); ");
    }
    skip_to(rewriter, tree_statement_end(rewriter->tree, jump));
    emit_jump(rewriter, jump, jump);
    emit(rewriter, " }");
}

/* ---- Guards ---- */

/* Writes a ballot's call up to its last argument. `place` is where it is taken. */
static void emit_ballot(Rewriter *rewriter, const Guard *guard, bool splits, const Ast *choice,
                        const Ast *place)
{
    unsigned site = add_site(rewriter, guard->barrier, NULL);
    Site *added = &g_array_index(rewriter->result->sites, Site, site);

    added->guard_at = choice->begin;
    added->is_presumed = !splits && guard->is_presumed;
    emit(rewriter, "clv_%s%s(clv_item, %u, ", splits ? "split" : "agree",
         may_be_split(rewriter->function, place) ? "_unless_split" : "", site);
}

static void walk_condition(Rewriter *rewriter, const Ast *condition, const Guard *guard)
{
    bool is_value = ast_is(condition->parent, AST_SWITCH);
    emit_before(rewriter, condition, "(%s)(int)", is_value ? condition->type->spelling : "int");
    emit_ballot(rewriter, guard, guard->ballot == BALLOT_SPLIT, condition, condition);
    emit(rewriter, "%s(", is_value ? "" : "!!");
    walk_expression(rewriter, condition);
    emit_after(rewriter, condition, "))");
}

static void walk_guarded(Rewriter *rewriter, const Ast *node, Guard *guard)
{
    unsigned number = guard->number;

    emit_before(rewriter, node, "{ uint clv_way%u = 0, clv_split%u = clv_item->split; ", number,
                number);
    walk_children(rewriter, node);
    copy_to(rewriter, tree_statement_end(rewriter->tree, node));
    emit(rewriter, " clv_after%u:;", number);
    if (guard->ballot == BALLOT_SPLIT || guard->rejoins)
        emit(rewriter, " clv_item->split = clv_split%u;", number);

    if (guard->jumps) {
        const Ast *choice = ast_condition(node) ? ast_condition(node) : guard->jumps->pdata[0];
        emit(rewriter, " clv_way%u = ", number);
        emit_ballot(rewriter, guard, guard->splits_rest, choice, node);
        emit(rewriter, "clv_way%u);", number);
    }
    for (guint i = 0; guard->jumps && i < guard->jumps->len; i++) {
        emit(rewriter, " if (clv_way%u == %u) ", number, i + 1);
        emit_jump(rewriter, guard->jumps->pdata[i], node);
    }
    g_clear_pointer(&guard->jumps, g_ptr_array_unref);
    emit(rewriter, " }");
}

/* ---- Any node ---- */

static int by_place(const void *left, const void *right)
{
    return (*(const Ast *const *)left)->begin - (*(const Ast *const *)right)->begin;
}

void walk_children(Rewriter *rewriter, const Ast *node)
{
    /* An initialiser's parts come in the order of the members that they are for. */
    g_autofree const Ast **children = g_memdup2(node->children, node->count * sizeof(Ast *));
    if (ast_is(node, AST_INITIALIZERS) && node->count)
        qsort(children, node->count, sizeof(Ast *), by_place);
    for (size_t i = 0; i < node->count; i++)
        walk(rewriter, children[i]);
}

static void walk_unguarded(Rewriter *rewriter, const Ast *node)
{
    switch (node->kind) {
    case AST_BREAK:
    case AST_CONTINUE:
    case AST_GOTO:
    case AST_RETURN:
        walk_jump(rewriter, node);
        break;
    case AST_DECLARATIONS:
        walk_declarations(rewriter, node);
        break;
    case AST_VARIABLE:
        walk_variable(rewriter, node);
        break;
    case AST_ASSEMBLY:
        walk_assembly(rewriter, node);
        break;
    case AST_ATTRIBUTED:
        /* A hint to unroll must stand right before its loop, and would only slow the build. */
        if (ast_is(node->children[node->count - 1], AST_LOOPS)) {
            copy_to(rewriter, node->begin);
            skip_to(rewriter, node->children[node->count - 1]->begin);
        }
        walk_children(rewriter, node);
        break;
    case AST_REPEATED:
        break;
    default:
        if (ast_is_statement(node))
            walk_children(rewriter, node);
        else if (ast_is_expression(node))
            walk_expression(rewriter, node);
    }
}

void walk(Rewriter *rewriter, const Ast *node)
{
    Guard *guard = g_hash_table_lookup(rewriter->guards, node);
    const Guard *outer = g_hash_table_lookup(rewriter->guards, node->parent);

    if (outer && outer->ballot && node == ast_condition(node->parent))
        walk_condition(rewriter, node, outer);
    else if (guard && (guard->defers || guard->rejoins || guard->ballot == BALLOT_SPLIT))
        walk_guarded(rewriter, node, guard);
    else
        walk_unguarded(rewriter, node);
}
