#include "program/edits.h"

typedef struct {
    int begin, end;
    const char *text;
} TextEdit;

struct TextEdits {
    const char *text;
    GArray *list;
    GStringChunk *pieces;
};

TextEdits *text_edits_new(const char *text)
{
    TextEdits *edits = g_new(TextEdits, 1);
    *edits =
        (TextEdits){text, g_array_new(FALSE, FALSE, sizeof(TextEdit)), g_string_chunk_new(4096)};
    return edits;
}

void text_edits_free(TextEdits *edits)
{
    g_array_unref(edits->list);
    g_string_chunk_free(edits->pieces);
    g_free(edits);
}

void text_edits_replace(TextEdits *edits, int begin, int end, const char *text)
{
    TextEdit edit = {begin, end, g_string_chunk_insert(edits->pieces, text)};
    g_array_append_val(edits->list, edit);
}

static int by_place(const void *left, const void *right)
{
    return ((const TextEdit *)left)->begin - ((const TextEdit *)right)->begin;
}

char *text_edits_print(TextEdits *edits, int begin, int end)
{
    GString *printed = g_string_new(NULL);
    int at = begin;

    g_array_sort(edits->list, by_place); /* which is stable */
    for (guint i = 0; i < edits->list->len; i++) {
        const TextEdit *edit = &g_array_index(edits->list, TextEdit, i);
        g_string_append_len(printed, edits->text + at, MAX(edit->begin - at, 0));
        g_string_append(printed, edit->text);
        at = MAX(at, edit->end);
    }
    g_string_append_len(printed, edits->text + at, MAX(end - at, 0));
    return g_string_free(printed, FALSE);
}
