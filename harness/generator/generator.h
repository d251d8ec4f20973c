/* Random kernels that are free of races and fully defined, with the results that they must give.
 * docs/driver-suites.md describes them. */
#pragma once

#include "core/executor.h"
#include "support/arena.h"

enum {
    LEAST_PROGRAM_WIDTH = 4
};

typedef enum {
    GENERATED_BUFFER,
    GENERATED_LOCAL,
    GENERATED_VALUE
} GeneratedKind;

typedef struct {
    GeneratedKind kind;
    const char *name;
    const Type *type;
    uint64_t count;
    const void *before; /* the elements of a buffer, or the value */
    const void *after;  /* NULL unless the kernel may write it */
} GeneratedArgument;

typedef struct {
    const char *source, *kernel, *options;
    Range range;
    GeneratedArgument *arguments;
    size_t argument_count;
    bool uses_doubles, uses_shuffles;
    uint64_t input_seed;
    uint64_t operations; /* of all work-items together */
    const char *form;    /* its control flow in a line; programs that fail alike tend to share it */
    const char **edits;  /* that might make it smaller, the boldest first; ends with NULL */
} Generated;

/* The program of this seed after `edits`, which are written one after the other. NULL if they make
 * it racy or undefined, or leave it no output. It lives in `arena`. Unless `width` is 0, it uses
 * sub-groups of that size, which is a power of two from LEAST_PROGRAM_WIDTH up. */
const Generated *generator_make(Arena *arena, uint64_t seed, unsigned width, const char *edits);
