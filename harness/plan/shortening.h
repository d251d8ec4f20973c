/* Cuts down a case that has numbers in place of parameters, as a captured launch has. */
#pragma once

#include "plan/plan.h"

/* The length of a plan's one launch of one dimension: a number that is both an integer argument and
 * the count of a buffer, and that the work-items just cover. 0 if there is none. */
uint64_t plan_length(const Plan *plan);

/* Puts a smaller `length` in each of those places. The checks no longer hold, and are dropped. */
void plan_shorten(Plan *plan, uint64_t length);
