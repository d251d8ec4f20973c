#include "plan/rounding.h"

#include <glib.h>
#include <math.h>

enum {
    MOST_SAMPLES = 1 << 16
};

static double magnitude_at(const Type *type, const void *elements, uint64_t i)
{
    return (double)fabsl(type_to_real(type, type_load(type, elements, i)));
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double typical_magnitude(const Type *type, const void *elements, const uint8_t *ignored,
                         uint64_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_double_hash, g_double_equal);
    g_autofree double *distinct = g_new(double, MIN(count, MOST_SAMPLES) + 1);
    size_t found = 0;

    for (uint64_t i = 0; type->kind == TYPE_FLOAT && i < count && found < MOST_SAMPLES; i++) {
        distinct[found] = magnitude_at(type, elements, i);
        if (!(ignored && ignored[i]) && isfinite(distinct[found]) &&
            !g_hash_table_contains(seen, &distinct[found]))
            g_hash_table_add(seen, &distinct[found++]);
    }
    qsort(distinct, found, sizeof *distinct, by_size);
    return found > 1 ? distinct[(found - 1) / 4] : 0;
}

/* The absolute part is for results that cancel to nearly 0, whose error goes by the size of their
 * neighbours. An element that dwarfs the typical one is no such neighbour, but a sentinel. */
Tolerance tolerance_for_rounding(const Type *type, const void *elements, const uint8_t *ignored,
                                 uint64_t count, double typical_input)
{
    if (type->kind != TYPE_FLOAT)
        return (Tolerance){0};

    double share = type->size == 8 ? 1e-10 : type->size == 4 ? 1e-4 : 1e-2;
    double typical = fmax(typical_magnitude(type, elements, ignored, count), typical_input);
    double limit = typical * (type->size == 2 ? 32 : 4096);
    double largest = 0;

    for (uint64_t i = 0; i < count; i++) {
        double magnitude = magnitude_at(type, elements, i);
        if (ignored && ignored[i])
            continue;
        if (isfinite(magnitude))
            largest = fmax(largest, magnitude <= limit ? magnitude : typical);
    }
    return (Tolerance){.absolute = largest * share / 10, .relative = share};
}
