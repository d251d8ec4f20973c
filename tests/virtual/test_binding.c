/* What the virtual GPU's library makes of a call before it runs: its types and its effects. */
#include "builtins/builtins.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define UNKNOWN ((Shape){.lanes = 1, .lane_size = 4})
#define KNOWN(value) ((Shape){.lanes = 1, .lane_size = 4, .is_constant = true, .constant = (value)})
#define OPERANDS(...) (Shape[]){__VA_ARGS__}, sizeof((Shape[]){__VA_ARGS__}) / sizeof(Shape)

/* clang's numbers for orders and scopes. */
enum {
    RELAXED = 0,
    ACQUIRE = 2,
    RELEASE = 3,
    WORK_GROUP = 1,
    DEVICE = 2,
};

#define EXCHANGE "_Z37atomic_compare_exchange_weak_explicitPU3AS1VU7_AtomiciPii12memory_orderS4_"

static Builtin *try_to_bind(const char *symbol, const Shape *operands, unsigned count)
{
    return builtin_bind(&(CallSite){
        .symbol = symbol, .result = UNKNOWN, .operands = operands, .operand_count = count});
}

static Builtin bound(const char *symbol, const Shape *operands, unsigned count)
{
    Builtin *call = try_to_bind(symbol, operands, count);
    assert_non_null(call);

    Builtin copy = *call;
    free(call);
    return copy;
}

static void substitutions_stand_for_earlier_types(void **state)
{
    (void)state;
    Builtin call = bound("_Z6remquoDv3_DhS_PU3AS4Dv3_i", OPERANDS(UNKNOWN, UNKNOWN, UNKNOWN));

    assert_string_equal(call.name, "remquo");
    assert_true(call.types[2].kind == KIND_FLOAT && !call.types[2].is_pointer);
    assert_true(call.types[2].lanes == 3 && call.types[2].size == 2);
    assert_true(call.types[3].kind == KIND_SIGNED && call.types[3].is_pointer);

    call = bound(EXCHANGE, OPERANDS(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN));
    assert_true(call.types[5].kind == KIND_OTHER && call.types[5].size == 4);
}

static void what_is_no_builtin_is_refused(void **state)
{
    (void)state;
    const char *const symbols[] = {
        "_Z3sin",   "_Z3sinff", "_Z3sinS_",          "_Z3sinDv99_f",
        "_Z99sinf", "_Z4sinef", "_Z12convert_fishf", "_Z13release_event12ocl_clkevent"};
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
        assert_null(try_to_bind(symbols[i], OPERANDS(UNKNOWN)));

    for (size_t length = 0; length < strlen(EXCHANGE); length++) {
        char *cut = strndup(EXCHANGE, length);
        assert_null(try_to_bind(cut, OPERANDS(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN)));
        free(cut);
    }
}

static void plain_names_are_builtins_only_if_clang_leaves_them_plain(void **state)
{
    (void)state;
    assert_null(try_to_bind("sin", OPERANDS(UNKNOWN)));
    assert_string_equal(bound("printf", OPERANDS(UNKNOWN)).name, "printf");
    assert_string_equal(bound("__to_local", OPERANDS(UNKNOWN)).name, "__to_local");
}

static void writes_through_pointers_are_declared(void **state)
{
    (void)state;
    Builtin sincos = bound("_Z6sincosfPf", OPERANDS(UNKNOWN, UNKNOWN));
    Builtin store = bound("_Z11vstore_halffmPU3AS1Dh", OPERANDS(UNKNOWN, UNKNOWN, UNKNOWN));
    Builtin load = bound("_Z11atomic_loadPU3AS4VU7_Atomici", OPERANDS(UNKNOWN));
    Builtin exchange = bound(EXCHANGE, OPERANDS(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN));

    assert_int_equal(sincos.effects.written_operands, 2);
    assert_int_equal(store.effects.written_operands, 4);
    assert_int_equal(load.effects.written_operands, 0);
    assert_int_equal(exchange.effects.written_operands, 3);
    assert_true(load.effects.is_atomic && !load.effects.compares && exchange.effects.compares);
}

static bool releases(Shape order)
{
    return bound(EXCHANGE, OPERANDS(UNKNOWN, UNKNOWN, UNKNOWN, order, KNOWN(RELAXED)))
        .effects.releases;
}

static unsigned fence_flags(Shape flags, Shape order)
{
    const char *symbol = "_Z22atomic_work_item_fencej12memory_order12memory_scope";
    return bound(symbol, OPERANDS(flags, order, UNKNOWN)).effects.fence_flags;
}

static bool is_wide(Shape scope)
{
    const char *symbol = "_Z18work_group_barrierj12memory_scope";
    return bound(symbol, OPERANDS(UNKNOWN, scope)).effects.is_wide_barrier;
}

static void what_is_not_known_counts_as_the_strongest(void **state)
{
    (void)state;
    assert_true(releases(UNKNOWN) && releases(KNOWN(RELEASE)));
    assert_false(releases(KNOWN(RELAXED)) || releases(KNOWN(ACQUIRE)));
    assert_int_equal(fence_flags(UNKNOWN, UNKNOWN), FENCE_LOCAL | FENCE_GLOBAL | FENCE_IMAGE);
    assert_int_equal(fence_flags(KNOWN(FENCE_LOCAL), KNOWN(RELEASE)), FENCE_LOCAL);
    assert_int_equal(fence_flags(UNKNOWN, KNOWN(ACQUIRE)), 0);
    assert_true(is_wide(UNKNOWN) && is_wide(KNOWN(DEVICE)));
    assert_false(is_wide(KNOWN(WORK_GROUP)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(substitutions_stand_for_earlier_types),
        cmocka_unit_test(what_is_no_builtin_is_refused),
        cmocka_unit_test(plain_names_are_builtins_only_if_clang_leaves_them_plain),
        cmocka_unit_test(writes_through_pointers_are_declared),
        cmocka_unit_test(what_is_not_known_counts_as_the_strongest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
