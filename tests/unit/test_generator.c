#include "stage.h"

#include "generator/term.h"

enum {
    PROGRAMS = 300
};

static void test_generator__covers_each_sort_of_code(G_GNUC_UNUSED void **state)
{
    static const char *const words[] = {"for (",
                                        "do {",
                                        "switch (",
                                        "helper1(",
                                        "return;",
                                        "break;",
                                        "continue;",
                                        "atomic_",
                                        "Record",
                                        "4)(",
                                        "[4]",
                                        "fma(",
                                        "double ",
                                        "char ",
                                        "short ",
                                        "restrict",
                                        "reqd_",
                                        "else",
                                        "GLOBAL_MEM_FENCE",
                                        "get_local_size(2)"};
    g_autoptr(GString) all = g_string_new(NULL);
    size_t unoptimised = 0;
    size_t alone = 0;

    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        Arena arena;
        arena_init(&arena);
        const Generated *program = generator_make(&arena, seed, 0, "");
        assert_string_equal(program->source, generator_make(&arena, seed, 0, "")->source);
        g_string_append(all, program->source);
        unoptimised += *program->options != '\0';
        alone += range_group_size(&program->range) == 1;
        arena_clear(&arena);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        assert_non_null(strstr(all->str, words[i]));
    assert_in_range(unoptimised, 1, PROGRAMS / 2);
    assert_in_range(alone, 1, PROGRAMS / 2);
}

static size_t drop_all(Term **link, TermKind kind)
{
    size_t count = 0;
    while (*link) {
        for (size_t i = 0; i < PARTS; i++)
            count += drop_all(&(*link)->parts[i], kind);
        count += (*link)->kind == kind;
        if ((*link)->kind == kind)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    return count;
}

static void
test_generator__drafts_are_valid_until_they_lose_their_barriers(G_GNUC_UNUSED void **state)
{
    size_t valid = 0;
    size_t racy = 0;

    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        Arena arena;
        Interpretation run;
        Tree tree = {.arena = &arena};
        arena_init(&arena);
        tree_draw(&tree, seed);
        if (tree_interpret(&tree, &run)) {
            valid++;
            racy += drop_all(&tree.body, TERM_BARRIER) && !tree_interpret(&tree, &run);
        }
        arena_clear(&arena);
    }
    assert_in_range(valid, PROGRAMS * 3 / 4, PROGRAMS);
    assert_in_range(racy, valid / 3, valid);
}

static void test_generator__lanes_race_without_their_barriers(G_GNUC_UNUSED void **state)
{
    size_t valid = 0;
    size_t racy = 0;

    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        Arena arena;
        Interpretation run;
        Tree tree = {.arena = &arena, .width = 4U << seed % 3};
        arena_init(&arena);
        tree_draw(&tree, seed);
        if (tree_interpret(&tree, &run)) {
            valid++;
            racy += drop_all(&tree.body, TERM_SUB_GROUP_BARRIER) && !tree_interpret(&tree, &run);
        }
        arena_clear(&arena);
    }
    assert_in_range(valid, PROGRAMS / 2, PROGRAMS);
    assert_in_range(racy, valid / 10, valid);
}

static Scalar call(Collective function, Operator op, const SubGroup *sub_group, size_t lane)
{
    const Term term = {TERM_COLLECTIVE, .op = op, .number = function, .type = &type_int};
    return collective_result(&term, sub_group, lane);
}

static void test_generator__only_a_shuffle_does_without_some_lanes(G_GNUC_UNUSED void **state)
{
    const Scalar all[] = {{&type_int, 5}, {&type_int, 3}, {&type_int, 9}};
    const Scalar some[] = {{&type_int, 5}, {0}, {&type_int, 9}};
    const uint64_t zeros[] = {0, 0, 0};
    const uint64_t sources[] = {2, 3, 1};
    const SubGroup whole = {all, zeros, 3};

    assert_int_equal(call(COLLECTIVE_REDUCE, MINIMUM, &whole, 0).bits, 3);
    assert_int_equal(call(COLLECTIVE_EXCLUSIVE_SCAN, ADD, &whole, 2).bits, 8);
    assert_int_equal(call(COLLECTIVE_EXCLUSIVE_SCAN, MINIMUM, &whole, 0).bits, INT32_MAX);
    assert_int_equal(call(COLLECTIVE_EXCLUSIVE_SCAN, MAXIMUM, &whole, 0).bits,
                     type_from_int(&type_int, INT32_MIN));
    assert_int_equal(call(COLLECTIVE_SHUFFLE, ASSIGN, &(SubGroup){some, sources, 3}, 0).bits, 9);
    assert_null(call(COLLECTIVE_SHUFFLE, ASSIGN, &(SubGroup){some, sources, 3}, 2).type);
    assert_null(call(COLLECTIVE_SHUFFLE, ASSIGN, &(SubGroup){all, sources, 3}, 1).type);
    assert_null(call(COLLECTIVE_BROADCAST, ASSIGN, &(SubGroup){all, sources, 3}, 0).type);
    assert_null(call(COLLECTIVE_REDUCE, ADD, &(SubGroup){some, zeros, 3}, 0).type);
}

static Scalar operate(Operator op, const Type *type, int64_t a, int64_t b)
{
    Scalar left = {type, type_from_int(type, a)};
    return scalar_operate(op, type, (Scalar[]){left, {type, type_from_int(type, b)}, left});
}

static void
test_generator__undefined_and_inexact_arithmetic_has_no_result(G_GNUC_UNUSED void **state)
{
    assert_null(operate(ADD, &type_int, INT32_MAX, 1).type);
    assert_null(operate(MULTIPLY, &type_ushort, 65535, 65535).type);
    assert_null(operate(DIVIDE, &type_long, INT64_MIN, -1).type);
    assert_null(operate(REMAINDER, &type_uint, 1, 0).type);
    assert_null(operate(SHIFT_LEFT, &type_int, 1, 31).type);
    assert_null(operate(ADD, &type_float, 1 << 24, 1).type);
    assert_int_equal(operate(ADD, &type_uint, UINT32_MAX, 2).bits, 1);
    assert_int_equal(operate(SHIFT_RIGHT, &type_uint, 8, 33).bits, 4);
    assert_int_equal(operate(ADD_SATURATED, &type_char, 100, 100).bits, 127);
    assert_int_equal(operate(MULTIPLY_HIGH, &type_long, -1, 5).bits, UINT64_MAX);
}

static void test_generator__any_edits_give_a_program_or_nothing(G_GNUC_UNUSED void **state)
{
    static const char letters[] = "xabcdoswgpt?";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t made = 0;

    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        g_autoptr(GString) edits = g_string_new(NULL);
        Arena arena;
        arena_init(&arena);
        for (int count = g_rand_int_range(random, 1, 3); count > 0; count--)
            g_string_append_printf(edits, "%c%d",
                                   letters[g_rand_int_range(random, 0, sizeof letters - 1)],
                                   g_rand_int_range(random, 0, 60));
        made += generator_make(&arena, seed, seed % 2 ? 8 : 0, edits->str) != NULL;
        arena_clear(&arena);
    }
    assert_in_range(made, 1, PROGRAMS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_generator__covers_each_sort_of_code),
        cmocka_unit_test(test_generator__drafts_are_valid_until_they_lose_their_barriers),
        cmocka_unit_test(test_generator__lanes_race_without_their_barriers),
        cmocka_unit_test(test_generator__only_a_shuffle_does_without_some_lanes),
        cmocka_unit_test(test_generator__undefined_and_inexact_arithmetic_has_no_result),
        cmocka_unit_test(test_generator__any_edits_give_a_program_or_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
