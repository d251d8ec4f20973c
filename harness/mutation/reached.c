#include "mutation/reached.h"

#include "program/tokens.h"

static char *name_line(const char *file, unsigned line)
{
    return g_strdup_printf("%s:%u", file, line);
}

GHashTable *lines_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void lines_add(const Coverage *coverage, GHashTable *ran, GHashTable *counted)
{
    g_autoptr(GPtrArray) files = coverage_files(coverage);

    for (guint i = 0; i < files->len; i++) {
        const CoveredFile *file = files->pdata[i];
        g_autoptr(GPtrArray) counts = covered_file_list(file);
        for (guint k = 0; k < counts->len; k++) {
            const Counted *count = counts->pdata[k];
            g_hash_table_add(counted, name_line(file->path, count->line));
            if (count->counts[0] || count->counts[1])
                g_hash_table_add(ran, name_line(file->path, count->line));
        }
    }
}

static bool ends_statement(const Tokens *tokens, int index)
{
    return token_is(tokens, index, ";") || token_is(tokens, index, "{") ||
           token_is(tokens, index, "}");
}

static unsigned count_lines(const char *source, size_t from, size_t to)
{
    unsigned lines = 0;
    for (size_t at = from; at < to; at++)
        lines += source[at] == '\n';
    return lines;
}

GStrv mutant_lines(const Mutant *mutant)
{
    const Edit *edit = &mutant->edit;
    g_autoptr(Tokens) tokens = tokens_read(mutant->source);
    int first = token_from(tokens, (int)edit->start);
    int last = token_from(tokens, (int)edit->end);

    while (first > 0 && !ends_statement(tokens, first - 1))
        first--;
    while (last < tokens->count - 1 && !ends_statement(tokens, last))
        last++;
    for (int i = first; i <= last; i++) {
        if (token_at(tokens, i)->in_directive || token_is(tokens, i, "case"))
            return NULL;
    }

    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    unsigned before = count_lines(mutant->source, token_at(tokens, first)->begin, edit->start);
    unsigned after = count_lines(mutant->source, edit->start, token_at(tokens, last)->begin);
    for (unsigned line = edit->line - before; line <= edit->line + after; line++) {
        g_autofree char *name = name_line(edit->file, line);
        g_strv_builder_add(lines, name);
    }
    return g_strv_builder_end(lines);
}

bool lines_have_any(GHashTable *lines, char *const *wanted)
{
    while (*wanted && !g_hash_table_contains(lines, *wanted))
        wanted++;
    return *wanted;
}
