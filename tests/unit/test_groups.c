#include "stage.h"

#include "core/executor.h"
#include "core/random.h"

static Range draw_range(uint64_t seed)
{
    Range range = {.dims = 1 + random_at(seed, 0) % 3, .global = {1, 1, 1}};
    for (cl_uint d = 0; d < range.dims; d++)
        range.global[d] = 1 + random_at(seed, 1 + d) % (seed % 2 ? 12 : 3000);
    return range;
}

static void test_groups__divide_the_range_and_keep_the_limit(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 0; seed < 10000; seed++) {
        size_t most = 1 + random_at(seed, 4) % 1024;
        Range range = range_with_groups(draw_range(seed), most);
        assert_in_range(range_group_size(&range), 1, most);
        assert_false(range_is_uneven(&range));
    }
}

static void test_groups__have_several_items_along_each_even_side(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 0; seed < 10000; seed++) {
        Range range = range_with_groups(draw_range(seed), 8 + random_at(seed, 4) % 1024);
        for (size_t d = 0; d < 3; d++)
            assert_true(range.global[d] % 2 || range.local[d] > 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_groups__divide_the_range_and_keep_the_limit),
        cmocka_unit_test(test_groups__have_several_items_along_each_even_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
