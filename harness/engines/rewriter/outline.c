/* Learns a program's functions and variables. */
#include "engines/rewriter/rewriter.h"

#include <string.h>

#define KEY(id) GSIZE_TO_POINTER((gsize)(id))

Variable *variable_declared(const Rewriter *rewriter, const Ast *declaration)
{
    return g_hash_table_lookup(rewriter->variables, KEY(declaration->id));
}

Variable *variable_named(const Rewriter *rewriter, const Ast *node)
{
    node = ast_without_parentheses(node);
    return ast_is(node, "DeclRefExpr") ? g_hash_table_lookup(rewriter->variables, KEY(node->target))
                                       : NULL;
}

Function *function_called(const Rewriter *rewriter, const Ast *call)
{
    const Ast *callee = ast_is(call, "CallExpr") ? ast_bare(call->children[0]) : NULL;
    Function *function =
        callee ? g_hash_table_lookup(rewriter->functions, KEY(callee->target)) : NULL;
    return function && function->definition ? function : NULL;
}

const char *builtin_called(const Rewriter *rewriter, const Ast *node)
{
    return ast_is(node, "CallExpr") && !function_called(rewriter, node)
               ? ast_bare(node->children[0])->name
               : "";
}

const Ast *array_behind(const Ast *pointer)
{
    pointer = ast_without_parentheses(pointer);
    return ast_is_op(pointer, "ImplicitCastExpr", "ArrayToPointerDecay")
               ? ast_without_parentheses(pointer->children[0])
               : NULL;
}

const Ast *lvalue_root(const Ast *lvalue)
{
    const Ast *node = ast_without_parentheses(lvalue);
    if (!ast_is(node, "MemberExpr ExtVectorElementExpr ArraySubscriptExpr"))
        return node;

    const Ast *base = node->children[0];
    if (ast_is(node, "ArraySubscriptExpr") && array_behind(base))
        return lvalue_root(array_behind(base));
    return spelt_pointer(base->type) || spelt_pointer(node->children[node->count - 1]->type)
               ? node
               : lvalue_root(base);
}

const Ast *condition_of(const Ast *node)
{
    const Ast *condition = NULL;
    if (ast_is(node, "IfStmt WhileStmt SwitchStmt ConditionalOperator") ||
        ast_is_op(node, "BinaryOperator", "&&") || ast_is_op(node, "BinaryOperator", "||"))
        condition = node->children[0];
    if (ast_is(node, "DoStmt ForStmt"))
        condition = node->children[ast_is(node, "DoStmt") ? 1 : 2];
    return condition && *condition->kind ? condition : NULL;
}

const Ast *jump_target(const Ast *jump)
{
    const char *targets = ast_is(jump, "BreakStmt")      ? LOOPS " SwitchStmt"
                          : ast_is(jump, "ContinueStmt") ? LOOPS
                                                         : "";
    const Ast *node = jump;
    while (!ast_is(node, targets) && !ast_is(node->parent, "FunctionDecl"))
        node = node->parent;
    return node;
}

static void add_function(Rewriter *rewriter, const Ast *node)
{
    Function *function = g_hash_table_lookup(rewriter->functions, KEY(node->target));
    if (!function) {
        function = ARENA_NEW(&rewriter->arena, Function, 1);
        *function = (Function){node, .variables = g_ptr_array_new(), .calls = g_ptr_array_new(),
                               .splits = g_array_new(FALSE, FALSE, sizeof(int)),
                               .unseen = g_array_new(FALSE, FALSE, sizeof(guint))};
        g_ptr_array_add(rewriter->all_functions, function);
    }
    g_hash_table_insert(rewriter->functions, KEY(node->id), function);
    if (ast_child(node, "CompoundStmt"))
        function->definition = node;
    function->is_kernel =
        function->is_kernel || ast_child(node, "OpenCLKernelAttr DeviceKernelAttr");
}

static void add_variable(Rewriter *rewriter, const Ast *node, Function *function)
{
    Variable *variable = g_hash_table_lookup(rewriter->variables, KEY(node->target));
    if (!variable) {
        variable = ARENA_NEW(&rewriter->arena, Variable, 1);
        *variable = (Variable){node, function, g_hash_table_size(rewriter->variables), .slot = -1};
        if (function)
            g_ptr_array_add(function->variables, variable);
        if (!function && spelt_space(node->type) == SPACE_GLOBAL)
            g_ptr_array_add(rewriter->globals, variable);
    }
    g_hash_table_insert(rewriter->variables, KEY(node->id), variable);
    /* A pointer of unknown origin may point into these, which kernels do not list. */
    if (spelt_space(node->type) == SPACE_CONSTANT || spelt_space(node->type) == SPACE_GLOBAL)
        rewriter->result->open_spaces |= 1U << spelt_space(node->type);
}

