/* The sort oracle against an insertion sort that compares as C does. */
#include "stage.h"

#include <inttypes.h>
#include <math.h>

enum {
    ROUNDS = 400
};

static const char *const types[] = {"uchar", "short", "int",   "uint",
                                    "long",  "ulong", "float", "double"};
static const char *const patterns[] = {"random", "few-distinct", "limits", "all-equal", "adjacent"};
static const char *const float_patterns[] = {"both-zeros", "nan", "infinities", "denormal"};

static long double key_at(const Stage *stage, uint64_t k)
{
    return type_to_real(stage_view(stage, "k")->type, stage_get(stage, "k", k));
}

static bool precedes(long double a, long double b, bool descending)
{
    return isnan(b) ? !isnan(a) : (descending ? a > b : a < b);
}

static void swap(Stage *stage, const char *name, uint64_t i, uint64_t j)
{
    uint64_t held = stage_get(stage, name, i);
    stage_set(stage, name, i, stage_get(stage, name, j));
    stage_set(stage, name, j, held);
}

static void swap_pairs(Stage *stage, uint64_t i, uint64_t j)
{
    swap(stage, "k", i, j);
    swap(stage, "v", i, j);
}

static void sort(Stage *stage, bool descending)
{
    const View *view = stage_view(stage, "k");
    for (uint64_t k = 0; k < view_count(view); k++) {
        for (uint64_t i = k; i % view->length; i--) {
            if (precedes(key_at(stage, i), key_at(stage, i - 1), descending))
                swap_pairs(stage, i, i - 1);
        }
    }
}

/* A random case, rightly sorted. `*at` is a random element that is not the first of its slice. */
static Stage *sorted_case(uint64_t seed, bool stable, bool *descending, uint64_t *at)
{
    uint64_t state = seed;
    const char *type = PICK(&state, types);
    bool special = strchr("fd", *type) && draw(&state, 2);
    const char *pattern = special ? PICK(&state, float_patterns) : PICK(&state, patterns);
    uint64_t length = 2 + draw(&state, 20);

    *descending = draw(&state, 2);
    Stage *stage =
        stage_new(seed,
                  "buffers:\n"
                  "  k: {type: %s, fill: %s, layout: {length: %" PRIu64
                  ", slices: 3, stride: 2, offset: 1}}\n"
                  "  v: {type: uint, fill: index,\n"
                  "      layout: {length: %" PRIu64 ", slices: 3, stride: 3, slice-stride: 1}}\n"
                  "check: [sort: {keys: k, values: v, order: %s, stable: %d, nan: last}]\n",
                  type, pattern, length, length, *descending ? "descending" : "ascending", stable);
    sort(stage, *descending);
    *at = draw(&state, 3) * length + 1 + draw(&state, length - 1);
    return stage;
}

static void test_sort__swapped_neighbours_fail_unless_they_tie(G_GNUC_UNUSED void **state)
{
    size_t ties = 0;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        bool descending = false;
        bool stable = seed % 2;
        uint64_t at = 0;
        g_autoptr(Stage) stage = sorted_case(seed, stable, &descending, &at);
        assert_string_equal(stage_verdict(stage), "pass");

        bool tie = !precedes(key_at(stage, at - 1), key_at(stage, at), descending);
        const char *for_tie = stable ? "unstable" : "pass";
        swap_pairs(stage, at - 1, at);
        assert_string_equal(stage_verdict(stage), tie ? for_tie : "mismatch");
        ties += tie;
    }
    assert_in_range(ties, ROUNDS / 5, ROUNDS * 4 / 5);
}

static void test_sort__any_changed_bit_fails(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        bool descending = false;
        uint64_t at = 0;
        uint64_t random = seed;
        g_autoptr(Stage) stage = sorted_case(seed, false, &descending, &at);
        const char *name = seed % 2 ? "k" : "v";
        uint64_t bit = UINT64_C(1)
                       << draw(&random, UINT64_C(8) * stage_view(stage, name)->type->size);
        stage_set(stage, name, at, stage_get(stage, name, at) ^ bit);
        assert_string_equal(stage_verdict(stage), "mismatch");
    }
}

static void test_sort__a_doubled_pair_fails(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        bool descending = false;
        uint64_t at = 0;
        g_autoptr(Stage) stage = sorted_case(seed, false, &descending, &at);
        stage_set(stage, "k", at, stage_get(stage, "k", at - 1));
        stage_set(stage, "v", at, stage_get(stage, "v", at - 1));
        assert_string_equal(stage_verdict(stage), "mismatch");
    }
}

