/* The values that a matrix gives one parameter: single values, ranges, and lists of both. */
#pragma once

#include "suite/document.h"

/* Adds how many values `axis` has, repeats included, without making them. The sum may stop
 * anywhere above MAX_CASES. */
bool axis_count(const Node *axis, uint64_t *count, GError **error);

/* The values (char *) of an axis that axis_count() has accepted, in order and once each. */
GPtrArray *axis_values(const Node *axis);
/* Frees each text that an earlier one equals. */
void axis_drop_repeats(GPtrArray *values);

/* A parameter's values, and the place of the one at hand. */
typedef struct {
    const char *name;
    GPtrArray *values;
    guint at;
} Axis;
