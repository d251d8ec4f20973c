/* Finds the live code: the bodies of the functions that the kernels reach, and of the macros that
 * those use, without directives and dead branches. */
#include "mutation/unit.h"

#include "program/uses.h"

static void mark(const Unit *unit, int begin, int end, const char *owner)
{
    for (int at = begin; at >= 0 && at < end; at++)
        unit->owners[at] = owner;
}

/* The index of the last token of a name, or of the arguments that follow it. */
static int past_call(const Tokens *tokens, int name)
{
    return token_is(tokens, name + 1, "(") ? MAX(name, token_at(tokens, name + 1)->partner) : name;
}

/* Whether a #define starts with this token, of a macro with parameters. */
static bool defines_function(const Tokens *tokens, int i)
{
    return g_str_equal(token_directive(tokens, i), "define") && token_is(tokens, i + 3, "(") &&
           token_at(tokens, i + 3)->begin == token_at(tokens, i + 2)->end;
}

/* The tree does not show a use whose first or last token is an argument. */
static void find_uses(const Unit *unit)
{
    const Tokens *tokens = unit->tokens;
    g_autoptr(GHashTable) macros = g_hash_table_new(g_str_hash, g_str_equal);

    for (int i = 0; i < tokens->count; i++) {
        const Token *token = token_at(tokens, i);
        if (defines_function(tokens, i))
            g_hash_table_add(macros, (void *)token_at(tokens, i + 2)->text);
        if (!g_hash_table_contains(macros, token->text) || !token_is(tokens, i + 1, "("))
            continue;
        i = past_call(tokens, i);
        for (int at = token->begin; at < token_at(tokens, i)->end; at++)
            unit->use_ends[at] = token_at(tokens, i)->end;
    }
}

bool unit_is_expanded(const Unit *unit, const Ast *node)
{
    if (node->begin < 0 || node->end <= unit->use_ends[node->begin])
        return true;
    int last = past_call(unit->tokens, token_from(unit->tokens, node->begin));
    return node->begins_in_macro && node->ends_in_macro &&
           node->end <= token_at(unit->tokens, last)->end;
}

static void unmark_directives(const Unit *unit, const char *source)
{
    for (int i = 0; i < unit->tokens->count; i++) {
        const Token *token = token_at(unit->tokens, i);
        if (token->in_directive)
            mark(unit, token->begin, token->end, NULL);
    }
    for (int at = 0; source[at]; at++) {
        if (source[at] != unit->tree->text[at])
            unit->owners[at] = NULL;
    }
}

/* Goes by name, since the tree does not show the macros that other macros use. */
static void mark_macros(const Unit *unit)
{
    const Tokens *tokens = unit->tokens;
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    guint known = 0;

    do {
        known = g_hash_table_size(used);
        for (int i = 0; i < tokens->count; i++) {
            if (unit->owners[token_at(tokens, i)->begin])
                g_hash_table_add(used, (void *)token_at(tokens, i)->text);
        }
        for (int i = 0; i < tokens->count; i++) {
            const char *name = token_at(tokens, i + 2)->text;
            if (!g_str_equal(token_directive(tokens, i), "define") ||
                !g_hash_table_contains(used, name))
                continue;
            int head = defines_function(tokens, i) ? past_call(tokens, i + 2) : i + 2;
            mark(unit, token_at(tokens, head)->end,
                 token_at(tokens, token_ending_line(tokens, i))->end, name);
        }
    } while (known < g_hash_table_size(used));
}

void unit_find_live_code(Unit *unit, const char *source, const GPtrArray *kernels)
{
    for (guint i = 0; i < kernels->len; i++) {
        const Ast *kernel = tree_function(unit->tree, kernels->pdata[i]);
        if (kernel)
            g_ptr_array_add(unit->functions, (void *)kernel);
    }
    guint kernel_count = unit->functions->len;
    functions_add_callees(unit->functions);

    find_uses(unit);
    for (guint i = 0; i < unit->functions->len; i++) {
        const Ast *function = unit->functions->pdata[i];
        const Ast *part = function;
        /* A kernel's signature belongs to the contract; another function's is fair game. */
        if (i < kernel_count && !unit_is_expanded(unit, function))
            part = ast_body(function);
        mark(unit, part->begin, part->end, function->name);
    }
    unmark_directives(unit, source);
    mark_macros(unit);
}
