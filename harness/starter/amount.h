/* A number in a starter, which is spelt as a product of the suite's parameters so that it still
 * fits when those change. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What the parameters are in one case. */
typedef struct {
    uint64_t n, groups, wg, wg_y;
} Scale;

typedef struct {
    uint64_t factor;
    unsigned n, groups, wg, wg_y; /* the power of each */
    uint64_t plus;
} Amount;

uint64_t amount_value(Amount amount, Scale scale);

/* Whether it differs between the cases of a starter. */
bool amount_varies(Amount amount);

bool amount_equal(Amount a, Amount b);

/* As an expression, which lives as long as the program. */
const char *amount_spell(Amount amount);

/* The amount that is at least `needed[i]` in each case, with the least to spare. */
Amount amount_fit(const Scale *cases, const uint64_t *needed, size_t count, bool is_local);
