/* Questions about the shape of a tree. */
#include "program/tree.h"

const Ast *tree_function(const Tree *tree, const char *name)
{
    return g_hash_table_lookup(tree->functions, name);
}

bool ast_is_among(const Ast *node, const AstKind *kinds, size_t count)
{
    for (size_t i = 0; node && i < count; i++) {
        if (node->kind == kinds[i])
            return true;
    }
    return false;
}

bool ast_is_statement(const Ast *node)
{
    return node->kind >= AST_BLOCK && node->kind <= AST_ASSEMBLY;
}

bool ast_is_expression(const Ast *node)
{
    return node->kind >= AST_NAME;
}

bool ast_is_pointer(const Ast *node)
{
    return node->type->kind == CTYPE_POINTER;
}

bool ast_changes_operand(const Ast *node)
{
    return node->kind == AST_COMPOUND_ASSIGNMENT || node->op == OPERATOR_ASSIGN ||
           node->op == OPERATOR_INCREMENT || node->op == OPERATOR_DECREMENT;
}

const Ast *ast_child(const Ast *node, AstKind kind)
{
    for (size_t i = 0; i < node->count; i++) {
        if (node->children[i]->kind == kind)
            return node->children[i];
    }
    return NULL;
}

const Ast *ast_without_parentheses(const Ast *node)
{
    while (ast_is(node, AST_PARENTHESES))
        node = node->children[0];
    return node;
}

const Ast *ast_bare(const Ast *node)
{
    while (ast_is(node, AST_PARENTHESES, AST_IMPLICIT_CAST))
        node = node->children[0];
    return node;
}

const Ast *ast_callee(const Ast *node)
{
    const Ast *declaration =
        ast_is(node, AST_CALL) ? ast_bare(node->children[0])->declaration : NULL;
    return declaration ? declaration->definition : NULL;
}

const Ast *ast_body(const Ast *node)
{
    if (node->kind == AST_FUNCTION)
        return ast_child(node, AST_BLOCK);
    return node->children[node->kind == AST_DO ? 0 : node->count - 1];
}

const Ast *ast_condition(const Ast *node)
{
    switch (node->kind) {
    case AST_IF:
    case AST_WHILE:
    case AST_SWITCH:
    case AST_CONDITIONAL:
        return node->children[0];
    case AST_BINARY:
        return node->op == OPERATOR_AND || node->op == OPERATOR_OR ? node->children[0] : NULL;
    case AST_DO:
        return node->children[1];
    case AST_FOR:
        return node->children[2]->kind == AST_ABSENT ? NULL : node->children[2];
    default:
        return NULL;
    }
}

const Ast *ast_jump_target(const Ast *jump)
{
    const Ast *node = jump;
    for (; node->parent->kind != AST_FUNCTION; node = node->parent) {
        if (ast_is(jump, AST_BREAK, AST_CONTINUE) && ast_is(node, AST_LOOPS))
            break;
        if (jump->kind == AST_BREAK && node->kind == AST_SWITCH)
            break;
    }
    return node;
}

const Ast *ast_array_behind(const Ast *pointer)
{
    pointer = ast_without_parentheses(pointer);
    return pointer->op == CAST_ARRAY_TO_POINTER ? ast_without_parentheses(pointer->children[0])
                                                : NULL;
}

const Ast *ast_lvalue_root(const Ast *lvalue)
{
    const Ast *node = ast_without_parentheses(lvalue);
    if (!ast_is(node, AST_MEMBER, AST_SWIZZLE, AST_SUBSCRIPT))
        return node;

    const Ast *base = node->children[0];
    if (node->kind == AST_SUBSCRIPT && ast_array_behind(base))
        return ast_lvalue_root(ast_array_behind(base));
    if (ast_is_pointer(base) || ast_is_pointer(node->children[node->count - 1]))
        return node;
    return ast_lvalue_root(base);
}

bool ast_equal(const Ast *left, const Ast *right)
{
    left = ast_bare(left);
    right = ast_bare(right);
    /* The tree does not hold all that could tell two of these apart. */
    if (ast_is(left, AST_UNKNOWN, AST_REAL, AST_STRING) || ast_changes_operand(left))
        return false;
    if (left->kind != right->kind || left->op != right->op || left->count != right->count ||
        left->declaration != right->declaration || left->value != right->value ||
        left->type->number != right->type->number || g_strcmp0(left->name, right->name) != 0 ||
        g_strcmp0(left->swizzle, right->swizzle) != 0)
        return false;
    for (size_t i = 0; i < left->count; i++) {
        if (!ast_equal(left->children[i], right->children[i]))
            return false;
    }
    return true;
}
