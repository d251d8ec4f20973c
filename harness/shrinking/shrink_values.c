/* Each distinct value of a buffer gets its rank among those of its sign: 1, 2, 3 or -1, -2, -3.
 * Zeros stay, and so do signs, ties and distinctness, on which a contract may rely. Where the
 * failure needs a value as it is, halving the set of replaced values finds which. */
#include "shrinking/shrink.h"

enum {
    MOST_ELEMENTS = 1024,
    MOST_TOLD_APART = 32 /* distinct values; more are replaced all together or not at all */
};

typedef struct {
    uint64_t rank, bits, plain;
    bool replaced;
} Distinct;

typedef struct {
    Search *search;
    const Buffer *buffer;
    GArray *elements; /* the bits of each, as drawn */
    GArray *values;   /* the distinct ones, ascending */
    bool ordered;     /* then replacing only some would spoil the order */
} Simplifier;

static bool is_pattern(const Buffer *buffer, const char *const *names)
{
    return buffer->fill && buffer->fill->kind == CONTENT_PATTERN &&
           g_strv_contains(names, buffer->fill->pattern->name);
}

static bool is_ordered(const Buffer *buffer)
{
    return is_pattern(buffer, (const char *const[]){"sorted", "descending", NULL});
}

/* The other patterns mean something that other values would not: positions, intervals or bits. */
static bool is_free(const Buffer *buffer)
{
    static const char *const names[] = {"random",       "wide",       "raw",         "all-equal",
                                        "few-distinct", "adjacent",   "limits",      "all-min",
                                        "all-max",      "all-lowest", "all-highest", "positive",
                                        "both-zeros",   "infinities", "nan",         "denormal",
                                        "peak",         "dip",        NULL};
    bool has_sign = buffer->type->kind != TYPE_UNSIGNED;
    return is_pattern(buffer, names) || is_ordered(buffer) ||
           (has_sign && is_pattern(buffer, (const char *const[]){"negative", NULL}));
}

/* Whether a check expects given contents, which hold for the input as drawn only. */
static bool expects_contents(const Plan *plan)
{
    for (guint i = 0; i < plan->expected->len; i++) {
        if (!content_is_derived(g_array_index(plan->expected, Expected, i).content))
            return true;
    }
    return false;
}

/* What a kernel that only a reference judges computes is unknown, so its floats stay below 1. */
static bool takes_any_number(const Plan *plan)
{
    return plan->checks->len > 0 && !plan->has_reference && !plan->expected->len;
}

static int by_rank(const void *left, const void *right)
{
    const Distinct *a = left;
    const Distinct *b = right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->bits > b->bits) - (a->bits < b->bits);
}

static Distinct *find_value(const Simplifier *simplifier, uint64_t bits, guint *place)
{
    Distinct key = {.rank = type_rank(simplifier->buffer->type, bits), .bits = bits};
    GArray *values = simplifier->values;
    return g_array_binary_search(values, &key, by_rank, place)
               ? &g_array_index(values, Distinct, *place)
               : NULL;
}

static void list_values(Simplifier *simplifier, bool any_number)
{
    const Type *type = simplifier->buffer->type;
    GArray *values = simplifier->values;
    int64_t number = 0;

    for (guint k = 0, place = 0; k < simplifier->elements->len; k++) {
        uint64_t bits = g_array_index(simplifier->elements, uint64_t, k);
        Distinct value = {.rank = type_rank(type, bits), .bits = bits};
        if (value.rank == type_rank(type, 0) || find_value(simplifier, bits, &place))
            continue;
        g_array_append_val(values, value);
        g_array_sort(values, by_rank);
        number -= value.rank < type_rank(type, 0);
    }

    bool fractions = type->kind == TYPE_FLOAT && !any_number;
    long double unit = 1.0L / (long double)(UINT64_C(1) << g_bit_storage(values->len));
    for (guint i = 0; i < values->len; i++, number++) {
        number += number == 0;
        g_array_index(values, Distinct, i).plain =
            fractions ? type_from_real(type, unit * (long double)number)
                      : type_from_int(type, number);
    }
}

static void mark(const Simplifier *simplifier, guint from, guint to, bool replaced)
{
    for (guint i = from; i < to; i++)
        g_array_index(simplifier->values, Distinct, i).replaced = replaced;
}

/* Whether the marked replacements in [from, to) change something, and make no two values one. */
static bool is_worth_trying(const Simplifier *simplifier, guint from, guint to)
{
    bool changes = false;
    for (guint i = from, place = 0; i < to; i++) {
        const Distinct *value = &g_array_index(simplifier->values, Distinct, i);
        const Distinct *other = find_value(simplifier, value->plain, &place);
        if (other && !other->replaced)
            return false;
        changes = changes || value->plain != value->bits;
    }
    return changes;
}

static bool try_marked(const Simplifier *simplifier)
{
    const Specimen *best = search_best(simplifier->search);
    g_autoptr(json_t) inputs = best->inputs ? json_copy(best->inputs) : json_object();
    json_t *list = json_array();

    for (guint k = 0, place = 0; k < simplifier->elements->len; k++) {
        uint64_t bits = g_array_index(simplifier->elements, uint64_t, k);
        const Distinct *value = find_value(simplifier, bits, &place);
        bits = value && value->replaced ? value->plain : bits;
        json_array_append_new(list, json_integer((json_int_t)bits));
    }
    json_object_set_new(inputs, simplifier->buffer->name, list);
    return search_try(simplifier->search, best->plan->id, best->seed, inputs);
}

static void replace(const Simplifier *simplifier, guint from, guint to)
{
    mark(simplifier, from, to, true);
    if (is_worth_trying(simplifier, from, to) && try_marked(simplifier))
        return;
    mark(simplifier, from, to, false);
    if (to - from > 1 && to - from <= MOST_TOLD_APART && !simplifier->ordered) {
        replace(simplifier, from, (from + to) / 2);
        replace(simplifier, (from + to) / 2, to);
    }
}

static void simplify(Search *search, const Plan *plan, const Buffer *buffer)
{
    View packed = view_packed(&buffer->layout);
    g_autofree void *drawn = g_malloc_n(view_count(&packed), buffer->type->size);
    g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Distinct));
    Simplifier simplifier = {search, buffer, elements, values, is_ordered(buffer)};

    content_write(buffer->fill, &packed, NULL, drawn, NULL);
    for (uint64_t k = 0; k < view_count(&packed); k++) {
        uint64_t bits = type_load(buffer->type, drawn, k);
        g_array_append_val(elements, bits);
    }
    list_values(&simplifier, takes_any_number(plan));
    replace(&simplifier, 0, values->len);
}

void shrink_values(Search *search)
{
    /* The search keeps each specimen that was once the best, so this plan stays. */
    const Plan *plan = search_best(search)->plan;
    if (expects_contents(plan))
        return;
    for (guint i = 0; i < plan->buffers->len && search_has_time(search); i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (is_free(buffer) && view_count(&buffer->layout) <= MOST_ELEMENTS)
            simplify(search, plan, buffer);
    }
}
