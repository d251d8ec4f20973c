/* Adds edits to the program's text, at a cursor that only moves forward. */
#include "engines/rewriter/rewriter.h"

#include <inttypes.h>

void copy_to(Rewriter *rewriter, int offset)
{
    rewriter->cursor = MAX(rewriter->cursor, offset);
}

void skip_to(Rewriter *rewriter, int offset)
{
    if (offset > rewriter->cursor)
        text_edits_replace(rewriter->edits, rewriter->cursor, offset, "");
    copy_to(rewriter, offset);
}

G_GNUC_PRINTF(2, 0)
static void insert(Rewriter *rewriter, const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    text_edits_replace(rewriter->edits, rewriter->cursor, rewriter->cursor, text);
}

void emit(Rewriter *rewriter, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    insert(rewriter, format, args);
    va_end(args);
}

void emit_before(Rewriter *rewriter, const Ast *node, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (node->begin < rewriter->cursor || node->end < node->begin)
        add_obstacle(rewriter, node, "an expression that starts or ends inside a built-in macro");
    copy_to(rewriter, node->begin);
    emit(rewriter, " ");
    insert(rewriter, format, args);
    va_end(args);
}

void emit_after(Rewriter *rewriter, const Ast *node, const char *text)
{
    copy_to(rewriter, node->end);
    emit(rewriter, "%s", text);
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
    g_array_append_vals(sites, &(Site){.at = place_of(node), .guard_at = -1, .name = name}, 1);
    rewriter->result->accesses++;
    return sites->len - 1;
}

unsigned add_doubtful_site(Rewriter *rewriter, const Ast *node, const char *what)
{
    GArray *sites = rewriter->result->sites;
    g_array_append_vals(sites, &(Site){.at = place_of(node), .guard_at = -1, .doubt = what}, 1);
    return sites->len - 1;
}

void add_doubt(Rewriter *rewriter, const Ast *node, const char *what)
{
    if (rewriter->function->doubt < 0 && !rewriter->unevaluated)
        rewriter->function->doubt = (int)add_doubtful_site(rewriter, node, what);
}

void add_obstacle(Rewriter *rewriter, const Ast *node, const char *what)
{
    SourcePlace place = tree_place(rewriter->tree, place_of(node));
    if (!rewriter->function->obstacle)
        rewriter->function->obstacle =
            arena_keep(&rewriter->result->tree->arena,
                       g_strdup_printf("%s:%" PRId64 " has %s", place.file, place.line, what));
}
