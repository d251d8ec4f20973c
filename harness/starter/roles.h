/* What a kernel does with each of its parameters, as far as following their values through
 * variables and calls can tell. The order of the statements is ignored. */
#pragma once

#include "starter/clues.h"

/* A bit for each parameter. For a buffer it stands for the contents. */
typedef uint64_t Parameters;

enum {
    FOLLOWED_PARAMETERS = 60 /* any after these have no roles */
};

static inline Parameters parameter_bit(size_t index)
{
    return index < FOLLOWED_PARAMETERS ? UINT64_C(1) << index : 0;
}

typedef struct {
    unsigned first, last;
    bool follows_condition; /* on its first line, as in `if (i < n) a[i] = 0;` */
} LineSpan;

typedef struct {
    Parameters used;
    Parameters steering;    /* go into an address, or end a loop */
    Parameters controlling; /* go into a condition */

    /* Of integers, by the operators that they are given to. */
    Parameters bounds;    /* i < n, n - i, id % n */
    Parameters guards;    /* the bounds that an id is compared with */
    Parameters factors;   /* i * step */
    Parameters pitches;   /* row * pitch + column */
    Parameters per_item;  /* the factors of something that differs between neighbours */
    Parameters in_bytes;  /* go into a pointer to bytes, which is then cast */
    Parameters addends;   /* i + offset */
    Parameters distances; /* id - distance */
    Parameters nonzero;   /* i / parts, i - distance, last - 1, i += step */
    Parameters beside[FOLLOWED_PARAMETERS]; /* for a pitch, the others in the same sum */

    /* Of buffers. */
    Parameters recast;   /* their bytes are taken for a wider type */
    Parameters counters; /* atomics update them */
    Parameters binning;  /* choose an element to update, as in bins[digits[i]]++ */
    Parameters bounded_by[FOLLOWED_PARAMETERS]; /* n for a[i], where i is compared with n */

    GHashTable *on_line; /* the Parameters that go into each line, by its number */
    GArray *statements;  /* the LineSpan of each expression that is a statement */
} Roles;

Roles roles_read(const Tree *tree, const Signature *kernel, const Clues *clues);
void roles_clear(Roles *roles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Roles, roles_clear)

Parameters roles_on_line(const Roles *roles, unsigned line);
