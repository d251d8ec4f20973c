/* printf(), with OpenCL's vector formats. Each call goes to standard output in one piece. */
#include "builtins/family.h"

#include <stdio.h>

typedef struct {
    Builtin call;
    Type types[]; /* those of `values`, for which there may be no room in `call` */
} Printf;

/* %[flags][width][.precision][vN][length]conversion */
typedef struct {
    const char *start;
    int style_length; /* of the part before vN, which C shares */
    unsigned lanes;
    unsigned size; /* of an integer, as the length has it */
    char conversion;
} Specification;

/* The machine gives zeros outside an object, so the text has an end. The caller frees it. */
static char *read_text(const Builtin *call, Pointer from)
{
    LIST(char) text = {0};
    char letter, unwritten;

    do {
        machine_read(call->site, from++, 1, 1, &letter, &unwritten);
        APPEND(text, letter);
    } while (letter);
    return text.at;
}

static Specification read_specification(const char **format)
{
    Specification specification = {.start = *format, .lanes = 1, .size = sizeof(cl_int)};
    const char *at = *format + 1;

    at += strspn(at, "-+ #0");
    skip_digits(&at);
    if (skip(&at, "."))
        skip_digits(&at);
    specification.style_length = (int)(at - *format);
    if (skip(&at, "v")) {
        specification.lanes = strtoul(at, NULL, 10);
        skip_digits(&at);
    }

    if (skip(&at, "hh"))
        specification.size = sizeof(cl_char);
    else if (skip(&at, "hl"))
        specification.size = sizeof(cl_int);
    else if (skip(&at, "h"))
        specification.size = sizeof(cl_short);
    else if (skip(&at, "ll") || skip(&at, "l") || skip(&at, "z"))
        specification.size = sizeof(cl_long);

    specification.conversion = *at;
    *format = *at ? at + 1 : at;
    return specification;
}

static bool is_among(char conversion, const char *conversions)
{
    return conversion && strchr(conversions, conversion);
}

/* An integer of another size passes, as it does on GPUs: kernels print a size_t with %d. */
static bool fits(const Specification *specification, Type type)
{
    const char *conversions = type.kind == KIND_FLOAT ? "aAeEfFgG" : "diouxXcsp";
    return specification->lanes == type.lanes && is_among(specification->conversion, conversions);
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void print_lane(const Builtin *call, FILE *out, const Specification *specification,
                       uint64_t bits, Type type)
{
    char conversion = specification->conversion;
    bool is_integer = is_among(conversion, "diouxX");
    char *format = format_text("%.*s%s%c", specification->style_length, specification->start,
                               is_integer ? "ll" : "", conversion);

    if (is_integer) {
        type.kind = is_among(conversion, "di") ? KIND_SIGNED : KIND_UNSIGNED;
        type.size = LESSER(type.size, specification->size);
        fprintf(out, format, (long long)integer_of(bits, type));
    } else if (conversion == 'c') {
        fprintf(out, format, (int)bits);
    } else if (conversion == 'p') {
        fprintf(out, format, (void *)bits);
    } else if (conversion == 's') {
        char *text = read_text(call, bits);
        fprintf(out, format, text);
        free(text);
    } else {
        fprintf(out, format, real_of(bits, type));
    }
    free(format);
}

static bool print(const Builtin *call, const Value *values, const char *format, FILE *out)
{
    const Type *types = ((const Printf *)call)->types;
    unsigned index = 1;

    while (*format) {
        if (*format != '%' || starts_with(format, "%%")) {
            fputc(*format, out);
            format += *format == '%' ? 2 : 1;
            continue;
        }

        Specification specification = read_specification(&format);
        if (++index > call->operand_count || !fits(&specification, types[index])) {
            report_invalid(call, 0, "has no argument that fits \"%.*s\"",
                           (int)(format - specification.start), specification.start);
            return false;
        }
        for (unsigned i = 0; i < specification.lanes; i++) {
            Word word = get_lane(&values[index], types[index], i);
            if (word.unwritten)
                machine_use_unwritten(call->site, ACTION_CALL);
            if (i > 0)
                fputc(',', out);
            print_lane(call, out, &specification, word.bits, types[index]);
        }
    }
    return true;
}

static void run_printf(const Builtin *call, Value *values)
{
    char *format = read_text(call, deciding_operand(call, values, 1));
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    bool is_printed = out && print(call, values, format, out);

    if (out)
        fclose(out);
    fwrite(text, 1, size, stdout);
    fflush(stdout);
    free(text);
    free(format);
    set_result(call, values, (Word){.bits = is_printed ? 0 : -1});
}

Builtin *bind_printf(const Builtin *draft, const CallSite *site)
{
    if (strcmp(site->symbol, "printf") != 0 || site->operand_count == 0)
        return NULL;

    size_t size = sizeof(Printf) + (1 + site->operand_count) * sizeof(Type);
    Printf *call = new_call(draft, run_printf, size);
    for (unsigned i = 0; i < site->operand_count; i++)
        call->types[1 + i] = type_of(site->operands[i]);
    return &call->call;
}
