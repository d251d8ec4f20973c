#include "benchmark/samples.h"

#include <stdlib.h>

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quartile(const double *sorted, size_t count, size_t which)
{
    size_t quarters = (count - 1) * which;
    double below = sorted[quarters / 4];
    return below + (sorted[(quarters + 3) / 4] - below) * (double)(quarters % 4) / 4;
}

Summary samples_summarise(const GArray *samples)
{
    size_t count = samples->len;
    g_autofree double *sorted = g_memdup2(samples->data, count * sizeof(double));

    qsort(sorted, count, sizeof *sorted, compare);
    return (Summary){count, quartile(sorted, count, 2), sorted[0], sorted[count - 1],
                     quartile(sorted, count, 3) - quartile(sorted, count, 1)};
}
