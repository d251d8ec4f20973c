#include "data/type_names.h"

#include "support/error.h"

#include <errno.h>
#include <math.h>

static const Type *const types[] = {&type_char, &type_uchar, &type_short, &type_ushort,
                                    &type_int,  &type_uint,  &type_long,  &type_ulong,
                                    &type_half, &type_float, &type_double};

const Type *scalar_type_at(size_t index)
{
    return index < G_N_ELEMENTS(types) ? types[index] : NULL;
}

bool vector_type_find(const char *name, VectorType *type, GError **error)
{
    static const char *const widths[] = {"", "2", "3", "4", "8", "16", NULL};
    size_t letters = strcspn(name, "0123456789");

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (strncmp(types[i]->name, name, letters) == 0 && !types[i]->name[letters] &&
            g_strv_contains(widths, name + letters)) {
            unsigned lanes = (unsigned)g_ascii_strtoull(name + letters, NULL, 10);
            *type = (VectorType){types[i], MAX(lanes, 1)};
            return true;
        }
    }
    if (!error)
        return false;

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        g_ptr_array_add(names, (void *)types[i]->name);
    g_autofree char *hint = suggest(name, names);
    fail(error, "unknown type '%s'; %s", name, hint);
    return false;
}

size_t vector_type_size(VectorType type)
{
    return (size_t)type.scalar->size * (type.lanes == 3 ? 4 : type.lanes);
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
