/* Sets up a case without a device, so that a test can play the kernel's part. */
#pragma once

#include "core/random.h"
#include "plan/plan.h"
#include "support/records.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct {
    Suite *suite;
    Plan *plan;
    HostBuffer *before, *after;
    unsigned flushed_size;
} Stage;

/* The text is the `buffers` and `check` of a suite without steps. `after` starts as `before`. */
Stage *stage_new(uint64_t seed, const char *format, ...) G_GNUC_PRINTF(2, 3);
void stage_free(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

const View *stage_view(const Stage *stage, const char *name);

/* Element `k` of the buffer's layout, counting slice after slice. */
uint64_t stage_input(const Stage *stage, const char *name, uint64_t k);
uint64_t stage_get(const Stage *stage, const char *name, uint64_t k);
void stage_set(Stage *stage, const char *name, uint64_t k, uint64_t bits);

/* The bytes of a buffer after the steps. */
void *stage_bytes(const Stage *stage, const char *name);

/* Leaves the stage as it is. */
Outcome stage_judge(const Stage *stage);

/* The kind of the first finding, or else "pass", "skip" or "error". */
const char *stage_verdict(const Stage *stage);

/* A number below `limit`; `state` is the seed at first. */
static inline uint64_t draw(uint64_t *state, uint64_t limit)
{
    *state = random_at(*state, 0);
    return *state % limit;
}

#define PICK(state, array) ((array)[draw(state, G_N_ELEMENTS(array))])
