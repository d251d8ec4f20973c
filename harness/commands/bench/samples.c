#include "commands/bench/samples.h"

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

Summary samples_summarise(const json_t *samples)
{
    size_t count = json_array_size(samples);
    g_autofree double *sorted = g_new(double, count);

    for (size_t i = 0; i < count; i++)
        sorted[i] = json_number_value(json_array_get(samples, i));
    qsort(sorted, count, sizeof *sorted, compare);
    return (Summary){count, quartile(sorted, count, 2), sorted[0], sorted[count - 1],
                     quartile(sorted, count, 3) - quartile(sorted, count, 1)};
}
