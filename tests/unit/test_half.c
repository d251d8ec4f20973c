#include "stage.h"

#include <math.h>

static void test_half__every_value_survives_the_way_through_a_real(G_GNUC_UNUSED void **state)
{
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
        uint64_t back = type_from_real(&type_half, type_to_real(&type_half, bits));
        assert_true(type_is_nan(&type_half, bits) ? type_is_nan(&type_half, back) : back == bits);
    }
    assert_true(type_to_real(&type_half, 0x3c00) == 1);
    assert_true(type_to_real(&type_half, 0xfbff) == -65504);
    assert_true(type_to_real(&type_half, 1) == 0x1p-24);
}

static void test_half__a_tie_rounds_to_the_even_neighbour(G_GNUC_UNUSED void **state)
{
    for (uint64_t bits = 0; bits < type_max(&type_half); bits++) {
        long double tie = (type_to_real(&type_half, bits) + type_to_real(&type_half, bits + 1)) / 2;
        assert_int_equal(type_from_real(&type_half, tie), bits + bits % 2);
        assert_int_equal(type_from_real(&type_half, nextafterl(tie, 0)), bits);
    }
    assert_int_equal(type_from_real(&type_half, 65520), type_highest(&type_half));
    assert_int_equal(type_from_real(&type_half, -1e300L), type_lowest(&type_half));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_half__every_value_survives_the_way_through_a_real),
        cmocka_unit_test(test_half__a_tie_rounds_to_the_even_neighbour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
