#include "program/branches.h"

#include "program/tokens.h"

/* The number is that of the token with which the directive before it starts. */
#define MARK "clvet_after_%d"

static bool is_conditional(const char *directive)
{
    return g_str_has_prefix(directive, "if") || g_str_has_prefix(directive, "el") ||
           g_str_equal(directive, "endif");
}

char *branches_probe(const char *source)
{
    static const char *const defining[] = {"define", "undef", "include", NULL};
    g_autoptr(Tokens) tokens = tokens_read(source);
    g_autoptr(GString) probe = g_string_new(NULL);
    bool has_condition = false;

    for (int i = 0; i < tokens->count; i = token_ending_line(tokens, i) + 1) {
        const char *directive = token_directive(tokens, i);
        int begin = token_at(tokens, i)->begin;
        int end = token_at(tokens, token_ending_line(tokens, i))->end;
        if (is_conditional(directive) || g_strv_contains(defining, directive))
            g_string_append_printf(probe, "%.*s\n", end - begin, source + begin);
        if (is_conditional(directive)) {
            g_string_append_printf(probe, "__kernel void " MARK "(void) {}\n", i);
            has_condition = true;
        }
    }
    return has_condition ? g_strdup(probe->str) : NULL;
}

char *branches_settle(const char *source, const char *kept)
{
    g_autoptr(Tokens) tokens = tokens_read(source);
    g_autoptr(Tokens) names = tokens_read(kept);
    char *settled = g_strdup(source);
    bool is_live = true;

    for (int i = 0; i < tokens->count; i = token_ending_line(tokens, i) + 1) {
        bool is_condition = is_conditional(token_directive(tokens, i));
        if (is_condition) {
            g_autofree char *mark = g_strdup_printf(MARK, i);
            is_live = tokens_have(names, mark);
        }
        int end = token_at(tokens, token_ending_line(tokens, i))->end;
        for (int at = token_at(tokens, i)->begin; (is_condition || !is_live) && at < end; at++)
            settled[at] = source[at] == '\n' ? '\n' : ' ';
    }
    return settled;
}
