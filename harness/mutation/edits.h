/* The faults that can be planted in one program. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Replaces the bytes from `start` to `end` of the program's text. */
typedef struct {
    const char *kind; /* one of edit_operators */
    size_t start, end;
    const char *replacement;
    const char *owner; /* the function or macro that it is in */
    const char *file;
    unsigned line;
} Edit;

extern const char *const edit_operators[];

/* The edits (Edit) to the code that `kernels` (const char *) can reach when `source` is built with
 * `options`. Their text is in `arena`. `settled` is as branches_settle() gives it. */
GArray *edits_find(const char *source, const char *settled, const char *options,
                   const GPtrArray *kernels, Arena *arena, GError **error);