static void test_sort__a_write_to_a_gap_is_out_of_bounds(G_GNUC_UNUSED void **state)
{
    bool descending = false;
    uint64_t at = 0;
    g_autoptr(Stage) stage = sorted_case(1, true, &descending, &at);
    *(char *)stage_bytes(stage, "k") ^= 1;
    assert_string_equal(stage_verdict(stage), "out-of-bounds");
}

#define SMALL_CASE(keys, check)                                                                    \
    stage_new(1, "buffers: {k: {type: float, fill: " keys "}, i: {type: int, count: 3},\n"         \
                 "  v: {type: int, count: 3, fill: index}}\ncheck: [sort: {keys: k, " check "}]")

static void test_sort__zeros_tie_but_keep_their_signs(G_GNUC_UNUSED void **state)
{
    g_autoptr(Stage) stage = SMALL_CASE("[0.0, -0.0, 1]", "values: v, stable: true");
    assert_string_equal(stage_verdict(stage), "pass");
    swap(stage, "k", 0, 1);
    assert_string_equal(stage_verdict(stage), "mismatch");
    swap(stage, "v", 0, 1);
    assert_string_equal(stage_verdict(stage), "unstable");
}

static void test_sort__nan_frees_the_order_but_not_the_pairs(G_GNUC_UNUSED void **state)
{
    g_autoptr(Stage) any = SMALL_CASE("[2, nan, 1]", "values: v");
    g_autoptr(Stage) last = SMALL_CASE("[nan, 1, 2]", "values: v, nan: last");
    g_autoptr(Stage) first = SMALL_CASE("[nan, 1, 2]", "values: v, nan: first");
    assert_string_equal(stage_verdict(any), "pass");
    assert_string_equal(stage_verdict(last), "mismatch");
    assert_string_equal(stage_verdict(first), "pass");
    swap(any, "v", 0, 2);
    assert_string_equal(stage_verdict(any), "mismatch");
}

static void test_sort__argsort_takes_only_permutations_that_sort(G_GNUC_UNUSED void **state)
{
    g_autoptr(Stage) stage = SMALL_CASE("[5, 1, 5]", "indices: i, stable: true");

    for (int code = 0; code < 5 * 5 * 5; code++) {
        int indices[] = {code / 25 - 1, code / 5 % 5 - 1, code % 5 - 1};
        memcpy(stage_bytes(stage, "i"), indices, sizeof indices);
        const char *expected = "mismatch";
        if (indices[0] == 1 && indices[1] * indices[2] == 0 && indices[1] + indices[2] == 2)
            expected = indices[1] == 0 ? "pass" : "unstable";
        assert_string_equal(stage_verdict(stage), expected);
    }
}

static void test_sort__long_slices_are_judged_alike(G_GNUC_UNUSED void **state)
{
    const uint64_t length = 1 << 18;
    g_autoptr(Stage) stage =
        stage_new(1, "buffers: {k: {type: uchar, count: 1 << 18, fill: sorted},"
                     " v: {type: uint, count: 1 << 18, fill: index}}\n"
                     "check: [sort: {keys: k, values: v, stable: true}]");
    assert_string_equal(stage_verdict(stage), "pass");
    swap_pairs(stage, 4, 5);
    assert_string_equal(stage_verdict(stage), "unstable");
    swap_pairs(stage, 4, 5);
    stage_set(stage, "v", length - 1, length);
    assert_string_equal(stage_verdict(stage), "mismatch");
    stage_set(stage, "v", length - 1, length - 1);
    swap_pairs(stage, 0, length - 1);
    assert_string_equal(stage_verdict(stage), "mismatch");
}

static void test_sort__the_finding_shows_decimal_and_hex(G_GNUC_UNUSED void **state)
{
    g_autoptr(Stage) stage = SMALL_CASE("[1, 2.5, 2]", "values: v");
    g_auto(Outcome) outcome = stage_judge(stage);
    assert_string_equal(outcome.findings->detail,
                        "k[1]: expected 2 (0x40000000), got 2.5 (0x40200000)\n"
                        "k[2]: expected 2.5 (0x40200000), got 2 (0x40000000)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sort__swapped_neighbours_fail_unless_they_tie),
        cmocka_unit_test(test_sort__any_changed_bit_fails),
        cmocka_unit_test(test_sort__a_doubled_pair_fails),
        cmocka_unit_test(test_sort__a_write_to_a_gap_is_out_of_bounds),
        cmocka_unit_test(test_sort__zeros_tie_but_keep_their_signs),
        cmocka_unit_test(test_sort__nan_frees_the_order_but_not_the_pairs),
        cmocka_unit_test(test_sort__argsort_takes_only_permutations_that_sort),
        cmocka_unit_test(test_sort__long_slices_are_judged_alike),
        cmocka_unit_test(test_sort__the_finding_shows_decimal_and_hex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
