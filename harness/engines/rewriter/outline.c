/* Learns a program's functions and variables. */
#include "engines/rewriter/rewriter.h"

Variable *variable_declared(const Rewriter *rewriter, const Ast *declaration)
{
    return g_hash_table_lookup(rewriter->variables, declaration->declaration);
}

Variable *variable_named(const Rewriter *rewriter, const Ast *node)
{
    node = ast_without_parentheses(node);
    return node->kind == AST_NAME ? variable_declared(rewriter, node) : NULL;
}

Function *function_called(const Rewriter *rewriter, const Ast *call)
{
    const Ast *callee = ast_callee(call);
    return callee ? g_hash_table_lookup(rewriter->functions, callee->declaration) : NULL;
}

bool has_single_flag(const Variable *variable)
{
    return ctype_is_scalar(variable->declaration->type) && !variable->escapes;
}

unsigned element_size(const CType *type)
{
    type = ctype_innermost(type);
    return type->kind == CTYPE_NUMBER || type->kind == CTYPE_VECTOR ? (unsigned)ctype_size(type)
                                                                    : 0;
}

static void add_function(Rewriter *rewriter, const Ast *definition)
{
    Function *function = ARENA_NEW(&rewriter->arena, Function, 1);

    function->definition = definition;
    function->variables = g_ptr_array_new();
    function->calls = g_ptr_array_new();
    function->splits = g_array_new(FALSE, FALSE, sizeof(int));
    function->doubt = function->poll = -1;
    function->is_kernel = ast_child(definition, AST_KERNEL_ATTRIBUTE);
    g_ptr_array_add(rewriter->all_functions, function);
    g_hash_table_insert(rewriter->functions, (void *)definition->declaration, function);
}

static void add_variable(Rewriter *rewriter, const Ast *node, Function *function)
{
    Variable *variable = variable_declared(rewriter, node);
    if (!variable) {
        variable = ARENA_NEW(&rewriter->arena, Variable, 1);
        *variable = (Variable){node, function, g_hash_table_size(rewriter->variables), .slot = -1};
        if (function)
            g_ptr_array_add(function->variables, variable);
        if (node->type->space == SPACE_GLOBAL)
            g_ptr_array_add(rewriter->globals, variable);
    }
    g_hash_table_insert(rewriter->variables, (void *)node->declaration, variable);
}

static void read_node(Rewriter *rewriter, const Ast *node, Function *function)
{
    const Ast *pointed = node->op == OPERATOR_ADDRESS ? node->children[0] : NULL;
    if (ast_is(node, AST_IMPLICIT_CAST) && !ast_is(node->parent, AST_SUBSCRIPT))
        pointed = ast_array_behind(node);
    Variable *escaping = pointed ? variable_named(rewriter, ast_lvalue_root(pointed)) : NULL;

    if (escaping)
        escaping->escapes = true;
    if (ast_is(node, AST_VARIABLE, AST_PARAMETER))
        add_variable(rewriter, node, function);
    if (function && ast_is(node, AST_CALL))
        g_ptr_array_add(function->calls, (void *)node);
    if (function && function_called(rewriter, node))
        function_called(rewriter, node)->is_called = true;
    if (node->builtin && node->builtin->effect >= EFFECT_ASYNC_COPY &&
        node->builtin->effect <= EFFECT_ASYNC_WAIT)
        rewriter->result->has_async_copies = true;
    if (function && ast_is(node, AST_GOTO))
        function->has_goto = true;
    rewriter->has_packing |= ast_is(node, AST_PACKED, AST_PRAGMA_PACK);
    for (size_t i = 0; !ast_is(node, AST_FUNCTION) && i < node->count; i++)
        read_node(rewriter, node->children[i], function);
}

static bool names(const Ast *node, const Ast *declaration)
{
    bool found = ast_is(node, AST_NAME) && node->declaration == declaration;
    for (size_t i = 0; !found && i < node->count; i++)
        found = names(node->children[i], declaration);
    return found;
}

/* Whether it starts with no value, or could be read in its own initialiser. */
static bool starts_unwritten(const Ast *node)
{
    CTypeKind kind = ctype_innermost(node->type)->kind;

    if (!ast_is(node, AST_VARIABLE) || kind == CTYPE_HANDLE || kind == CTYPE_SAMPLER)
        return false;
    return !node->initializer || names(node->initializer, node);
}

/* An array's flags are declared after it, so nothing may use it earlier or jump past them. */
static bool can_flag(const Variable *variable)
{
    const Ast *node = variable->declaration;
    const Ast *block = node->parent->parent;

    if (node->initializer)
        return false;
    return has_single_flag(variable) ||
           (ast_is(block, AST_BLOCK) && !ast_is(block->parent, AST_SWITCH) &&
            !variable->function->has_goto && !names(node->parent, node));
}

static void settle_variables(Function *function)
{
    for (guint i = 0; i < function->variables->len; i++) {
        Variable *variable = function->variables->pdata[i];
        const Ast *node = variable->declaration;
        if (node->type->space != SPACE_PRIVATE || node->storage != STORAGE_NONE)
            continue;
        variable->is_followed = ast_is_pointer(node) && !variable->escapes &&
                                !ast_is(node->initializer, AST_INITIALIZERS);
        variable->is_flagged = starts_unwritten(node) && can_flag(variable);
        variable->is_untracked = starts_unwritten(node) && !variable->is_flagged;
        variable->is_varying = variable->escapes;
    }
}

void outline_read(Rewriter *rewriter)
{
    const Ast *root = rewriter->tree->root;

    for (size_t i = 0; i < root->count; i++) {
        if (root->children[i]->definition)
            add_function(rewriter, root->children[i]->definition);
    }
    for (size_t i = 0; i < root->count; i++) {
        const Ast *node = root->children[i];
        Function *function = g_hash_table_lookup(rewriter->functions, node->declaration);
        if (!function)
            read_node(rewriter, node, NULL);
        for (size_t k = 0; function && function->definition == node && k < node->count; k++)
            read_node(rewriter, node->children[k], function);
    }
    for (guint i = 0; i < rewriter->all_functions->len; i++)
        settle_variables(rewriter->all_functions->pdata[i]);
}
