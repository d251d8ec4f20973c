/* What a kernel's calls and declarations suggest about its launch. A wrong clue costs only a worse
 * first guess. */
#pragma once

#include "program/tree.h"

/* Reads a file of which only the types and the kernels' signatures need to compile. */
Tree *clues_read_file(const char *source, const char *options, GError **error);

/* They come from the kernel and from the functions that it reaches. */
typedef struct {
    GPtrArray *functions; /* the kernel, and then those */

    /* Each has a bit for each dimension in which it asks for that id. */
    unsigned local_ids, global_ids, group_ids;

    bool uses_sub_groups, has_local_memory, has_barrier, has_atomic, has_loop;
    uint64_t array_length; /* of the rows of its first local array; else 0 */
    uint64_t array_rows;   /* 0 unless that array has two dimensions */
    GArray *numbers;       /* the uint64_t lengths and constants that could be a group's size */
    GHashTable *pixels;    /* for an image's name, the Type that is read from it or written to it */
} Clues;

Clues clues_read(const Signature *kernel);
void clues_clear(Clues *clues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)

/* The bits of the dimensions that a call for an id may ask about. */
unsigned clues_dimensions(const Ast *call);
