/* Asks an OpenCL compiler about a kernel file, so that clvet parses no C of its own. */
#pragma once

#include "data/type_names.h"
#include "supervisor/workers.h"

typedef struct Probe Probe;

/* What a type's name stands for. All zero if the compiler cannot tell, as for an image. */
typedef struct {
    VectorType plain; /* its scalar is NULL for a struct and the like */
    uint64_t size, alignment;
} TypeFacts;

/* Builds `source`. `device` is as for --device; NULL means Oclgrind, which is quick and is what an
 * audit builds with, or the default device if that fails. `source` and `options` are borrowed. */
Probe *probe_open(const char *source, const char *options, const char *device, GError **error);
void probe_free(Probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)

/* As kernel_describe() makes them. */
const json_t *probe_kernels(const Probe *probe);

TypeFacts probe_type(Probe *probe, const char *name);

/* The value of a positive constant, such as a macro; 0 if it is none. */
uint64_t probe_constant(Probe *probe, const char *expression);
