/* What a kernel's text suggests about its launch. These are patterns, not a parse: a wrong clue
 * costs only a worse guess. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    unsigned dims;     /* in which it asks for a work-item's id; 0 if it asks for no id at all */
    bool knows_groups; /* whether work-items of different groups can tell each other apart */
    char *array_size;  /* the macro or number that sizes its first local array; may be NULL */
    char *text;        /* of the kernel, and of the functions and macros that it uses */
} Clues;

/* `code` is a whole program, without comments. */
Clues clues_read(const char *code, const char *kernel);
void clues_clear(Clues *clues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)

/* Whether the kernel stores at places that it reads from `buffer`, as in `out[buffer[i]] = x`. */
bool clues_scatter_by(const Clues *clues, const char *buffer);
