/* The scan, reduce and histogram oracles against the host's own arithmetic. */
#include "stage.h"

#include "core/interval.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum {
    ROUNDS = 300
};

static float as_float(uint64_t bits)
{
    return (float)type_to_real(&type_float, bits);
}

static uint64_t float_bits(float value)
{
    return type_from_real(&type_float, value);
}

static Stage *float_sum(uint64_t seed, const char *pattern, uint64_t n)
{
    return stage_new(
        seed,
        "buffers: {x: {type: float, count: %" PRIu64 ", fill: %s},\n"
        "  p: {type: float, count: 4}}\ncheck: [reduce: {op: sum, input: x, partials: p}]",
        n, pattern);
}

/* Shares the elements out among the partials at random, leaving out element `lost`. */
static void sum_in_parts(Stage *stage, uint64_t seed, uint64_t lost)
{
    float sums[4] = {0};
    for (uint64_t i = 0; i < stage_view(stage, "x")->length; i++) {
        if (i != lost)
            sums[draw(&seed, 4)] += as_float(stage_input(stage, "x", i));
    }
    memcpy(stage_bytes(stage, "p"), sums, sizeof sums);
}

static void test_reduce__any_order_of_float_addition_passes(G_GNUC_UNUSED void **state)
{
    static const char *const patterns[] = {"random", "positive", "negative", "sorted", "denormal"};
    for (uint64_t seed = 0, random = 0; seed < ROUNDS; seed++) {
        const char *pattern = PICK(&random, patterns);
        g_autoptr(Stage) stage = float_sum(seed, pattern, 1 + draw(&random, 300));
        sum_in_parts(stage, seed, UINT64_MAX);
        const char *verdict = stage_verdict(stage);

        /* The verdict is withheld exactly where zeros would do as well. */
        memset(stage_bytes(stage, "p"), 0, 4 * sizeof(float));
        bool zeros_fail = strcmp(stage_verdict(stage), "mismatch") == 0;
        assert_string_equal(verdict, zeros_fail ? "pass" : "skip");
    }
}

static void test_reduce__one_lost_element_fails_on_exact_input(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 0, random = 0; seed < 10; seed++) {
        g_autoptr(Stage) stage = float_sum(seed, "small", 50000);
        sum_in_parts(stage, seed, UINT64_MAX);
        assert_string_equal(stage_verdict(stage), "pass");
        sum_in_parts(stage, seed, draw(&random, 50000));
        assert_string_equal(stage_verdict(stage), "mismatch");
    }
}

static Stage *listed_floats(const char *op, const char *values, const char *output)
{
    return stage_new(1,
                     "buffers: {x: {type: float, fill: %s}, p: {type: float, count: %d}}\n"
                     "check: [reduce: {op: %s, input: x, %s: p}]",
                     values, strcmp(output, "result") == 0 ? 1 : 3, op, output);
}

static const char *verdict_on(Stage *stage, float a, float b, float c)
{
    const float values[] = {a, b, c};
    memcpy(stage_bytes(stage, "p"), values, stage_view(stage, "p")->length * sizeof(float));
    return stage_verdict(stage);
}

static void test_reduce__the_bound_is_the_stated_one(G_GNUC_UNUSED void **state)
{
    /* The sum is 0.1f, and (n - 1) * eps * sum|x| is 2 * eps * 2048.1. */
    g_autoptr(Stage) stage = listed_floats("sum", "[1024, 0.1, -1024]", "result");
    const float bound = 2 * FLT_EPSILON * 2048.1F;
    assert_string_equal(verdict_on(stage, 0.1F + 0.99F * bound, 0, 0), "pass");
    assert_string_equal(verdict_on(stage, 0.1F + 1.01F * bound, 0, 0), "mismatch");
    assert_string_equal(verdict_on(stage, 0.1F - 1.01F * bound, 0, 0), "mismatch");
    assert_string_equal(verdict_on(stage, NAN, 0, 0), "mismatch");
    assert_string_equal(verdict_on(stage, INFINITY, 0, 0), "mismatch");
}

static void test_reduce__partials_are_inputs_or_the_identity(G_GNUC_UNUSED void **state)
{
    g_autoptr(Stage) stage = listed_floats("min", "[3, 1]", "partials");
    assert_string_equal(stage_verdict(stage), "mismatch");
    assert_string_equal(verdict_on(stage, 3, 1, INFINITY), "pass");
    assert_string_equal(verdict_on(stage, INFINITY, INFINITY, 1), "pass");
    assert_string_equal(verdict_on(stage, 3, 1, FLT_MAX), "mismatch");
    assert_string_equal(verdict_on(stage, 3, 1, NAN), "mismatch");
    assert_string_equal(verdict_on(stage, 3, 1, 1), "mismatch");
    assert_string_equal(verdict_on(stage, 3, INFINITY, INFINITY), "mismatch");
}

static void test_reduce__poison_is_not_the_nan_that_was_due(G_GNUC_UNUSED void **state)
{
    g_autoptr(Stage) stage = listed_floats("sum", "[inf, -inf]", "result");
    assert_string_equal(stage_verdict(stage), "mismatch");
    assert_string_equal(verdict_on(stage, 2.5F, 0, 0), "mismatch");
    assert_string_equal(verdict_on(stage, NAN, 0, 0), "pass");
}

static void test_reduce__a_sum_that_may_overflow_is_no_pass(G_GNUC_UNUSED void **state)
{
    g_autoptr(Stage) stage = listed_floats("sum", "[3e38, 3e38, -3e38]", "result");
    assert_string_equal(verdict_on(stage, 3e38F, 0, 0), "error");
}

