/* What a plan's buffers hold before the first step. */
#pragma once

#include "plan/plan.h"
#include "worker/host_buffer.h"

/* Gives buffers other fills. `inputs`, which may be NULL, maps a buffer's name to the bits of each
 * element of its layout. Fills that derive from such a buffer follow it. */
void inputs_replace(Plan *plan, const json_t *inputs);

/* An HostBuffer for each buffer, with `guard` bytes on each side; NULL after making the outcome say
 * why. Needs no device. */
GPtrArray *inputs_make(const Plan *plan, size_t guard, Outcome *outcome);

/* The host_buffer_data() of each image. The caller frees the array. */
void **host_buffers_data(const GPtrArray *images);
