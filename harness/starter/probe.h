/* Asks clang about a kernel file, so that clvet parses no C of its own. */
#pragma once

#include "data/type_names.h"
#include "starter/signatures.h"

typedef struct Probe Probe;

/* What a type's name stands for. All zero if the compiler cannot tell, as for an image. */
typedef struct {
    VectorType plain; /* its scalar is NULL for a struct and the like */
    uint64_t size, alignment;
} TypeFacts;

/* `offered` is as for dialect_find(). `source` is borrowed. */
Probe *probe_open(const char *source, const char *options, const char *offered, GError **error);
void probe_free(Probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)

const Dialect *probe_dialect(const Probe *probe);

/* As signatures_read() gives them. */
const json_t *probe_kernels(const Probe *probe);

/* Asks clang all the questions that have been put since the last call, together. Returns whether
 * there were any. Until a question has been through here, the functions below answer it with 0. */
bool probe_settle(Probe *probe);

TypeFacts probe_type(Probe *probe, const char *name);

/* The value of a positive constant, such as a macro; 0 if it is none. */
uint64_t probe_constant(Probe *probe, const char *expression);