static void test_reduce__dot_product(G_GNUC_UNUSED void **state)
{
    g_autoptr(Stage) stage =
        stage_new(1, "buffers: {x: {type: float, fill: [2, 3]}, y: {type: int, fill: [-5, 7]},\n"
                     "  p: {type: float, count: 1}}\n"
                     "check: [reduce: {op: sum, input: x, times: y, result: p}]");
    stage_set(stage, "p", 0, float_bits(11));
    assert_string_equal(stage_verdict(stage), "pass");
    stage_set(stage, "p", 0, float_bits(11) + 1);
    assert_string_equal(stage_verdict(stage), "mismatch");
}

static int32_t apply(size_t op, int32_t a, int32_t b)
{
    const int32_t results[] = {(int32_t)((uint32_t)a + (uint32_t)b), MIN(a, b), MAX(a, b)};
    return results[op];
}

static void test_scan__right_passes_and_any_change_fails(G_GNUC_UNUSED void **state)
{
    static const char *const ops[] = {"sum", "min", "max"};
    static const int32_t identities[] = {0, INT32_MAX, INT32_MIN};

    for (uint64_t seed = 0, random = 0; seed < ROUNDS; seed++) {
        size_t op = draw(&random, 3);
        bool exclusive = draw(&random, 2);
        uint64_t n = 1 + draw(&random, 30);
        g_autoptr(Stage) stage = stage_new(seed,
                                           "buffers: {x: {type: int, layout: {length: %" PRIu64
                                           ", slices: 2}, fill: random}}\n"
                                           "check: [scan: {op: %s, input: x, exclusive: %d}]",
                                           n, ops[op], exclusive);

        int32_t running = 0;
        for (uint64_t k = 0; k < 2 * n; k++) {
            int32_t before = k % n ? running : identities[op];
            running = apply(op, before, (int32_t)stage_input(stage, "x", k));
            stage_set(stage, "x", k, (uint32_t)(exclusive ? before : running));
        }
        assert_string_equal(stage_verdict(stage), "pass");
        uint64_t at = draw(&random, 2 * n);
        stage_set(stage, "x", at, stage_get(stage, "x", at) ^ 1);
        assert_string_equal(stage_verdict(stage), "mismatch");
    }
}

static void test_scan__intervals_show_operands_in_the_wrong_order(G_GNUC_UNUSED void **state)
{
    for (int backwards = 0; backwards < 2; backwards++) {
        g_autoptr(Stage) stage =
            stage_new(1, "buffers: {x: {type: ulong, count: 9, fill: interval}}\n"
                         "check: [scan: {op: interval, input: x}]");
        uint64_t running = INTERVAL_IDENTITY;
        for (uint64_t k = 0; k < 9; k++) {
            uint64_t next = stage_input(stage, "x", k);
            running = backwards ? interval_join(next, running) : interval_join(running, next);
            stage_set(stage, "x", k, running);
        }
        assert_int_equal(running, backwards ? INTERVAL_BROKEN : 9);
        assert_string_equal(stage_verdict(stage), backwards ? "mismatch" : "pass");
    }
}

static void test_interval__joining_is_associative(G_GNUC_UNUSED void **state)
{
    const uint64_t all[] = {INTERVAL_IDENTITY, INTERVAL_BROKEN,   interval_of(0, 0),
                            interval_of(1, 1), interval_of(2, 2), interval_of(0, 1),
                            interval_of(1, 2)};
    for (size_t code = 0; code < (size_t)7 * 7 * 7; code++) {
        uint64_t a = all[code / 49];
        uint64_t b = all[code / 7 % 7];
        uint64_t c = all[code % 7];
        assert_int_equal(interval_join(interval_join(a, b), c),
                         interval_join(a, interval_join(b, c)));
    }
}

static void test_histogram__bins_by_range_and_by_digit(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *bins;
        uint32_t counts[4];
    } rows[] = {
        {"", {1, 0, 0, 2}},
        {"lowest: -2, width: 3", {2, 2, 0, 1}},
        {"shift: 1", {2, 2, 0, 2}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Stage) stage = stage_new(
            1,
            "buffers: {x: {type: int, fill: [-1, 0, 3, 3, 9, -9]}, c: {type: uint, count: 4}}\n"
            "check: [histogram: {input: x, counts: c, %s}]",
            rows[i].bins);
        memcpy(stage_bytes(stage, "c"), rows[i].counts, sizeof rows[i].counts);
        assert_string_equal(stage_verdict(stage), "pass");
        stage_set(stage, "c", 2, 1);
        assert_string_equal(stage_verdict(stage), "mismatch");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_reduce__any_order_of_float_addition_passes),
        cmocka_unit_test(test_reduce__one_lost_element_fails_on_exact_input),
        cmocka_unit_test(test_reduce__the_bound_is_the_stated_one),
        cmocka_unit_test(test_reduce__partials_are_inputs_or_the_identity),
        cmocka_unit_test(test_reduce__poison_is_not_the_nan_that_was_due),
        cmocka_unit_test(test_reduce__a_sum_that_may_overflow_is_no_pass),
        cmocka_unit_test(test_reduce__dot_product),
        cmocka_unit_test(test_scan__right_passes_and_any_change_fails),
        cmocka_unit_test(test_scan__intervals_show_operands_in_the_wrong_order),
        cmocka_unit_test(test_interval__joining_is_associative),
        cmocka_unit_test(test_histogram__bins_by_range_and_by_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
