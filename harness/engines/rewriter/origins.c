/* Says which array a pointer was derived from. Then an overrun shows even if it lands in another
 * array, and no access has to search for its region. */
#include "engines/rewriter/rewriter.h"

#define KEPT(rewriter, ...) arena_keep(&(rewriter)->arena, g_strdup_printf(__VA_ARGS__))

Space pointer_space(const Ast *pointer)
{
    return ast_is_pointer(pointer) ? pointer->type->element->space : SPACE_PRIVATE;
}

static Origin find_variable_origin(const Variable *variable)
{
    const CType *type = variable->declaration->type;
    bool is_unsized = type->kind == CTYPE_ARRAY && type->length == 0;

    if (variable->slot < 0 && (is_unsized || type->space == SPACE_GLOBAL))
        return (Origin){.kind = ORIGIN_ANYWHERE};
    return (Origin){ORIGIN_VARIABLE, variable};
}

static const Ast *pointer_operand(const Ast *node)
{
    return node->children[ast_is_pointer(node->children[0]) ? 0 : node->count - 1];
}

static Origin find_lvalue_origin(Rewriter *rewriter, const Ast *lvalue)
{
    const Ast *root = ast_lvalue_root(lvalue);
    const Variable *variable = variable_named(rewriter, root);

    if (variable)
        return find_variable_origin(variable);
    if (ast_is(root, AST_MEMBER, AST_SWIZZLE, AST_SUBSCRIPT) || root->op == OPERATOR_DEREFERENCE)
        return find_origin(rewriter, pointer_operand(root));
    return (Origin){.kind = ORIGIN_ANYWHERE};
}

/* Of the two sides of a `?:`, one whose origin holds for both; or NULL. */
static const Ast *common_side(Rewriter *rewriter, const Ast *choice)
{
    Origin first = find_origin(rewriter, choice->children[1]);
    Origin second = find_origin(rewriter, choice->children[2]);

    if (first.kind == ORIGIN_NOWHERE)
        return choice->children[2];
    if (second.kind == ORIGIN_NOWHERE ||
        (first.kind == second.kind && first.variable == second.variable))
        return choice->children[1];
    return NULL;
}

const Ast *origin_operand(Rewriter *rewriter, const Ast *pointer)
{
    const Ast *first = pointer->count ? pointer->children[0] : NULL;

    switch (pointer->kind) {
    case AST_PARENTHESES:
    case AST_IMPLICIT_CAST:
    case AST_CAST:
        return first && ast_is_pointer(first) && !first->is_lvalue ? first : NULL;
    case AST_BINARY:
        if (pointer->op == OPERATOR_ADD || pointer->op == OPERATOR_SUBTRACT)
            return pointer_operand(pointer);
        return pointer->op == OPERATOR_COMMA ? pointer->children[1] : NULL;
    case AST_CONDITIONAL:
        return common_side(rewriter, pointer);
    default:
        return NULL;
    }
}

Origin find_origin(Rewriter *rewriter, const Ast *pointer)
{
    const Ast *operand = origin_operand(rewriter, pointer);
    const Variable *variable =
        pointer->count ? variable_named(rewriter, pointer->children[0]) : NULL;
    Origin origin = {.kind = ORIGIN_ANYWHERE};

    if (pointer->op == CAST_NULL_TO_POINTER)
        origin.kind = ORIGIN_NOWHERE;
    else if (operand)
        origin = find_origin(rewriter, operand);
    else if (ast_array_behind(pointer) || pointer->op == OPERATOR_ADDRESS)
        origin = find_lvalue_origin(rewriter, pointer->children[0]);
    else if (variable && variable->is_followed && pointer->op == OPERATOR_ASSIGN)
        origin = find_origin(rewriter, pointer->children[1]);
    else if (variable && variable->is_followed)
        origin = (Origin){ORIGIN_FOLLOWED, variable};

    if (origin.kind == ORIGIN_ANYWHERE && pointer_space(pointer) != SPACE_PRIVATE)
        rewriter->searches = true;
    return origin;
}

/* ---- As code ---- */

static const char *write_origin(Rewriter *rewriter, Origin origin)
{
    const Variable *variable = origin.variable;
    if (!variable)
        return origin.kind == ORIGIN_NOWHERE ? "CLV_NOWHERE" : "CLV_ANYWHERE";
    if (origin.kind == ORIGIN_FOLLOWED)
        return KEPT(rewriter, "clv_from%u", variable->number);

    const char *name = variable->declaration->name;
    Space space = variable->declaration->type->space;
    if (variable->slot >= 0)
        return KEPT(rewriter, "clv_slot(clv_item, %d, %d, (ulong)&%s, clv_item->pool)", space,
                    variable->slot, name);
    if (variable->is_flagged)
        return KEPT(rewriter, "clv_origin((ulong)&%s, sizeof %s, (ulong)clv_written%u, %d)", name,
                    name, variable->number, space);
    return KEPT(rewriter, "clv_origin((ulong)&%s, sizeof %s, 0, %d)", name, name, space);
}

const char *origin_of_pointer(Rewriter *rewriter, const Ast *pointer)
{
    return write_origin(rewriter, find_origin(rewriter, pointer));
}

const char *origin_of_lvalue(Rewriter *rewriter, const Ast *lvalue)
{
    return write_origin(rewriter, find_lvalue_origin(rewriter, lvalue));
}

const char *origin_of_variable(Rewriter *rewriter, const Variable *variable)
{
    return write_origin(rewriter, find_variable_origin(variable));
}
