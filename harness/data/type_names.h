/* Types and their values, as suites and kernels spell them. */
#pragma once

#include "core/type.h"

#include <glib.h>

typedef struct {
    const Type *scalar;
    unsigned lanes;
} VectorType;

/* NULL past the last. */
const Type *scalar_type_at(size_t index);

/* Finds `float`, `uint4` and the like. */
bool vector_type_find(const char *name, VectorType *type, GError **error);

/* Also the alignment. Three lanes take the room of four. */
size_t vector_type_size(VectorType type);

/* Reads a decimal or hexadecimal number; fails if it is none or does not fit. */
bool type_parse(const Type *type, const char *text, uint64_t *bits, GError **error);
