#include "mutation/unit.h"

#include <string.h>

void unit_edit(Unit *unit, const char *kind, Span span, const char *replacement)
{
    bool live = span.begin >= 0 && span.begin < span.end;
    for (int at = span.begin; live && at < span.end; at++)
        live = unit->owners[at] != NULL;
    if (!live)
        return;

    SourcePlace place = tree_place(unit->tree, span.begin);
    Edit edit = {
        .kind = kind,
        .start = (size_t)span.begin,
        .end = (size_t)span.end,
        .replacement = arena_keep(unit->arena, g_strdup(replacement)),
        .owner = arena_keep(unit->arena, g_strdup(unit->owners[span.begin])),
        .file = arena_keep(unit->arena, g_strdup(place.file)),
        .line = (unsigned)place.line,
    };
    g_array_append_val(unit->edits, edit);
}

GArray *edits_find(const char *source, const char *settled, const char *options,
                   const GPtrArray *kernels, Arena *arena, GError **error)
{
    /* An error such as a call of a vendor's function leaves the rest of the tree usable. */
    g_auto(SourceLanguage) language = language_of_options(options);
    g_autoptr(Tree) tree = tree_read(settled, &language, READ_AS_WRITTEN | READ_FORGIVING, error);
    if (!tree)
        return NULL;

    g_autoptr(Tokens) tokens = tokens_read(settled);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autofree const char **owners = g_new0(const char *, strlen(source) + 1);
    g_autofree int *use_ends = g_new0(int, strlen(source) + 1);
    Unit unit = {.tree = tree,
                 .tokens = tokens,
                 .functions = functions,
                 .owners = owners,
                 .use_ends = use_ends,
                 .edits = g_array_new(FALSE, FALSE, sizeof(Edit)),
                 .arena = arena};

    unit_find_live_code(&unit, source, kernels);
    unit_edit_tokens(&unit);
    unit_edit_trees(&unit);
    return unit.edits;
}
