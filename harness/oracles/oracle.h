/* Oracles judge buffers after the last step against buffers before the first. Each is one file and
 * a row in oracles.c. They are plain C, and share no code with what they judge. */
#pragma once

#include "core/outcome.h"
#include "oracles/export.h"
#include "plan/planner.h"
#include "suite/shape.h"

/* The bytes of each buffer, by its index in the plan. */
typedef struct {
    const Plan *plan;
    void *const *before;
    void *const *after;
    void *const *reference; /* after the reference's steps; NULL if it has none */
} Evidence;

typedef struct Oracle {
    Field field; /* its key under `check` */
    const void *(*plan)(Planner *planner, const Node *node);
    void (*judge)(const void *settings, const Evidence *evidence, Outcome *outcome);
    void (*export)(const void *settings, Export *out); /* the same judgement, for a reproducer */
} Oracle;

extern const Oracle oracle_sort, oracle_scan, oracle_reduce, oracle_histogram, oracle_unchanged,
    oracle_equals, oracle_reference;

/* NULL past the last. */
const Field *oracle_field(size_t index);
const Oracle *oracle_find(const char *name);

/* Runs the plan's checks, and then sees that nothing changed outside what they cover. That spoils
 * `evidence->after`. */
void oracles_judge(const Evidence *evidence, Outcome *outcome);
