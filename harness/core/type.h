/* OpenCL's scalar types. An element travels as its bits, zero-extended to 64. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum {
    TYPE_UNSIGNED,
    TYPE_SIGNED,
    TYPE_FLOAT
} TypeKind;

typedef struct {
    const char *name;
    TypeKind kind;
    unsigned size;      /* in bytes */
    unsigned precision; /* the bits of a whole number that it holds exactly */
} Type;

typedef struct {
    const Type *scalar;
    unsigned lanes;
} VectorType;

/* Finds `float`, `uint4` and the like. */
bool vector_type_find(const char *name, VectorType *type, GError **error);

/* Also the alignment. Three lanes take the room of four. */
size_t vector_type_size(VectorType type);

/* The scalar type of this name, which must exist. */
const Type *type_named(const char *name);

static inline uint64_t type_mask(const Type *type)
{
    return UINT64_MAX >> (64 - 8 * type->size);
}

static inline uint64_t type_sign_bit(const Type *type)
{
    return UINT64_C(1) << (8 * type->size - 1);
}

/* Hosts and devices are little-endian; the worker refuses a device that is not. */
static inline uint64_t type_load(const Type *type, const void *elements, uint64_t index)
{
    uint64_t bits = 0;
    const char *at = (const char *)elements + index * type->size;
    if (type->size == 4)
        memcpy(&bits, at, 4); /* a constant size makes the common case one move */
    else
        memcpy(&bits, at, type->size);
    return bits;
}

static inline void type_store(const Type *type, void *elements, uint64_t index, uint64_t bits)
{
    char *at = (char *)elements + index * type->size;
    if (type->size == 4)
        memcpy(at, &bits, 4);
    else
        memcpy(at, &bits, type->size);
}

/* The ends of the order: for floats, the infinities. */
uint64_t type_lowest(const Type *type);
uint64_t type_highest(const Type *type);

/* The ends of the finite values. */
uint64_t type_min(const Type *type);
uint64_t type_max(const Type *type);

bool type_is_nan(const Type *type, uint64_t bits);

/* Orders elements as `<` does: -0 ties with +0. Every NaN gets UINT64_MAX. Neighbouring floats
 * have neighbouring ranks. */
uint64_t type_rank(const Type *type, uint64_t bits);

/* Whether `number` is within the type's range. */
bool type_holds(const Type *type, int64_t number);

/* Integers wrap and floats round. */
uint64_t type_from_int(const Type *type, int64_t number);
uint64_t type_from_real(const Type *type, long double number); /* float types only */

int64_t type_to_int(const Type *type, uint64_t bits); /* integer types only */
long double type_to_real(const Type *type, uint64_t bits);

/* Reads a decimal or hexadecimal number; fails if it is none or does not fit. */
bool type_parse(const Type *type, const char *text, uint64_t *bits, GError **error);

/* In decimal and in hex: `1.5 (0x3fc00000)`. */
char *type_format(const Type *type, uint64_t bits);
