/* The functions that expressions can call. */
#include "suite/expr_tree.h"

#include "data/type_names.h"
#include "support/error.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool ceiling_divide(const Value *args, G_GNUC_UNUSED size_t count, int64_t *result,
                           GError **error)
{
    int64_t a = args[0].number;
    int64_t b = args[1].number;
    if (!operator_apply(EXPR_DIVIDE, a, b, result, error))
        return false;
    *result += a % b != 0 && (a < 0) == (b < 0);
    return true;
}

static bool round_up(const Value *args, size_t count, int64_t *result, GError **error)
{
    return ceiling_divide(args, count, result, error) &&
           operator_apply(EXPR_MULTIPLY, *result, args[1].number, result, error);
}

static bool least(const Value *args, size_t count, int64_t *result, G_GNUC_UNUSED GError **error)
{
    *result = INT64_MAX;
    for (size_t i = 0; i < count; i++)
        *result = MIN(*result, args[i].number);
    return true;
}

static bool greatest(const Value *args, size_t count, int64_t *result, G_GNUC_UNUSED GError **error)
{
    *result = INT64_MIN;
    for (size_t i = 0; i < count; i++)
        *result = MAX(*result, args[i].number);
    return true;
}

static bool next_power(const Value *args, G_GNUC_UNUSED size_t count, int64_t *result,
                       GError **error)
{
    int64_t x = args[0].number;
    int64_t bits = x <= 1 ? 0 : 64 - __builtin_clzll((uint64_t)x - 1);
    return operator_apply(EXPR_SHIFT_LEFT, 1, bits, result, error);
}

static bool floor_log2(const Value *args, G_GNUC_UNUSED size_t count, int64_t *result,
                       GError **error)
{
    if (args[0].number < 1)
        return fail(error, "log2(%" PRId64 ") has no value", args[0].number);
    *result = 63 - __builtin_clzll((uint64_t)args[0].number);
    return true;
}

static bool is_power(const Value *args, G_GNUC_UNUSED size_t count, int64_t *result,
                     G_GNUC_UNUSED GError **error)
{
    *result = args[0].number > 0 && (args[0].number & (args[0].number - 1)) == 0;
    return true;
}

static bool wrap_to_int(const Value *args, G_GNUC_UNUSED size_t count, int64_t *result,
                        G_GNUC_UNUSED GError **error)
{
    *result = (int32_t)(uint32_t)args[0].number;
    return true;
}

static bool size_of(const Value *args, G_GNUC_UNUSED size_t count, int64_t *result, GError **error)
{
    VectorType type;
    if (args[0].kind != VALUE_TEXT)
        return fail(error, "sizeof() takes the name of a type");
    if (!vector_type_find(args[0].text, &type, error))
        return false;
    *result = (int64_t)vector_type_size(type);
    return true;
}

/* product(list), product(list, from) or product(list, from, to), where `to` is left out. */
static bool product(const Value *args, size_t count, int64_t *result, GError **error)
{
    if (args[0].kind != VALUE_LIST)
        return fail(error, "product() takes a list");
    for (size_t i = 1; i < count; i++) {
        if (!value_need_number(args[i], error))
            return false;
    }
    int64_t from = count > 1 ? args[1].number : 0;
    int64_t to = count > 2 ? args[2].number : (int64_t)args[0].count;
    if (from < 0 || to > (int64_t)args[0].count)
        return fail(error, "product() reaches outside a list of %zu", args[0].count);

    *result = 1;
    for (int64_t i = from; i < to; i++) {
        if (!operator_apply(EXPR_MULTIPLY, *result, args[0].items[i], result, error))
            return false;
    }
    return true;
}

static const Function functions[] = {
    {"cdiv", 2, 2, true, ceiling_divide, NULL},
    {"round_up", 2, 2, true, round_up, NULL},
    {"min", 1, MAX_OPERANDS, true, least, NULL},
    {"max", 1, MAX_OPERANDS, true, greatest, NULL},
    {"next_pow2", 1, 1, true, next_power, NULL},
    {"log2", 1, 1, true, floor_log2, NULL},
    {"is_pow2", 1, 1, true, is_power, NULL},
    {"int32", 1, 1, true, wrap_to_int, NULL},
    {"sizeof", 1, 1, false, size_of, NULL},
    {"product", 1, 3, false, product, NULL},
    {"sqrt", 1, 1, true, NULL, sqrt},
    {"exp", 1, 1, true, NULL, exp},
    {"log", 1, 1, true, NULL, log},
    {"if", 3, 3, false, NULL, NULL}, /* parsed as `?:`, whose colon YAML would take for its own */
};

const Function *function_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
        g_ptr_array_add(names, (void *)functions[i].name);
    }
    g_autofree char *hint = suggest(name, names);
    fail(error, "unknown function '%s'; %s", name, hint);
    return NULL;
}
