/* Copies the program's text, with more put in. */
#include "engines/rewriter/rewriter.h"

#include <inttypes.h>

void copy_to(Rewriter *rewriter, int offset)
{
    if (offset > rewriter->cursor)
        g_string_append_len(rewriter->text, rewriter->tree->text + rewriter->cursor,
                            offset - rewriter->cursor);
    skip_to(rewriter, offset);
}

void skip_to(Rewriter *rewriter, int offset)
{
    rewriter->cursor = MAX(rewriter->cursor, offset);
}

void emit(Rewriter *rewriter, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(rewriter->text, format, args);
    va_end(args);
}

void emit_before(Rewriter *rewriter, const Ast *node, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (node->begin < rewriter->cursor || node->end < node->begin)
        add_obstacle(rewriter, node, "an expression that starts or ends inside a built-in macro");
    copy_to(rewriter, node->begin);
    g_string_append_c(rewriter->text, ' ');
    g_string_append_vprintf(rewriter->text, format, args);
    va_end(args);
}

void emit_after(Rewriter *rewriter, const Ast *node, const char *text)
{
    copy_to(rewriter, node->end);
    g_string_append(rewriter->text, text);
}

static int place_of(const Ast *node)
{
    while (node->begin < 0 && node->parent)
        node = node->parent;
    return node->begin;
}

unsigned add_site(Rewriter *rewriter, const Ast *node, const char *name)
{
    GArray *sites = rewriter->result->sites;
    g_array_append_vals(sites, &(Site){place_of(node), -1, name}, 1);
    return sites->len - 1;
}

void add_obstacle(Rewriter *rewriter, const Ast *node, const char *what)
{
    int64_t line = 0;
    const char *file = tree_line(rewriter->tree, place_of(node), &line);
    if (!rewriter->function->obstacle)
        rewriter->function->obstacle =
            arena_keep(&rewriter->result->tree->arena,
                       g_strdup_printf("%s:%" PRId64 " has %s", file, line, what));
}
