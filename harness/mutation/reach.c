/* Finds the live code: the bodies of the functions that the kernels reach, and of the macros that
 * those use, without directives and inactive branches. */
#include "mutation/unit.h"

#include <string.h>

static const char *name_of(const Unit *unit, CXCursor cursor)
{
    return arena_keep(unit->arena,
                      libclang_text(&unit->clang, unit->clang.getCursorSpelling(cursor)));
}

static void mark(const Unit *unit, Span span, const char *owner)
{
    for (size_t at = span.start; at < span.end; at++)
        unit->owners[at] = owner;
}

static void add_function(Unit *unit, CXCursor function)
{
    size_t name = function.kind == CXCursor_FunctionDecl ? unit_name_offset(unit, function) : 0;
    for (guint i = 0; name && i < unit->functions->len; i++) {
        if (g_array_index(unit->functions, CXCursor, i).data[0] == function.data[0])
            return;
    }
    if (name)
        g_array_append_val(unit->functions, function);
}

static enum CXChildVisitResult add_callees(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                           void *data)
{
    Unit *unit = data;
    if (cursor.kind == CXCursor_CallExpr)
        add_function(unit, unit->clang.getCursorDefinition(cursor));
    return CXChildVisit_Recurse;
}

/* A definition's tokens after its name and parameters. */
static Span macro_body(const Unit *unit, Span definition)
{
    size_t i = unit_token_from(unit, definition.start);
    if (unit->source[unit_token(unit, i)->span.end] == '(') {
        while (*unit_token(unit, i)->text && strcmp(unit_token(unit, i)->text, ")") != 0)
            i++;
    }
    return (Span){unit_token(unit, i)->span.end, definition.end};
}

/* Goes by name, since libclang does not record the macros that other macros use. */
static void mark_macros(const Unit *unit, const GArray *definitions)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint known = 0, turn = 0; turn == 0 || known < g_hash_table_size(used); turn++) {
        known = g_hash_table_size(used);
        for (guint i = 0; i < unit->tokens->len; i++) {
            const Token *token = unit_token(unit, i);
            if (unit->owners[token->span.start])
                g_hash_table_add(used, token->text);
        }
        for (guint i = 0; i < definitions->len; i++) {
            Span definition = g_array_index(definitions, Span, i);
            const char *name = unit_token(unit, unit_token_from(unit, definition.start))->text;
            if (g_hash_table_contains(used, name))
                mark(unit, macro_body(unit, definition), name);
        }
    }
}

static void unmark_directives(const Unit *unit)
{
    g_autoptr(GArray) skipped = unit_skipped(unit);
    for (guint i = 0; i < skipped->len; i++)
        mark(unit, g_array_index(skipped, Span, i), NULL);

    /* Outside a macro's body, `#` can only start a directive. */
    for (guint i = 0; i < unit->tokens->len; i++) {
        Span line = unit_token(unit, i)->span;
        if (strcmp(unit_token(unit, i)->text, "#") != 0)
            continue;
        while (unit->source[line.end] &&
               (unit->source[line.end] != '\n' || unit->source[line.end - 1] == '\\'))
            line.end++;
        mark(unit, line, NULL);
    }
}

static bool is_launched(const Unit *unit, CXCursor cursor, const GPtrArray *kernels)
{
    return cursor.kind == CXCursor_FunctionDecl && unit->clang.isCursorDefinition(cursor) &&
           g_ptr_array_find_with_equal_func((GPtrArray *)kernels, name_of(unit, cursor),
                                            g_str_equal, NULL);
}

void unit_find_live_code(Unit *unit, const GPtrArray *kernels)
{
    g_autoptr(GArray) top = unit_children(unit, unit->clang.getTranslationUnitCursor(unit->parsed));
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(Span));

    for (guint i = 0; i < top->len; i++) {
        CXCursor cursor = g_array_index(top, CXCursor, i);
        Span span = unit_span(unit, cursor);
        if (span.end && cursor.kind == CXCursor_MacroDefinition)
            g_array_append_val(definitions, span);
        if (span.end && cursor.kind == CXCursor_MacroExpansion)
            g_array_append_val(unit->expansions, span);
        if (span.end && is_launched(unit, cursor, kernels))
            add_function(unit, cursor);
    }

    unit->kernel_count = unit->functions->len;
    for (guint i = 0; i < unit->functions->len; i++) {
        CXCursor function = g_array_index(unit->functions, CXCursor, i);
        g_autoptr(GArray) parts = unit_children(unit, function);
        Span span = unit_span(unit, function);
        /* A kernel's signature belongs to the contract; another function's is fair game. */
        if (i < unit->kernel_count && !unit_is_expanded(unit, span))
            span = unit_span(unit, g_array_index(parts, CXCursor, parts->len - 1));
        mark(unit, span, name_of(unit, function));
        unit->clang.visitChildren(function, add_callees, unit);
    }
    unmark_directives(unit);
    mark_macros(unit, definitions);
}