/* Garbage that equals one of these could choose a branch. */
static void note_constant(Rewriter *rewriter, const Ast *literal)
{
    const guint most = 4;
    const Ast *user = literal->parent;
    GArray *constants = rewriter->result->constants;
    g_autofree char *text = tree_text(rewriter->tree, literal);
    guint value = (guint)g_ascii_strtoull(text, NULL, 0);

    while (ast_is(user, "ParenExpr ImplicitCastExpr ConstantExpr"))
        user = user->parent;
    bool is_new =
        value > 1 && (ast_is(user, "CaseStmt") || ast_is_op(user, "BinaryOperator", "==") ||
                      ast_is_op(user, "BinaryOperator", "!="));
    for (guint i = 0; i < constants->len; i++)
        is_new = is_new && g_array_index(constants, guint, i) != value;
    if (is_new && constants->len < most)
        g_array_append_val(constants, value);
}

static void read_node(Rewriter *rewriter, const Ast *node, Function *function)
{
    const Ast *pointed = ast_is_op(node, "UnaryOperator", "&") ? node->children[0] : NULL;
    if (ast_is(node, "ImplicitCastExpr") && !ast_is(node->parent, "ArraySubscriptExpr"))
        pointed = array_behind(node);
    Variable *escaping = pointed ? variable_named(rewriter, lvalue_root(pointed)) : NULL;

    if (escaping)
        escaping->escapes = true;
    if (ast_is(node, "VarDecl ParmVarDecl"))
        add_variable(rewriter, node, function);
    if (ast_is(node, "IntegerLiteral"))
        note_constant(rewriter, node);
    if (ast_is(node, "StringLiteral"))
        rewriter->result->open_spaces |= 1U << SPACE_CONSTANT;
    if (function && ast_is(node, "CallExpr"))
        g_ptr_array_add(function->calls, (void *)node);
    if (function && function_called(rewriter, node))
        function_called(rewriter, node)->is_called = true;
    if (function && ast_is(node, "GotoStmt"))
        function->has_goto = true;
    rewriter->has_packing |= ast_is(node, "PackedAttr MaxFieldAlignmentAttr");
    for (size_t i = 0; !ast_is(node, "FunctionDecl") && i < node->count; i++)
        read_node(rewriter, node->children[i], function);
}

static bool names(const Ast *node, const Ast *declaration)
{
    bool found = ast_is(node, "DeclRefExpr") && node->target == declaration->id;
    for (size_t i = 0; !found && i < node->count; i++)
        found = names(node->children[i], declaration);
    return found;
}

/* An array's flags are declared after it, so nothing may use it earlier or jump past them. */
static bool can_flag(const Variable *variable)
{
    const Ast *node = variable->declaration;
    const Ast *block = node->parent->parent;

    if (!ast_is(node, "VarDecl") || node->initializer ||
        g_regex_match_simple("\\b(\\w*event_t|sampler_t|queue_t|ndrange_t|reserve_id_t)\\b",
                             node->type, 0, 0))
        return false;
    return (spelt_scalar(node->type) && !variable->escapes) ||
           (ast_is(block, "CompoundStmt") && !ast_is(block->parent, "SwitchStmt") &&
            !variable->function->has_goto && !names(node->parent, node));
}

static void settle_variables(Function *function)
{
    for (guint i = 0; i < function->variables->len; i++) {
        Variable *variable = function->variables->pdata[i];
        const Ast *node = variable->declaration;
        if (spelt_space(node->type) != SPACE_PRIVATE || *node->op)
            continue;
        variable->is_followed = spelt_pointer(node->type) && !variable->escapes &&
                                !ast_is(node->initializer, "InitListExpr");
        variable->is_flagged = can_flag(variable);
        variable->is_varying = variable->escapes;
    }
}

void outline_read(Rewriter *rewriter)
{
    const Ast *root = rewriter->tree->root;

    for (size_t i = 0; i < root->count; i++) {
        if (ast_is(root->children[i], "FunctionDecl"))
            add_function(rewriter, root->children[i]);
    }
    for (size_t i = 0; i < root->count; i++) {
        const Ast *node = root->children[i];
        Function *function = g_hash_table_lookup(rewriter->functions, KEY(node->id));
        if (!function)
            read_node(rewriter, node, NULL);
        for (size_t k = 0; function && function->definition == node && k < node->count; k++)
            read_node(rewriter, node->children[k], function);
    }
    for (guint i = 0; i < rewriter->all_functions->len; i++)
        settle_variables(rewriter->all_functions->pdata[i]);
}
