/* Finds the values that may differ between the items of a group. It errs towards that, which costs
 * only a ballot. A variable or a parameter is varying everywhere if it is so anywhere. */
#include "engines/rewriter/rewriter.h"

typedef struct {
    Rewriter *rewriter;
    Function *function;
    bool changed;
} Scan;

bool is_varying(const Rewriter *rewriter, const Ast *node)
{
    return g_hash_table_contains(rewriter->varying, node);
}

static void raise_flag(Scan *scan, bool *flag, bool holds)
{
    scan->changed |= holds && !*flag;
    *flag |= holds;
}

static void mark(Scan *scan, const Ast *node)
{
    scan->changed |= g_hash_table_add(scan->rewriter->varying, (void *)node);
}

/* `control` is the innermost statement in which items may have gone different ways. */
static void assign(Scan *scan, const Ast *lvalue, bool varying, const Ast *control)
{
    Variable *variable = variable_named(scan->rewriter, ast_lvalue_root(lvalue));
    if (variable)
        raise_flag(scan, &variable->is_varying,
                   varying || (control && variable->declaration->begin < control->begin) ||
                       scan->function->has_goto);
}

static bool call_varies(Scan *scan, const Ast *call, bool arguments_vary)
{
    Function *callee = function_called(scan->rewriter, call);

    for (size_t i = 1; callee && i < call->count && i <= callee->variables->len; i++)
        raise_flag(scan, &((Variable *)callee->variables->pdata[i - 1])->is_varying,
                   is_varying(scan->rewriter, call->children[i]));
    if (callee)
        return callee->returns_varying;
    if (call->builtin->uniformity == UNIFORM_IF_ARGUMENTS_ARE)
        return arguments_vary;
    return call->builtin->uniformity == UNIFORM_NEVER;
}

/* What a racy kernel reads from local memory differs even at one address. */
static bool memory_varies(const Scan *scan, const Ast *lvalue)
{
    const Variable *variable = variable_named(scan->rewriter, ast_lvalue_root(lvalue));
    Space space = lvalue->type->space;

    if (variable && space == SPACE_PRIVATE)
        return variable->is_varying;
    return (space != SPACE_GLOBAL && space != SPACE_CONSTANT &&
            !ast_is(ast_lvalue_root(lvalue), AST_COMPOUND_LITERAL, AST_NAME)) ||
           space == SPACE_LOCAL || lvalue->type->is_volatile;
}

static bool scan_node(Scan *scan, const Ast *node, const Ast *control)
{
    const Rewriter *rewriter = scan->rewriter;
    const Ast *condition = ast_condition(node);
    bool parts = (condition && is_varying(rewriter, condition)) ||
                 (ast_is(node, AST_LOOPS, AST_SWITCH) && is_varying(rewriter, node));
    bool varying = false;

    for (size_t i = 0; i < node->count; i++)
        varying |= scan_node(scan, node->children[i], parts ? node : control);

    if (ast_is(node, AST_CALL))
        varying = call_varies(scan, node, varying);
    else if (node->is_lvalue && node->type->kind != CTYPE_ARRAY)
        varying |= memory_varies(scan, node);
    if (ast_changes_operand(node))
        assign(scan, node->children[0], varying, control);
    for (size_t i = 0; ast_is(node, AST_ASSEMBLY) && i < node->count; i++)
        assign(scan, node->children[i], true, control);
    if (ast_is(node, AST_VARIABLE))
        raise_flag(scan, &variable_declared(rewriter, node)->is_varying, varying);
    if (ast_is(node, AST_RETURN))
        raise_flag(scan, &scan->function->returns_varying, varying || control);
    if (ast_is(node, AST_BREAK, AST_CONTINUE) && control &&
        control->begin > ast_jump_target(node)->begin)
        mark(scan, ast_jump_target(node));

    if (parts || (varying && node->type->kind != CTYPE_NONE))
        mark(scan, node);
    return varying && !ast_is(node, AST_SIZEOF);
}

void uniformity_find(Rewriter *rewriter)
{
    Scan scan = {rewriter, NULL, true};
    while (scan.changed) {
        scan.changed = false;
        for (guint i = 0; i < rewriter->all_functions->len; i++) {
            scan.function = rewriter->all_functions->pdata[i];
            scan_node(&scan, ast_body(scan.function->definition), NULL);
        }
    }
}
