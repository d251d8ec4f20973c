/* What a list of timings comes to. */
#pragma once

#include "support/json.h"

typedef struct {
    size_t count;
    double median, least, most;
    double spread; /* the interquartile range */
} Summary;

/* For a JSON array of at least one number. Quartiles interpolate between neighbours. */
Summary samples_summarise(const json_t *samples);
