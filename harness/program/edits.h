/* Changes to a text. Passes add them in any order, and all places are offsets into the original. */
#pragma once

#include <glib.h>

typedef struct TextEdits TextEdits;

/* `text` is borrowed. */
TextEdits *text_edits_new(const char *text);
void text_edits_free(TextEdits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextEdits, text_edits_free)

/* Puts `text` in place of the bytes from `begin` up to `end`, which may be none. Edits that begin
 * at one place apply in the order in which they were added. */
void text_edits_replace(TextEdits *edits, int begin, int end, const char *text);

/* The edited text from `begin` up to `end`, which must hold every edit. The caller frees it. */
char *text_edits_print(TextEdits *edits, int begin, int end);
