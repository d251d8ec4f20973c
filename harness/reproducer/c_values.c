#include "reproducer/c_values.h"

#include "supervisor/driver_settings.h"
#include "support/c_text.h"

#include <inttypes.h>
#include <math.h>

void append_scalar(GString *text, const Type *type, uint64_t bits)
{
    if (type->kind == TYPE_FLOAT)
        g_string_append_printf(text, "%#.*Lg%s", type_digits(type), type_to_real(type, bits),
                               type == &type_float ? "f" : "");
    else if (type->kind == TYPE_UNSIGNED)
        g_string_append_printf(text, "%" PRIu64 "%s", bits, bits > INT64_MAX ? "u" : "");
    else if (type_to_int(type, bits) == INT64_MIN)
        g_string_append(text, "INT64_MIN");
    else
        g_string_append_printf(text, "%" PRId64, type_to_int(type, bits));
}

/* Structs, halves, infinities and NaNs go as bytes. */
static void append_value(GString *text, const Argument *argument)
{
    const Type *type = argument->type.scalar;
    for (uint64_t i = 0; type && i < argument->size / type->size; i++)
        type = isfinite(type_to_real(type, type_load(type, argument->value, i))) ? type : NULL;
    type = type && type != &type_half ? type : &type_uchar;

    g_string_append_printf(text, "(const cl_%s[]){", type->name);
    for (uint64_t i = 0; i < argument->size / type->size; i++) {
        g_string_append(text, i ? ", " : "");
        append_scalar(text, type, type_load(type, argument->value, i));
    }
    g_string_append_c(text, '}');
}

void append_argument(GString *text, size_t position, const Argument *argument)
{
    if (argument->name) {
        append_c_string(text, "position_of(kernel, ", argument->name);
        g_string_append(text, "), ");
    } else {
        g_string_append_printf(text, "%zu, ", position);
    }
    if (argument->kind == ARGUMENT_BUFFER && !argument->buffer)
        g_string_append(text, "sizeof(cl_mem), NULL");
    if (argument->kind == ARGUMENT_LOCAL)
        g_string_append_printf(text, "%" PRIu64 ", NULL", argument->size);
    if (argument->kind == ARGUMENT_VALUE) {
        g_string_append_printf(text, "%" PRIu64 ", ", argument->size);
        append_value(text, argument);
    }
}

GString *c_settings(const DeviceInfo *device)
{
    GString *text = g_string_new(NULL);
    g_auto(GStrv) settings = driver_settings(device);

    for (char **entry = settings; *entry; entry++) {
        g_auto(GStrv) sides = g_strsplit(*entry, "=", 2);
        append_c_string(text, "    setenv(", sides[0]);
        append_c_string(text, ", ", sides[1]);
        g_string_append(text, ", 0);\n");
    }
    return text;
}
