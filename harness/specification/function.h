/* What OpenCL C says of a built-in function or an operator. Each family has a table of them. */
#pragma once

#include "data/type_names.h"
#include "specification/bounds.h"
#include "support/arena.h"

enum {
    MAX_OPERANDS = 3,
    MAX_LANES = 16,
};

/* One call, and the lane of its result that is asked for. */
typedef struct {
    const Type *type, *result;
    unsigned lanes, lane;
    Real x, y, z; /* in that lane */
    Real vectors[MAX_OPERANDS][MAX_LANES];
    uint64_t bits[MAX_OPERANDS][MAX_LANES];
} Operands;

typedef enum {
    TAKES_SIGNED = 1 << 0,
    TAKES_UNSIGNED = 1 << 1,
    TAKES_FLOAT = 1 << 2,
    TAKES_DOUBLE = 1 << 3,
    TAKES_INTEGERS = TAKES_SIGNED | TAKES_UNSIGNED,
    TAKES_REALS = TAKES_FLOAT | TAKES_DOUBLE,
} Takes;

/* A signature has a letter for the result, and then one for each operand:
 *
 *   T  the case's type                    t  a scalar of it
 *   I  int, with as many lanes            i  a scalar int
 *   U  unsigned, of the same size         S  signed, of the same size
 *   W  of twice the size                  B  what a comparison gives
 *   H  half, with as many lanes           D  the type that `converts_to` names */
typedef struct {
    const char *name, *signature;
    Real (*reference)(const Operands *);
    Real (*unary)(Real); /* in place of `reference`, as is `binary` */
    Real (*binary)(Real, Real);

    /* The error bound. With none of these, the result is correctly rounded. */
    double ulps;
    bool exact_in_double;
    Real (*error)(const Operands *, Real exact);
    Rounding rounding;
    bool either_zero; /* the sign of a zero is left open */

    /* The edge cases to which `ulps` does not apply, besides a result of 0. By default, they are
     * those in which an x of 0 or infinity gives 1 or -1. */
    bool (*is_prescribed)(const Operands *);

    /* Which calls there are. */
    Takes takes; /* 0 for all that its family takes */
    bool (*exists)(VectorType type);
    bool (*is_defined)(const Operands *);
    bool tame;            /* operands are of moderate size */
    bool mixes_lanes;     /* a lane of the result depends on other lanes */
    bool avoids_flushing; /* a device without denormals has other rules for it near zero */

    /* How to call it: by default, by its name. `t` and `k` are a spare T and a spare I. */
    const char *code;
    const char *load, *store; /* for H: the function, with `#` where the number of lanes goes */
    const Type *converts_to;
} Function;

/* The functions of a family share a kernel. */
typedef struct {
    const Function *functions; /* ends with a nameless one */
    Takes takes;
    bool needs_c_2;
    unsigned most_lanes; /* unless 0, a kernel has only functions with so many lanes in all */
} Family;

extern const Family family_math, family_exact_math, family_half_math, family_common,
    family_geometric, family_relational, family_selection, family_integer, family_integer_2,
    family_half_storage;

Family family_conversions(Arena *arena);

/* Operand `index` of sample `sample`. The first samples pair the edge values with each other, and
 * a later `attempt` is always random. */
typedef struct {
    uint64_t seed, sample;
    unsigned attempt;
    bool tame;
} Draw;

uint64_t draw_operand(Draw draw, const Type *type, unsigned index);
