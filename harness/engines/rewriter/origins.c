/* Says which array a pointer was derived from. Then an overrun shows even if it lands in another
 * array. */
#include "engines/rewriter/rewriter.h"

#define TEXT(rewriter, ...) arena_keep(&(rewriter)->arena, g_strdup_printf(__VA_ARGS__))

Space pointer_space(const Ast *pointer)
{
    return ast_is_pointer(pointer) ? pointer->type->element->space : SPACE_PRIVATE;
}

const char *checked_space(Rewriter *rewriter, const Ast *pointer)
{
    rewriter->result->has_generic_pointers |= pointer_space(pointer) == SPACE_GENERIC;
    return space_keywords[pointer_space(pointer)];
}

static Origin find_variable_origin(const Variable *variable)
{
    const CType *type = variable->declaration->type;
    bool is_unsized = type->kind == CTYPE_ARRAY && type->length == 0;

    if (variable->slot < 0 && (is_unsized || type->space == SPACE_GLOBAL))
        return (Origin){.kind = ORIGIN_LOST};
    return (Origin){.kind = ORIGIN_VARIABLE, .variable = variable};
}

static const Ast *pointer_operand(const Ast *node)
{
    return node->children[ast_is_pointer(node->children[0]) ? 0 : node->count - 1];
}

static Origin find_lvalue_origin(const Rewriter *rewriter, const Ast *lvalue)
{
    const Ast *root = ast_lvalue_root(lvalue);
    const Variable *variable = variable_named(rewriter, root);

    if (variable)
        return find_variable_origin(variable);
    if (ast_is(root, AST_MEMBER, AST_SWIZZLE, AST_SUBSCRIPT) || root->op == OPERATOR_DEREFERENCE)
        return find_origin(rewriter, pointer_operand(root));
    return (Origin){.kind = ORIGIN_LOST};
}

/* Of the two sides of a `?:`, one whose origin holds for both; or NULL. */
static const Ast *common_side(const Rewriter *rewriter, const Ast *choice)
{
    Origin first = find_origin(rewriter, choice->children[1]);
    Origin second = find_origin(rewriter, choice->children[2]);

    if (first.kind == ORIGIN_NOWHERE)
        return choice->children[2];
    if (second.kind == ORIGIN_NOWHERE ||
        (first.variable && first.kind == second.kind && first.variable == second.variable))
        return choice->children[1];
    return NULL;
}

const Ast *origin_operand(const Rewriter *rewriter, const Ast *pointer)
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

static bool is_callee(const Ast *node)
{
    return ast_is(node->parent, AST_CALL) && node == node->parent->children[0];
}

Origin find_origin(const Rewriter *rewriter, const Ast *pointer)
{
    const Ast *operand = origin_operand(rewriter, pointer);
    bool reads_or_changes = pointer->op == CAST_LOAD || ast_changes_operand(pointer);
    const Variable *variable =
        reads_or_changes ? variable_named(rewriter, pointer->children[0]) : NULL;

    if (pointer->op == CAST_NULL_TO_POINTER || pointer->begin < 0)
        return (Origin){.kind = ORIGIN_NOWHERE};
    if (ast_is(pointer, AST_INITIALIZERS, AST_REPEATED) || is_callee(pointer))
        return (Origin){.kind = ORIGIN_LOST};
    if (operand)
        return find_origin(rewriter, operand);
    if (ast_array_behind(pointer) || pointer->op == OPERATOR_ADDRESS)
        return find_lvalue_origin(rewriter, pointer->children[0]);
    if (variable && variable->is_followed)
        return (Origin){.kind = ORIGIN_FOLLOWED, .variable = variable};
    return (Origin){.kind = ORIGIN_KEPT, .source = pointer};
}

bool may_dangle(const Rewriter *rewriter, const Ast *assignment)
{
    const Ast *pointer = variable_named(rewriter, assignment->children[0])->declaration;
    const GPtrArray *variables = rewriter->function->variables;

    for (guint i = 0; pointer_space(pointer) >= SPACE_PRIVATE && i < variables->len; i++) {
        const Variable *variable = variables->pdata[i];
        const Ast *node = variable->declaration;
        const Ast *block = node->parent->parent;
        if (!variable->escapes || node->type->space != SPACE_PRIVATE ||
            !ast_is(node, AST_VARIABLE) || ast_is(block->parent, AST_FUNCTION))
            continue;
        if (pointer->begin < block->begin && node->begin < assignment->begin &&
            assignment->begin < block->end)
            return true;
    }
    return false;
}

/* ---- As code ---- */

void declare_kept_origins(Rewriter *rewriter, const Ast *node)
{
    bool is_pointer = ast_is_expression(node) && ast_is_pointer(node) && !node->is_lvalue;

    if (is_pointer && find_origin(rewriter, node).source == node) {
        guint number = g_hash_table_size(rewriter->kept);
        g_hash_table_insert(rewriter->kept, (void *)node, GUINT_TO_POINTER(number));
        emit(rewriter, " clv_Origin clv_kept%u = CLV_LOST;", number);
    }
    for (size_t i = 0; i < node->count; i++)
        declare_kept_origins(rewriter, node->children[i]);
}

static const char *write_origin(Rewriter *rewriter, Origin origin)
{
    const Variable *variable = origin.variable;
    if (origin.kind == ORIGIN_KEPT)
        return TEXT(rewriter, "clv_kept%u",
                    GPOINTER_TO_UINT(g_hash_table_lookup(rewriter->kept, origin.source)));
    if (!variable)
        return origin.kind == ORIGIN_NOWHERE ? "CLV_NOWHERE" : "CLV_LOST";
    if (origin.kind == ORIGIN_FOLLOWED)
        return TEXT(rewriter, "clv_from%u", variable->number);

    const char *name = variable->declaration->name;
    Space space = variable->declaration->type->space;
    if (variable->slot >= 0)
        return TEXT(rewriter, "clv_slot(clv_item, %d, %d, (ulong)&%s, clv_item->pool)", space,
                    variable->slot, name);
    if (variable->is_flagged)
        return TEXT(rewriter, "clv_origin((ulong)&%s, sizeof %s, (ulong)clv_written%u, %d)", name,
                    name, variable->number, space);
    return TEXT(rewriter, "clv_origin((ulong)&%s, sizeof %s, 0, %d)", name, name, space);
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
