/* The parameters of a case that shrinking may turn, and the values that its contract allows them.
 * Tables state no contract, so it is inferred from the values that they use. */
#pragma once

#include "plan/plan.h"

typedef struct {
    const char *name;
    const char *fallback; /* its default, if the case's id does not name it */
    GPtrArray *listed;    /* the values (char *) that the case's own group uses */
    GPtrArray *used;      /* those, and the ones of groups under the same contract */
    bool numeric;         /* all are whole numbers, none negative; then: */
    bool has_zero, powers_of_two;
    uint64_t factor; /* the largest power of two that divides them all */
} Knob;

/* Whether what suits the kernel of `other` suits that of `group` too. */
bool shares_contract(const Group *other, const Group *group);

/* A Knob for each parameter of the plan, and for each default that applies to it. Without
 * `trusting`, a default that no table varies is taken for a constant. The plan must outlive them.
 */
GPtrArray *knobs_find(const Plan *plan, bool trusting);

/* Values (char *) to try in place of `value`. For a number they are smaller ones, ascending: the
 * first few, those around powers of two, and ever closer ones. */
GPtrArray *knob_choices(const Knob *knob, const char *value);

/* The largest allowed number up to half of `value`; NULL if there is none. */
char *knob_half(const Knob *knob, const char *value);
