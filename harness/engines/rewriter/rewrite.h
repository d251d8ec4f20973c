/* Rewrites a program so that it checks its own accesses and barriers, with kernels/checker/. */
#pragma once

#include "program/tree.h"

/* A place in the source that can report a problem. */
typedef struct {
    int at;            /* in the tree's text */
    int guard_at;      /* of the condition that decides whether a barrier is reached; else -1 */
    const char *name;  /* of the variable that it is about; may be NULL */
    const char *doubt; /* a noun phrase for what cannot be decided here; NULL at an access */
    bool is_presumed;  /* its ballot is for a barrier that might not have been reached anyway */
} Site;

/* What some code has that bears on the meaning of a race in it. */
typedef enum {
    HAS_ATOMICS = 1 << 0,
    HAS_ORDERS = 1 << 1, /* fences, memory orders or compare-and-swaps */
    HAS_COPIES = 1 << 2, /* asynchronous ones */
} Synchronization;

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
    const char *obstacle; /* why it cannot be checked, or NULL */
    int doubt;            /* a site whose doubt each launch has; -1 if there is none */
    int poll;             /* a site at which it may wait for another group; likewise */
    unsigned synchronization;
    bool needs_local; /* whether the checker needs local memory of its own */
} CheckedKernel;

typedef struct {
    Tree *tree;
    char *text; /* goes after the checker's */
    GArray *sites;
    GPtrArray *kernels;
    unsigned accesses; /* how many of the sites are no doubts */
    bool has_sub_group_barriers, has_async_copies, has_generic_pointers;
    unsigned searched; /* as kernels/checker/item.cl describes it */
} Rewritten;

/* Takes over the tree. */
Rewritten *rewrite(Tree *tree);
void rewritten_free(Rewritten *rewritten);

/* NULL if there is none. */
const CheckedKernel *rewritten_kernel(const Rewritten *rewritten, const char *name);
