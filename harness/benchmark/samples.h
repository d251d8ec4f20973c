/* What a list of timings comes to. */
#pragma once

#include <glib.h>

typedef struct {
    size_t count;
    double median, least, most;
    double spread; /* the interquartile range */
} Summary;

/* For at least one sample (double). Quartiles interpolate between neighbours. */
Summary samples_summarise(const GArray *samples);
