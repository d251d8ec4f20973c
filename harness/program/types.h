/* The types of OpenCL C, laid out as on a device with 64-bit addresses. */
#pragma once

#include "core/type.h"

/* The order is that of the checker's spaces in kernels/checker/state.h. */
typedef enum {
    SPACE_LOCAL,
    SPACE_GLOBAL,
    SPACE_CONSTANT,
    SPACE_PRIVATE,
    SPACE_GENERIC,
} Space;

/* With two underscores in front. */
extern const char *const space_keywords[];

typedef enum {
    CTYPE_NONE,    /* of a node that has no type, such as a statement */
    CTYPE_UNKNOWN, /* only its qualifiers are known */
    CTYPE_VOID,
    CTYPE_BOOL,
    CTYPE_NUMBER,
    CTYPE_ENUM,
    CTYPE_ATOMIC,
    CTYPE_VECTOR,
    CTYPE_POINTER,
    CTYPE_ARRAY,
    CTYPE_STRUCT,
    CTYPE_UNION,
    CTYPE_IMAGE,
    CTYPE_SAMPLER,
    CTYPE_HANDLE, /* an event, a queue, a pipe or a reservation in one */
    CTYPE_FUNCTION,
} CTypeKind;

typedef struct CType CType;

typedef struct {
    const char *name;
    const CType *type;
    uint64_t offset;
} CMember;

/* What all qualified forms of a struct or a union share. It is empty until it has been defined. */
typedef struct {
    uint64_t size, alignment;
    size_t count;
    CMember *members;
} Layout;

struct CType {
    CTypeKind kind;
    Space space; /* where an object of this type lies */
    bool is_const, is_volatile;
    const Type *number;       /* of a number, an enum, an atomic or a vector's lanes; else NULL */
    const CType *element;     /* of an array; what a pointer points to; what a function returns */
    uint64_t length;          /* of an array; 0 if it has none */
    unsigned lanes;           /* of a vector; otherwise 0 */
    const Layout *layout;     /* of a struct, a union or an enum; may be NULL */
    uint64_t asked_alignment; /* by a typedef's attribute; otherwise 0 */

    /* As the source names it, without qualifiers: `uint`, `float4`, `real_t`, `struct cell`,
     * `image2d_t`. Empty for a pointer, an array or a function that no typedef names. */
    const char *name;
    /* In full, as clang writes it. Only the type of a node has this, and not its parts. */
    const char *spelling;
};

/* In bytes; 0 if it is not known, as for an image or an array without a length. */
uint64_t ctype_size(const CType *type);
uint64_t ctype_alignment(const CType *type);

/* Whether it is a number, a bool or a pointer. */
bool ctype_is_scalar(const CType *type);

/* The elements of an array, through all its dimensions; otherwise the type itself. */
const CType *ctype_innermost(const CType *type);
