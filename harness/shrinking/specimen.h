/* A case with its exact input, and how large it is. */
#pragma once

#include "plan/plan.h"
#include "supervisor/verdict.h"

typedef struct {
    Plan *plan; /* with `inputs` put in */
    uint64_t seed;
    json_t *inputs;  /* as in Attempt; may be NULL */
    char *source;    /* in place of the suite's; may be NULL */
    json_t *pinned;  /* as in Attempt */
    uint64_t length; /* likewise */
    Verdict verdict; /* of its last run */
} Specimen;

/* NULL if the case does not plan for `device`. */
Specimen *specimen_new(const Group *group, const char *id, uint64_t seed, json_t *inputs,
                       const DeviceInfo *device, GError **error);
/* The same case with this `source`, which may be NULL, and judged by these outputs. */
Specimen *specimen_pin(const Specimen *specimen, const char *source, json_t *outputs,
                       const DeviceInfo *device);
/* Does nothing if `length` is 0. */
void specimen_shorten(Specimen *specimen, uint64_t length);
void specimen_free(Specimen *specimen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Specimen, specimen_free)

/* The elements of its largest input, or without inputs of its largest buffer. Gaps, structs and
 * derived tables do not count. */
uint64_t specimen_elements(const Specimen *specimen);

/* Orders specimens by their elements, then by memory with gaps, then by work-items. */
int specimen_compare(const Specimen *a, const Specimen *b);
