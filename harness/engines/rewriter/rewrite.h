/* Rewrites a program so that it checks its own accesses and barriers, with kernels/checker/. */
#pragma once

#include "program/tree.h"

/* A place in the source that can report a problem. */
typedef struct {
    int at;           /* in the tree's text */
    int guard_at;     /* of the condition that decides whether a barrier is reached; else -1 */
    const char *name; /* of the variable that it is about; may be NULL */
} Site;

/* Memory that a kernel's pointers can come from. Its slot is its place in the kernel's list. */
typedef struct {
    const Ast *declaration;
    Space space;
    int parameter; /* -1 for a variable that the program declares */
    bool is_const;
    uint64_t bytes;        /* of such a variable */
    unsigned element_size; /* 0 for a struct */
} Slot;

/* After its own parameters, it takes a shadow for each of those that point to global or constant
 * memory, and then those of CLV_HIDDEN. */
typedef struct {
    const char *name;
    GArray *slots;
    const char *obstacle;  /* why it cannot be checked, or NULL */
    GArray *unseen;        /* the sites (guint) of accesses that cannot be checked */
    bool writes_unseen[2]; /* whether those may write local, or global, memory */
    bool needs_local;      /* whether the checker needs local memory of its own */
} CheckedKernel;

typedef struct {
    Tree *tree;
    char *text; /* goes after the checker's */
    GArray *sites;
    GPtrArray *kernels;
    GArray *constants; /* a few numbers (guint) that it compares values with */
    bool has_sub_group_barriers, has_async_copies, has_hand_offs, has_generic_pointers;
    unsigned searched, open_spaces; /* as kernels/checker/item.cl describes them */
} Rewritten;

/* Takes over the tree. */
Rewritten *rewrite(Tree *tree);
void rewritten_free(Rewritten *rewritten);

/* NULL if there is none. */
const CheckedKernel *rewritten_kernel(const Rewritten *rewritten, const char *name);
