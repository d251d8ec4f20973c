#include "starter/amount.h"

#include <glib.h>
#include <inttypes.h>

enum {
    LARGEST_PLUS = 32
};

static uint64_t power(uint64_t base, unsigned exponent)
{
    return exponent ? base * power(base, exponent - 1) : 1;
}

uint64_t amount_value(Amount amount, Scale scale)
{
    return amount.factor * power(scale.n, amount.n) * power(scale.groups, amount.groups) *
               power(scale.wg, amount.wg) * power(scale.wg_y, amount.wg_y) +
           amount.plus;
}

bool amount_varies(Amount amount)
{
    return amount.n || amount.groups;
}

bool amount_equal(Amount a, Amount b)
{
    return a.factor == b.factor && a.n == b.n && a.groups == b.groups && a.wg == b.wg &&
           a.wg_y == b.wg_y && a.plus == b.plus;
}

static void multiply(GString *text, const char *name, unsigned times)
{
    for (unsigned i = 0; i < times; i++)
        g_string_append_printf(text, "%s%s", text->len ? " * " : "", name);
}

const char *amount_spell(Amount amount)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (amount.factor != 1 || !(amount_varies(amount) || amount.wg))
        g_string_printf(text, "%" PRIu64, amount.factor);
    multiply(text, "n", amount.n);
    multiply(text, "groups", amount.groups);
    multiply(text, "wg", amount.wg);
    multiply(text, "wg_y", amount.wg_y);
    if (amount.plus)
        g_string_append_printf(text, " + %" PRIu64, amount.plus);
    return g_intern_string(text->str);
}

/* `form` has a factor of 1. */
static Amount fit_form(Amount form, const Scale *cases, const uint64_t *needed, size_t count)
{
    uint64_t first = amount_value(form, cases[0]);
    Amount above = form;
    Amount with_rest = form;

    with_rest.factor = needed[0] / first;
    with_rest.plus = needed[0] % first;
    bool is_exact = with_rest.factor && with_rest.plus <= MIN(LARGEST_PLUS, first / 2);
    for (size_t i = 0; i < count; i++) {
        uint64_t unit = amount_value(form, cases[i]);
        above.factor = MAX(above.factor, (needed[i] + unit - 1) / unit);
        is_exact &= amount_value(with_rest, cases[i]) == needed[i];
    }
    return is_exact ? with_rest : above;
}

Amount amount_fit(const Scale *cases, const uint64_t *needed, size_t count, bool is_local)
{
    /* Of those that fit equally well, the first is taken. */
    static const Amount forms[] = {
        {1, .wg = 1, .wg_y = 1},
        {1, .wg = 1},
        {1, .n = 2},
        {1, .n = 1},
        {1, .groups = 1, .wg = 1},
        {1},
        {1, .groups = 1},
        {1, .n = 1, .groups = 1},
        {1, .groups = 2},
        {1, .n = 1, .groups = 2},
        {1, .n = 2, .groups = 1},
        {1, .n = 3},
    };
    Amount best = {0};
    uint64_t least = UINT64_MAX;

    for (const Amount *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        bool is_of_group = form->wg && !form->groups;
        if ((is_of_group && !is_local) || (form->wg_y && cases->wg_y == 1) ||
            (form->wg && cases->wg == 1) || (form->groups && cases->groups == 1))
            continue;

        Amount amount = fit_form(*form, cases, needed, count);
        uint64_t total = 0;
        for (size_t i = 0; i < count; i++)
            total += amount_value(amount, cases[i]);
        if (total < least) {
            least = total;
            best = amount;
        }
    }
    return best;
}
