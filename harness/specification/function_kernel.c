#include "specification/function_kernel.h"

#include "specification/probe.h"

/* Mesa's llvmpipe never reaches the last cases of a switch that has 80. */
enum {
    MOST_CASES = 48
};

static const Type *integer_type(TypeKind kind, unsigned size)
{
    size_t i = 0;
    while (scalar_type_at(i)->kind != kind || scalar_type_at(i)->size != size)
        i++;
    return scalar_type_at(i);
}

VectorType function_type(const Function *function, VectorType type, size_t place)
{
    const Type *scalar = type.scalar;

    switch (function->signature[place]) {
    case 't':
        return (VectorType){scalar, 1};
    case 'I':
        return (VectorType){&type_int, type.lanes};
    case 'i':
        return (VectorType){&type_int, 1};
    case 'U':
        return (VectorType){integer_type(TYPE_UNSIGNED, scalar->size), type.lanes};
    case 'S':
        return (VectorType){integer_type(TYPE_SIGNED, scalar->size), type.lanes};
    case 'W':
        return (VectorType){integer_type(scalar->kind, 2 * scalar->size), type.lanes};
    case 'B':
        return (VectorType){type.lanes > 1 ? integer_type(TYPE_SIGNED, scalar->size) : &type_int,
                            type.lanes};
    case 'H':
        return (VectorType){&type_half, type.lanes};
    case 'D':
        return (VectorType){function->converts_to, type.lanes};
    default:
        return type;
    }
}

bool function_takes(const Family *family, const Function *function, VectorType type)
{
    Takes kind = type.scalar->kind == TYPE_SIGNED ? TAKES_SIGNED : TAKES_UNSIGNED;

    if (type.scalar == &type_half)
        return false;
    if (type.scalar->kind == TYPE_FLOAT)
        kind = type.scalar == &type_float ? TAKES_FLOAT : TAKES_DOUBLE;
    return (kind & (function->takes ? function->takes : family->takes)) &&
           (!function->exists || function->exists(type));
}

/* Puts the number of lanes in place of each `#`, or nothing for a scalar. */
static void put_with_lanes(GString *out, const char *text, unsigned lanes)
{
    for (; *text; text++) {
        if (*text != '#')
            g_string_append_c(out, *text);
        else if (lanes > 1)
            g_string_append_printf(out, "%u", lanes);
    }
}

/* A half is only stored: a kernel computes with `type` in its place. */
static void put_variable(GString *out, VectorType stored, VectorType type, char name)
{
    g_string_append_printf(out, "        %s",
                           (stored.scalar == &type_half ? type : stored).scalar->name);
    put_with_lanes(out, "# ", stored.lanes);
    g_string_append_printf(out, "%c = ", name);
}

static void put_load(GString *out, const Function *function, VectorType type, size_t place)
{
    VectorType operand = function_type(function, type, place);
    char name = "xyz"[place - 1];

    put_variable(out, operand, type, name);
    if (operand.lanes == 1 && !function->load) {
        g_string_append_printf(out, "((global const %s *)%cs)[i];\n", operand.scalar->name, name);
        return;
    }
    put_with_lanes(out, function->load ? function->load : "vload#", operand.lanes);
    g_string_append_printf(out, "(i, (global const %s *)%cs);\n", operand.scalar->name, name);
}

static void put_store(GString *out, const Function *function, VectorType result)
{
    if (result.lanes == 1 && !function->store) {
        g_string_append_printf(out, "        ((global %s *)results)[i] = r;\n",
                               result.scalar->name);
        return;
    }
    g_string_append(out, "        ");
    put_with_lanes(out, function->store ? function->store : "vstore#", result.lanes);
    g_string_append_printf(out, "(r, i, (global %s *)results);\n", result.scalar->name);
}

static void put_case(GString *out, const Function *function, VectorType type, size_t number)
{
    static const char *const operands[] = {"x", "x, y", "x, y, z"};
    size_t count = strlen(function->signature) - 1;
    VectorType result = function_type(function, type, 0);
    bool needs_doubles = function->converts_to == &type_double;

    g_string_append_printf(out, "%s    case %zu: {\n", needs_doubles ? "#ifdef cl_khr_fp64\n" : "",
                           number);
    for (size_t place = 1; place <= count; place++)
        put_load(out, function, type, place);
    put_variable(out, result, type, 'r');
    if (function->code)
        put_with_lanes(out, function->code, type.lanes);
    else
        g_string_append_printf(out, "%s(%s)", function->name, operands[count - 1]);
    g_string_append(out, ";\n");
    put_store(out, function, result);
    g_string_append_printf(out, "        break;\n    }\n%s", needs_doubles ? "#endif\n" : "");
}

char *function_kernel(const Family *family, const Function *asked, bool alone, VectorType type)
{
    size_t most =
        family->most_lanes ? CLAMP(family->most_lanes / type.lanes, 1, MOST_CASES) : MOST_CASES;
    size_t part = (size_t)(asked - family->functions) / most;
    GString *out =
        g_string_new("#ifdef cl_khr_fp64\n"
                     "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                     "#endif\n\n"
                     "kernel void " PROBE_KERNEL
                     "(global const void *xs, global const void *ys, global const void *zs,\n"
                     "                  global void *results, uint calls, uint function)\n"
                     "{\n"
                     "    size_t i = get_global_id(0);\n");

    g_string_append_printf(out, "    %s", type.scalar->name);
    put_with_lanes(out, "# t;\n    int# k;\n\n", type.lanes);
    g_string_append(out, "    if (i >= calls)\n        return;\n    switch (function) {\n");
    for (size_t i = 0; family->functions[i].name; i++) {
        const Function *function = &family->functions[i];
        if (alone ? function == asked : i / most == part && function_takes(family, function, type))
            put_case(out, function, type, i);
    }
    g_string_append(out, "    }\n}\n");
    return g_string_free(out, FALSE);
}
