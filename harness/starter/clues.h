/* What a kernel's code suggests about its launch. A wrong clue costs only a worse guess. */
#pragma once

#include "program/tokens.h"
#include "program/tree.h"

/* A kernel file as it is written. */
typedef struct {
    Tree *tree;
    Tokens *tokens;
    GHashTable *sizes; /* for each macro that sizes a local array, an enumerator with its value */
} Reading;

/* Only the types and the kernels' signatures need to compile. */
bool reading_make(const char *source, const char *options, Reading *reading, GError **error);
void reading_clear(Reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

/* They come from the kernel and from the functions that it reaches. */
typedef struct {
    unsigned dims;       /* in which it asks for a global or local id; 0 if it asks for none */
    unsigned local_dims; /* likewise, for a local id */
    bool uses_sub_groups;
    bool has_loop;
    bool is_parallel;    /* it asks for some id, or has a barrier or an atomic */
    bool knows_groups;   /* whether work-items of different groups can tell each other apart */
    uint64_t array_size; /* the macro or number that sizes its first local array; else 0 */
    bool array_is_tile;  /* an array has two dimensions, or its size is a product of two macros */
    GHashTable *places;  /* the names of buffers that say where to store, as in `out[to[i]] = x` */
    GHashTable *pixels;  /* for an image's name, the Type that is read from it or written to it */
} Clues;

Clues clues_read(const Reading *reading, const Ast *kernel);
void clues_clear(Clues *clues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)
