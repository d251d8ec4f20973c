#include "core/type.h"

#include "support/error.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

static const Type types[] = {
    {"char", TYPE_SIGNED, 1, 7},   {"uchar", TYPE_UNSIGNED, 1, 8},
    {"short", TYPE_SIGNED, 2, 15}, {"ushort", TYPE_UNSIGNED, 2, 16},
    {"int", TYPE_SIGNED, 4, 31},   {"uint", TYPE_UNSIGNED, 4, 32},
    {"long", TYPE_SIGNED, 8, 63},  {"ulong", TYPE_UNSIGNED, 8, 64},
    {"float", TYPE_FLOAT, 4, 24},  {"double", TYPE_FLOAT, 8, 53},
};

bool vector_type_find(const char *name, VectorType *type, GError **error)
{
    static const char *const widths[] = {"", "2", "3", "4", "8", "16", NULL};
    size_t letters = strcspn(name, "0123456789");

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (strncmp(types[i].name, name, letters) == 0 && !types[i].name[letters] &&
            g_strv_contains(widths, name + letters)) {
            unsigned lanes = (unsigned)g_ascii_strtoull(name + letters, NULL, 10);
            *type = (VectorType){&types[i], MAX(lanes, 1)};
            return true;
        }
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        g_ptr_array_add(names, (void *)types[i].name);
    g_autofree char *hint = suggest(name, names);
    fail(error, "unknown type '%s'; %s", name, hint);
    return false;
}

size_t vector_type_size(VectorType type)
{
    return (size_t)type.scalar->size * (type.lanes == 3 ? 4 : type.lanes);
}

const Type *type_named(const char *name)
{
    VectorType type;
    if (!vector_type_find(name, &type, NULL))
        g_error("no type is called %s", name);
    return type.scalar;
}

uint64_t type_highest(const Type *type)
{
    if (type->kind == TYPE_FLOAT)
        return type->size == 4 ? 0x7f800000 : UINT64_C(0x7ff0000000000000);
    return type_mask(type) >> (type->kind == TYPE_SIGNED);
}

uint64_t type_lowest(const Type *type)
{
    if (type->kind == TYPE_FLOAT)
        return type_highest(type) | type_sign_bit(type);
    return type->kind == TYPE_SIGNED ? type_sign_bit(type) : 0;
}

uint64_t type_max(const Type *type)
{
    return type_highest(type) - (type->kind == TYPE_FLOAT);
}

uint64_t type_min(const Type *type)
{
    return type_lowest(type) - (type->kind == TYPE_FLOAT);
}

bool type_is_nan(const Type *type, uint64_t bits)
{
    return type->kind == TYPE_FLOAT && (bits & ~type_sign_bit(type)) > type_highest(type);
}

uint64_t type_rank(const Type *type, uint64_t bits)
{
    uint64_t sign = type_sign_bit(type);
    if (type->kind != TYPE_FLOAT)
        return type->kind == TYPE_SIGNED ? bits ^ sign : bits;
    if (type_is_nan(type, bits))
        return UINT64_MAX;
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
}

bool type_holds(const Type *type, int64_t number)
{
    if (type->kind == TYPE_FLOAT)
        return true;
    return number < 0 ? number >= type_to_int(type, type_lowest(type))
                      : (uint64_t)number <= type_highest(type);
}

uint64_t type_from_real(const Type *type, long double number)
{
    float single = (float)number;
    double wide = (double)number;
    return type_load(type, type->size == 4 ? (const void *)&single : &wide, 0);
}

uint64_t type_from_int(const Type *type, int64_t number)
{
    return type->kind == TYPE_FLOAT ? type_from_real(type, (long double)number)
                                    : (uint64_t)number & type_mask(type);
}

int64_t type_to_int(const Type *type, uint64_t bits)
{
    bool negative = type->kind == TYPE_SIGNED && (bits & type_sign_bit(type));
    return (int64_t)(negative ? bits | ~type_mask(type) : bits);
}

long double type_to_real(const Type *type, uint64_t bits)
{
    float single;
    double wide;

    if (type->kind != TYPE_FLOAT)
        return type->kind == TYPE_SIGNED ? (long double)type_to_int(type, bits) : (long double)bits;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    return type->size == 4 ? single : wide;
}

bool type_parse(const Type *type, const char *text, uint64_t *bits, GError **error)
{
    char *end = NULL;
    bool fits = true;

    errno = 0;
    if (type->kind == TYPE_FLOAT) {
        double real = g_ascii_strtod(text, &end);
        bool spelt_infinite = isinf(real) && errno != ERANGE;
        *bits = type_from_real(type, real);
        fits = spelt_infinite || (*bits & ~type_sign_bit(type)) != type_highest(type);
    } else {
        bool negative = *text == '-';
        bool hex = g_ascii_strncasecmp(text + negative, "0x", 2) == 0;
        uint64_t size = g_ascii_strtoull(text + negative, &end, hex ? 16 : 10);
        fits = errno != ERANGE && size <= (negative ? type_lowest(type) : type_highest(type));
        *bits = (negative ? 0 - size : size) & type_mask(type);
    }
    if (end == text || *end)
        return fail(error, "'%s' is not a value of type %s", text, type->name);
    return fits || fail(error, "overflow: %s does not fit the type %s", text, type->name);
}

char *type_format(const Type *type, uint64_t bits)
{
    int digits = type->kind == TYPE_FLOAT ? (type->size == 4 ? 9 : 17) : 20;
    return g_strdup_printf("%.*Lg (0x%0*" PRIx64 ")", digits, type_to_real(type, bits),
                           (int)type->size * 2, bits);
}
