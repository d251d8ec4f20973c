/* What a plan's buffers hold before the first step, and what its checks expect. Needs no device. */
#pragma once

#include "plan/plan.h"

/* An array of them. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostBuffer, host_buffers_free)

/* Gives buffers other fills. `inputs`, which may be NULL, maps a buffer's name to the bits of each
 * element of its layout. Fills that derive from such a buffer follow it. */
void inputs_replace(Plan *plan, const json_t *inputs);

/* The buffers, with `guard` bytes on each side, and `poison` wherever no fill goes. These two
 * return NULL after making the outcome say why. */
HostBuffer *inputs_make(const Plan *plan, size_t guard, Poison *poison, Outcome *outcome);

/* A buffer for each of `plan->expected`. */
HostBuffer *inputs_expected(const Plan *plan, const HostBuffer *before, Outcome *outcome);
