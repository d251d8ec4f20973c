/* The top-k oracle against a selection that compares as C does. */
#include "stage.h"

#include <inttypes.h>
#include <math.h>

enum {
    ROUNDS = 1500,
    MOST_KEYS = 8,
    SLICES = 2,
};

static const char *const types[] = {"uchar", "int", "ulong", "float", "double"};
static const char *const patterns[] = {"random", "few-distinct", "limits", "all-equal"};
static const char *const float_patterns[] = {"both-zeros", "nan", "infinities"};

typedef struct {
    Stage *stage;
    uint64_t n, k;
    bool descending, sorted, stable, has_keys;
} Top;

static Top draw_case(uint64_t *state)
{
    const char *type = PICK(state, types);
    bool is_special = strchr("fd", *type) && draw(state, 2);
    const char *pattern = is_special ? PICK(state, float_patterns) : PICK(state, patterns);
    Top top = {.n = 1 + draw(state, MOST_KEYS)};

    top.k = 1 + draw(state, top.n);
    top.descending = draw(state, 2);
    top.sorted = draw(state, 2);
    top.stable = draw(state, 2);
    top.has_keys = draw(state, 2);
    top.stage = stage_new(
        *state,
        "buffers:\n"
        "  keys: {type: %s, fill: %s, layout: {length: %" PRIu64 ", slices: 2, stride: 2}}\n"
        "  top: {type: %s, layout: {length: %" PRIu64 ", slices: 2}}\n"
        "  at: {type: int, layout: {length: %" PRIu64 ", slices: 2, offset: 1}}\n"
        "check: [top-k: {keys: keys, indices: at, %sorder: %s, sorted: %d, stable: %d, nan: last}]",
        type, pattern, top.n, type, top.k, top.k, top.has_keys ? "top-keys: top, " : "",
        top.descending ? "descending" : "ascending", top.sorted, top.stable);
    return top;
}

static bool beats(const Top *top, uint64_t slice, uint64_t a, uint64_t b)
{
    const Type *type = stage_view(top->stage, "keys")->type;
    long double x = type_to_real(type, stage_input(top->stage, "keys", slice * top->n + a));
    long double y = type_to_real(type, stage_input(top->stage, "keys", slice * top->n + b));

    if (isnan(y))
        return !isnan(x);
    return top->descending ? x > y : x < y;
}

static void rank_positions(const Top *top, uint64_t slice, uint64_t *order)
{
    for (uint64_t i = 0; i < top->n; i++) {
        uint64_t at = i;
        for (; at > 0 && beats(top, slice, i, order[at - 1]); at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
}

static void answer(const Top *top, uint64_t slice, const uint64_t *order)
{
    for (uint64_t i = 0; i < top->k; i++) {
        stage_set(top->stage, "at", slice * top->k + i, order[i]);
        if (top->has_keys)
            stage_set(top->stage, "top", slice * top->k + i,
                      stage_input(top->stage, "keys", slice * top->n + order[i]));
    }
}

/* By the definition: nothing that comes later, or is left out, beats what is taken. */
static const char *verdict_on(const Top *top, uint64_t slice, const uint64_t *order)
{
    const char *verdict = "pass";

    for (uint64_t i = 0; i < top->k; i++) {
        for (uint64_t j = top->sorted ? i + 1 : top->k; j < top->n; j++) {
            if (beats(top, slice, order[j], order[i]))
                return "mismatch";
            if (top->stable && !beats(top, slice, order[i], order[j]) && order[j] < order[i])
                verdict = "unstable";
        }
    }
    return verdict;
}

static void test_top_k__any_selection_is_judged_by_the_definition(G_GNUC_UNUSED void **unused)
{
    size_t mismatches = 0;
    size_t unstable = 0;

    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        uint64_t state = seed;
        uint64_t order[MOST_KEYS] = {0};
        Top top = draw_case(&state);
        for (uint64_t slice = 0; slice < SLICES; slice++) {
            rank_positions(&top, slice, order);
            answer(&top, slice, order);
        }
        assert_string_equal(stage_verdict(top.stage), "pass");

        uint64_t a = draw(&state, top.n);
        uint64_t b = draw(&state, top.n);
        uint64_t held = order[a];
        order[a] = order[b];
        order[b] = held;
        answer(&top, SLICES - 1, order);
        const char *verdict = verdict_on(&top, SLICES - 1, order);
        assert_string_equal(stage_verdict(top.stage), verdict);
        mismatches += g_str_equal(verdict, "mismatch");
        unstable += g_str_equal(verdict, "unstable");

        if (top.k > 1) {
            order[1] = order[0];
            answer(&top, SLICES - 1, order);
            assert_string_equal(stage_verdict(top.stage), "mismatch");
        }
        stage_free(top.stage);
    }
    assert_true(mismatches > ROUNDS / 20 && unstable > ROUNDS / 20);
}

#define SMALL_CASE(keys, check)                                                                    \
    stage_new(1, "buffers: {k: {type: int, fill: " keys "}, t: {type: int, count: 2},\n"           \
                 "  v: {type: int, count: 4, fill: index}, w: {type: int, count: 2}}\n"            \
                 "check: [top-k: {keys: k, " check "}]")

static const char *verdict_of(Stage *stage, const char *name, uint64_t first, uint64_t second)
{
    stage_set(stage, name, 0, first);
    stage_set(stage, name, 1, second);
    return stage_verdict(stage);
}

static void test_top_k__keys_alone_are_counted(G_GNUC_UNUSED void **unused)
{
    g_autoptr(Stage) once = SMALL_CASE("[5, 9, 1, 7]", "top-keys: t");
    assert_string_equal(verdict_of(once, "t", 9, 7), "pass");
    assert_string_equal(verdict_of(once, "t", 9, 9), "mismatch");
    assert_string_equal(verdict_of(once, "t", 9, 8), "mismatch");

    g_autoptr(Stage) twice = SMALL_CASE("[9, 9, 1, 7]", "top-keys: t");
    assert_string_equal(verdict_of(twice, "t", 9, 9), "pass");
    assert_string_equal(verdict_of(twice, "t", 9, 7), "mismatch");
}

static void test_top_k__values_go_with_their_keys(G_GNUC_UNUSED void **unused)
{
    g_autoptr(Stage) stage = SMALL_CASE("[5, 9, 1, 7]", "top-keys: t, values: v, top-values: w");
    verdict_of(stage, "t", 9, 7);
    assert_string_equal(verdict_of(stage, "w", 1, 3), "pass");
    assert_string_equal(verdict_of(stage, "w", 3, 1), "mismatch");
}

static void test_top_k__an_index_must_point_at_a_key(G_GNUC_UNUSED void **unused)
{
    g_autoptr(Stage) stage = SMALL_CASE("[9, 5, 1, 7]", "indices: w, first-index: 1");
    assert_string_equal(verdict_of(stage, "w", 1, 4), "pass");
    assert_string_equal(verdict_of(stage, "w", 0, 4), "mismatch");
    assert_string_equal(verdict_of(stage, "w", 5, 4), "mismatch");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_top_k__any_selection_is_judged_by_the_definition),
        cmocka_unit_test(test_top_k__keys_alone_are_counted),
        cmocka_unit_test(test_top_k__values_go_with_their_keys),
        cmocka_unit_test(test_top_k__an_index_must_point_at_a_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
