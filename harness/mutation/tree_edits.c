#include "mutation/unit.h"

#include <string.h>

/* The integer type of a variable, of an array's elements or of a cast. */
typedef struct {
    long long size; /* 0 if it has none */
    bool is_signed;
} Integer;

static Integer integer_of(const Unit *unit, CXCursor cursor)
{
    CXType type = unit->clang.getCanonicalType(unit->clang.getCursorType(cursor));
    while (type.kind == CXType_ConstantArray)
        type = unit->clang.getCanonicalType(unit->clang.getArrayElementType(type));
    if (type.kind < CXType_Char_U || type.kind > CXType_LongLong)
        return (Integer){0, false};
    return (Integer){unit->clang.Type_getSizeOf(type), type.kind >= CXType_Char_S};
}

/* Where the type is spelt, without its qualifiers; empty if it is shared with another variable. */
static Span type_span(const Unit *unit, CXCursor cursor)
{
    static const char *const qualifiers[] = {"const",   "volatile",  "local",    "__local",
                                             "private", "__private", "constant", "__constant",
                                             "static",  "(",         NULL};
    size_t end = cursor.kind == CXCursor_CStyleCastExpr ? unit_span(unit, cursor).end
                                                        : unit_name_offset(unit, cursor);
    Span span = {0, 0};

    for (size_t i = unit_token_from(unit, unit_span(unit, cursor).start);; i++) {
        const Token *token = unit_token(unit, i);
        if (token->span.start >= end || strcmp(token->text, ")") == 0)
            return span;
        if (g_strv_contains(qualifiers, token->text))
            continue;
        if (token->kind == CXToken_Punctuation)
            return (Span){0, 0};
        span = (Span){span.end ? span.start : token->span.start, token->span.end};
    }
}

/* To 8 bits: at 16, most variables of a kernel, being bounded by a group's size, lose nothing. */
static void narrow(Unit *unit, CXCursor variable)
{
    Integer integer = integer_of(unit, variable);
    if (integer.size > 1)
        unit_edit(unit, "type", type_span(unit, variable), integer.is_signed ? "char" : "uchar");
}

static void change_sign(Unit *unit, CXCursor cursor)
{
    static const char *const names[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    if (cursor.kind == CXCursor_DeclRefExpr)
        cursor = unit->clang.getCursorDefinition(cursor);
    if (cursor.kind != CXCursor_VarDecl && cursor.kind != CXCursor_ParmDecl &&
        cursor.kind != CXCursor_CStyleCastExpr)
        return;

    Integer integer = integer_of(unit, cursor);
    g_autofree char *name =
        integer.size ? g_strconcat(integer.is_signed ? "u" : "", names[integer.size], NULL) : NULL;
    if (name && !unit_is_expanded(unit, unit_span(unit, cursor)))
        unit_edit(unit, "type", type_span(unit, cursor), name);
}

static enum CXChildVisitResult change_signs(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                            void *unit)
{
    change_sign(unit, cursor);
    /* What lies under a cast or is an index has no say in the sign of the result. */
    bool opaque = cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_CallExpr ||
                  cursor.kind == CXCursor_ArraySubscriptExpr;
    return opaque ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

/* The sign of an index makes no difference below 2^31, so signs are changed only where they decide
 * something: in what is shifted right, and in what is tested for being negative. */
static void edit_binary(Unit *unit, const GArray *operands)
{
    CXCursor left = g_array_index(operands, CXCursor, 0);
    size_t at = unit_token_from(unit, unit_span(unit, left).end);
    const char *sign = unit_token(unit, at)->text;
    bool against_zero = strcmp(unit_token(unit, at + 1)->text, "0") == 0;

    if (strcmp(sign, ">>") != 0 &&
        !(against_zero && (strcmp(sign, ">=") == 0 || strcmp(sign, "<") == 0)))
        return;
    if (change_signs(left, left, unit) == CXChildVisit_Recurse)
        unit->clang.visitChildren(left, change_signs, unit);
}

static void drop_statement(Unit *unit, CXCursor statement)
{
    Span span = unit_span(unit, statement);
    const Token *first = unit_token(unit, unit_token_from(unit, span.start));
    bool is_jump = statement.kind == CXCursor_BreakStmt ||
                   statement.kind == CXCursor_ContinueStmt ||
                   (statement.kind == CXCursor_ReturnStmt && span.end == first->span.end);
    bool is_macro = statement.kind != CXCursor_DeclStmt && unit_is_expanded(unit, span);

    if ((is_jump || is_macro || unit->clang.isExpression(statement.kind)) &&
        !token_is_barrier(first))
        unit_edit(unit, "statement", span, "(void)0");
}

/* Whether child `i` of `count` is a statement, rather than a condition or the like. */
static bool holds_statement(enum CXCursorKind kind, guint i, guint count)
{
    if (kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt)
        return i + 1 == count;
    return kind == CXCursor_CompoundStmt || (kind == CXCursor_IfStmt && i > 0) ||
           (kind == CXCursor_DoStmt && i == 0);
}

static void edit_tree(Unit *unit, CXCursor cursor)
{
    if (unit_is_expanded(unit, unit_span(unit, cursor)))
        return;
    g_autoptr(GArray) children = unit_children(unit, cursor);

    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl)
        narrow(unit, cursor);
    if (cursor.kind == CXCursor_BinaryOperator && children->len == 2)
        edit_binary(unit, children);
    if ((cursor.kind == CXCursor_IfStmt || cursor.kind == CXCursor_ConditionalOperator) &&
        children->len > 0)
        unit_edit(unit, "guard", unit_span(unit, g_array_index(children, CXCursor, 0)), "true");

    for (guint i = 0; i < children->len; i++) {
        if (holds_statement(cursor.kind, i, children->len))
            drop_statement(unit, g_array_index(children, CXCursor, i));
        edit_tree(unit, g_array_index(children, CXCursor, i));
    }
}

void unit_edit_trees(Unit *unit)
{
    for (guint i = 0; i < unit->functions->len; i++)
        edit_tree(unit, g_array_index(unit->functions, CXCursor, i));
}
