/* What a kernel's text suggests about its launch. These are patterns, not a parse: a wrong clue
 * costs only a worse guess. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    unsigned dims;       /* in which it asks for a work-item's id; 0 if it asks for no id at all */
    unsigned local_dims; /* likewise, for a local id */
    bool uses_sub_groups;
    bool is_serial;     /* it asks for no id, and has a loop, as a task for one item does */
    bool knows_groups;  /* whether work-items of different groups can tell each other apart */
    char *array_size;   /* the macro or number that sizes its first local array; may be NULL */
    bool array_is_tile; /* it has two dimensions, or its size is a product of two macros */
    char *text;         /* of the kernel, and of the functions and macros that it uses */
} Clues;

/* The functions and macros of a program, by their names. */
typedef struct Definitions Definitions;

/* `code` is a whole program without comments, and `expanded` the same after preprocessing. That
 * must outlive the result. */
Definitions *definitions_read(const char *code, const char *expanded);
void definitions_free(Definitions *definitions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definitions, definitions_free)

Clues clues_read(const Definitions *definitions, const char *kernel);
void clues_clear(Clues *clues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)

/* Whether the kernel stores at places that it reads from `buffer`, as in `out[buffer[i]] = x`. */
bool clues_scatter_by(const Clues *clues, const char *buffer);

/* The type of pixel that the kernel reads from an image, or writes to it. */
const char *clues_pixel_type(const Clues *clues, const char *image);
