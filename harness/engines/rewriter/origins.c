/* Says which array a pointer was derived from. Then an overrun shows even if it lands in another
 * array, and no access has to search for its region. */
#include "engines/rewriter/rewriter.h"

#include <string.h>

#define NO_ORIGIN "CLV_NOWHERE"
#define KEPT(rewriter, ...) arena_keep(&(rewriter)->arena, g_strdup_printf(__VA_ARGS__))

Space pointer_space(const Rewriter *rewriter, const Ast *pointer)
{
    g_autofree char *pointee = tree_pointee(rewriter->tree, pointer);
    return spelt_space(pointee);
}

const char *origin_of_variable(Rewriter *rewriter, const Variable *variable)
{
    const char *name = variable->declaration->name;
    Space space = spelt_space(variable->declaration->type);

    if (variable->slot >= 0)
        return KEPT(rewriter, "clv_slot(clv_item, %d, %d, (ulong)&%s, clv_item->pool)", space,
                    variable->slot, name);
    if (strstr(variable->declaration->type, "[]") || space == SPACE_GLOBAL)
        return UNKNOWN_ORIGIN;
    if (variable->is_flagged)
        return KEPT(rewriter, "clv_origin((ulong)&%s, sizeof %s, (ulong)clv_written%u, %d)", name,
                    name, variable->number, space);
    return KEPT(rewriter, "clv_origin((ulong)&%s, sizeof %s, 0, %d)", name, name, space);
}

static const Ast *pointer_operand(const Ast *node)
{
    return node->children[spelt_pointer(node->children[0]->type) ? 0 : node->count - 1];
}

const char *origin_of_lvalue(Rewriter *rewriter, const Ast *lvalue)
{
    const Ast *root = lvalue_root(lvalue);
    const Variable *variable = variable_named(rewriter, root);

    if (variable)
        return origin_of_variable(rewriter, variable);
    if (ast_is(root, "MemberExpr ExtVectorElementExpr ArraySubscriptExpr") ||
        ast_is_op(root, "UnaryOperator", "*"))
        return origin_of_pointer(rewriter, pointer_operand(root));
    return UNKNOWN_ORIGIN;
}

const Ast *origin_operand(Rewriter *rewriter, const Ast *pointer)
{
    if (ast_is(pointer, "ParenExpr ImplicitCastExpr CStyleCastExpr"))
        return spelt_pointer(pointer->children[0]->type) && !pointer->children[0]->is_lvalue
                   ? pointer->children[0]
                   : NULL;
    if (ast_is_op(pointer, "BinaryOperator", "+") || ast_is_op(pointer, "BinaryOperator", "-"))
        return pointer_operand(pointer);
    if (ast_is_op(pointer, "BinaryOperator", ","))
        return pointer->children[1];
    if (!ast_is(pointer, "ConditionalOperator"))
        return NULL;

    const char *first = origin_of_pointer(rewriter, pointer->children[1]);
    const char *second = origin_of_pointer(rewriter, pointer->children[2]);
    if (g_str_equal(first, NO_ORIGIN))
        return pointer->children[2];
    return g_str_equal(first, second) || g_str_equal(second, NO_ORIGIN) ? pointer->children[1]
                                                                        : NULL;
}

static const char *find_origin(Rewriter *rewriter, const Ast *pointer)
{
    const Ast *operand = origin_operand(rewriter, pointer);
    const Variable *variable =
        pointer->count ? variable_named(rewriter, pointer->children[0]) : NULL;

    if (g_str_equal(pointer->op, "NullToPointer"))
        return NO_ORIGIN;
    if (operand)
        return origin_of_pointer(rewriter, operand);
    if (array_behind(pointer) || ast_is_op(pointer, "UnaryOperator", "&"))
        return origin_of_lvalue(rewriter, pointer->children[0]);
    if (variable && variable->is_followed && ast_is_op(pointer, "BinaryOperator", "="))
        return origin_of_pointer(rewriter, pointer->children[1]);
    if (variable && variable->is_followed)
        return KEPT(rewriter, "clv_from%u", variable->number);
    return UNKNOWN_ORIGIN;
}

const char *origin_of_pointer(Rewriter *rewriter, const Ast *pointer)
{
    const char *origin = find_origin(rewriter, pointer);
    if (g_str_equal(origin, UNKNOWN_ORIGIN) && pointer_space(rewriter, pointer) != SPACE_PRIVATE)
        rewriter->searches = true;
    return origin;
}
