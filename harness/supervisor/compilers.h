/* The compiler options that --sweep tries beside the default. */
#pragma once

#include "plan/plan.h"

#include <stdbool.h>

typedef struct {
    const char *name; /* in a case id, as `compiler=NAME` */
    const char *options;
    Language language; /* that the device must offer; LANGUAGE_COUNT if any will do */
    unsigned width;    /* of sub-group, that it asks of every kernel; else 0 */
} Compiler;

/* NULL past the last. */
const Compiler *compiler_at(size_t index);

bool compiler_is_offered(const Compiler *compiler, const DeviceInfo *device);

/* A width is only for a case that leaves its own open. */
bool compiler_suits(const Compiler *compiler, const Plan *plan);

/* The id of the case `id` when built this way. */
char *compiler_case_id(const Compiler *compiler, const char *id);

/* `others`, and then the compiler's own options. Either may be NULL. */
char *compiler_options(const Compiler *compiler, const char *others);
