/* What the driver's functions do. This is the only place that knows them by name. */
#pragma once

#include <stdbool.h>

typedef enum {
    EFFECT_UNKNOWN, /* none if it is given no pointer, as with sin() */
    EFFECT_NONE,    /* it touches no memory that a kernel could see, even if given a pointer */
    EFFECT_LOCAL_ID,
    EFFECT_GLOBAL_ID,
    EFFECT_GROUP_ID,
    EFFECT_BARRIER,       /* its arguments are the flags, and perhaps a scope */
    EFFECT_OTHER_BARRIER, /* a vendor's, whose rules are not known */
    EFFECT_FENCE,         /* that can release earlier writes */
    EFFECT_READ_FENCE,
    EFFECT_ATOMIC_INIT,
    EFFECT_ATOMIC_LOAD,
    EFFECT_ATOMIC_STORE,
    EFFECT_ATOMIC_UPDATE,
    EFFECT_ATOMIC_CMPXCHG,          /* of OpenCL C 1.x: it takes the expected value */
    EFFECT_ATOMIC_COMPARE_EXCHANGE, /* of OpenCL C 2.0: it takes a pointer to that */
    EFFECT_VECTOR_LOAD,
    EFFECT_VECTOR_STORE,
    EFFECT_SECOND_RESULT, /* it stores through its last argument, as sincos() does */
    EFFECT_ASYNC_COPY,
    EFFECT_ASYNC_STRIDED_COPY,
    EFFECT_ASYNC_WAIT,
    EFFECT_IMAGE_READ,
    EFFECT_IMAGE_WRITE,
} BuiltinEffect;

/* The work-items that must make a call together. */
typedef enum {
    CALLED_ALONE,
    CALLED_BY_SUB_GROUP,
    CALLED_BY_WORK_GROUP,
} BuiltinScope;

/* Whether the items of a work-group get the same result. */
typedef enum {
    UNIFORM_IF_ARGUMENTS_ARE,
    UNIFORM_ALWAYS,
    UNIFORM_NEVER,
} Uniformity;

typedef enum {
    TRAIT_ORDERED = 1 << 0,    /* it has a memory order, which is seq_cst unless one is given */
    TRAIT_HALVES = 1 << 1,     /* a load or store that converts from or to half */
    TRAIT_ALIGNED = 1 << 2,    /* one of those that needs the alignment of the whole vector */
    TRAIT_BY_REAL_ID = 1 << 3, /* it goes by the driver's own numbering of the work-items */
    TRAIT_POLLS = 1 << 4,      /* an atomic with which an item can wait for a value */
    TRAIT_GROUP_SIZE = 1 << 5, /* its result depends on the size of the work-group */
    TRAIT_SUB_GROUPS = 1 << 6, /* it has to do with sub-groups */
    TRAIT_EXCHANGES = 1 << 7,  /* an atomic whose new value does not depend on the old one */

    /* Each of these has no defined result for some arguments: */
    TRAIT_CONVERTS = 1 << 8, /* for a float that its integer cannot hold */
    TRAIT_CLAMPS = 1 << 9,   /* for a range that is empty */
    TRAIT_24_BITS = 1 << 10, /* for a factor that has more */
    TRAIT_PARTIAL = 1 << 11, /* for some other reason */
} BuiltinTrait;

typedef struct {
    const char *pattern; /* of its names, with * and ? as in a shell */
    BuiltinEffect effect;
    BuiltinScope scope;
    Uniformity uniformity;
    unsigned traits;
    const char *extension; /* that a device needs, as a suite's `requires` has it; may be NULL */
} Builtin;

/* Never NULL: any other name has EFFECT_UNKNOWN. */
const Builtin *builtin_named(const char *name);

bool builtin_is_atomic(const Builtin *builtin);

/* The elements that a vector load or store of this name moves. */
unsigned builtin_width(const char *name);
