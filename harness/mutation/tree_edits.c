#include "mutation/unit.h"

static Span span_of(const Ast *node)
{
    return (Span){node->begin, node->end};
}

/* The integer type of a variable, of an array's elements or of a cast; NULL if it has none. */
static const Type *integer_of(const Ast *node)
{
    const CType *type = ctype_innermost(node->type);
    return type->kind == CTYPE_NUMBER && type->number->kind != TYPE_FLOAT ? type->number : NULL;
}

/* Where the type is spelt, without its qualifiers; empty if it is shared with another variable. */
static Span type_span(const Unit *unit, const Ast *node)
{
    static const char *const qualifiers[] = {"const",   "volatile",  "local",    "__local",
                                             "private", "__private", "constant", "__constant",
                                             "static",  "(",         NULL};
    int end = node->kind == AST_CAST ? node->end : node->name_at;
    Span span = {0, 0};

    for (int i = token_from(unit->tokens, node->begin);; i++) {
        const Token *token = token_at(unit->tokens, i);
        if (token->begin >= end || token_is(unit->tokens, i, ")"))
            return span;
        if (g_strv_contains(qualifiers, token->text))
            continue;
        if (token->kind == TOKEN_SIGN)
            return (Span){0, 0};
        span = (Span){span.end ? span.begin : token->begin, token->end};
    }
}

/* To 8 bits: at 16, most variables of a kernel, being bounded by a group's size, lose nothing. */
static void narrow(Unit *unit, const Ast *variable)
{
    const Type *integer = integer_of(variable);
    if (integer && integer->size > 1)
        unit_edit(unit, "type", type_span(unit, variable),
                  integer->kind == TYPE_SIGNED ? "char" : "uchar");
}

static void change_sign(Unit *unit, const Ast *node)
{
    if (!ast_is(node, AST_VARIABLE, AST_PARAMETER, AST_CAST) || !integer_of(node) ||
        unit_is_expanded(unit, node))
        return;

    const Type *integer = integer_of(node);
    g_autofree char *opposite = integer->kind == TYPE_SIGNED ? g_strconcat("u", integer->name, NULL)
                                                             : g_strdup(integer->name + 1);
    unit_edit(unit, "type", type_span(unit, node), opposite);
}

static void change_signs(Unit *unit, const Ast *node)
{
    change_sign(unit, node->kind == AST_NAME ? node->declaration : node);
    /* What lies under a cast or is an index has no say in the sign of the result. */
    for (size_t i = 0; !ast_is(node, AST_CAST, AST_CALL, AST_SUBSCRIPT) && i < node->count; i++)
        change_signs(unit, node->children[i]);
}

/* The sign of an index makes no difference below 2^31, so signs are changed only where they decide
 * something: in what is shifted right, and in what is tested for being negative. */
static bool depends_on_sign(const Unit *unit, const Ast *binary)
{
    if (binary->op == OPERATOR_LESS || binary->op == OPERATOR_GREATER_OR_EQUAL)
        return token_is(unit->tokens, token_from(unit->tokens, binary->children[1]->begin), "0");
    return binary->op == OPERATOR_SHIFT_RIGHT;
}

static void drop_statement(Unit *unit, const Ast *statement)
{
    const Token *first = token_at(unit->tokens, token_from(unit->tokens, statement->begin));
    bool is_jump = ast_is(statement, AST_BREAK, AST_CONTINUE) ||
                   (statement->kind == AST_RETURN && statement->count == 0);
    bool is_macro = statement->kind != AST_DECLARATIONS && unit_is_expanded(unit, statement);

    if ((is_jump || is_macro || ast_is_expression(statement)) && !token_is_barrier(first))
        unit_edit(unit, "statement", span_of(statement), "(void)0");
}

/* Whether the child is a statement, rather than a condition or the like. */
static bool is_statement_of(const Ast *parent, const Ast *child)
{
    if (ast_is(parent, AST_LOOPS))
        return child == ast_body(parent);
    return parent->kind == AST_BLOCK || (parent->kind == AST_IF && child != ast_condition(parent));
}

static void edit_tree(Unit *unit, const Ast *node)
{
    if (unit_is_expanded(unit, node))
        return;
    if (ast_is(node, AST_VARIABLE, AST_PARAMETER))
        narrow(unit, node);
    if (node->kind == AST_BINARY && depends_on_sign(unit, node))
        change_signs(unit, node->children[0]);
    if (ast_is(node, AST_IF, AST_CONDITIONAL))
        unit_edit(unit, "guard", span_of(ast_condition(node)), "true");

    for (size_t i = 0; i < node->count; i++) {
        if (is_statement_of(node, node->children[i]))
            drop_statement(unit, node->children[i]);
        edit_tree(unit, node->children[i]);
    }
}

void unit_edit_trees(Unit *unit)
{
    for (guint i = 0; i < unit->functions->len; i++)
        edit_tree(unit, unit->functions->pdata[i]);
}
