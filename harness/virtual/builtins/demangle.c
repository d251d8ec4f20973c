#include "builtins/demangle.h"

#include "builtins/family.h"

#include <ctype.h>

/* Each type that is not a plain scalar gets a number once it has been spelt out. "S_" then stands
 * for the first, "S0_" for the second, and so on. */
typedef struct {
    const char *at;
    Type known[4 * MOST_OPERANDS];
    unsigned known_count;
} Reader;

static const struct {
    const char *code;
    Kind kind;
    unsigned size;
} scalars[] = {
    {"c", KIND_SIGNED, 1},   {"a", KIND_SIGNED, 1}, {"h", KIND_UNSIGNED, 1}, {"s", KIND_SIGNED, 2},
    {"t", KIND_UNSIGNED, 2}, {"i", KIND_SIGNED, 4}, {"j", KIND_UNSIGNED, 4}, {"l", KIND_SIGNED, 8},
    {"m", KIND_UNSIGNED, 8}, {"Dh", KIND_FLOAT, 2}, {"f", KIND_FLOAT, 4},    {"d", KIND_FLOAT, 8},
    {"b", KIND_UNSIGNED, 1}, {"v", KIND_OTHER, 1},
};

static unsigned long read_number(Reader *reader, int base)
{
    char *end;
    unsigned long number = strtoul(reader->at, &end, base);

    reader->at = end;
    return number;
}

/* A name comes after its length. */
static bool read_name(Reader *reader, char *name, size_t room)
{
    size_t length = read_number(reader, 10);

    if (length == 0 || length >= room || strnlen(reader->at, length) < length)
        return false;
    memcpy(name, reader->at, length);
    name[length] = '\0';
    reader->at += length;
    return true;
}

static bool read_named_type(Reader *reader, Type *type)
{
    char name[64];

    if (!read_name(reader, name, sizeof name))
        return false;
    *type = (Type){.kind = KIND_OTHER, .lanes = 1, .size = sizeof(Pointer)};
    if (starts_with(name, "ocl_image"))
        type->kind = KIND_IMAGE;
    else if (starts_with(name, "ocl_sampler"))
        type->kind = KIND_SAMPLER;
    else if (starts_with(name, "memory_"))
        type->size = sizeof(int32_t);
    return true;
}

static bool read_substitution(Reader *reader, Type *type)
{
    unsigned long index = *reader->at == '_' ? 0 : read_number(reader, 36) + 1;

    if (!skip(&reader->at, "_") || index >= reader->known_count)
        return false;
    *type = reader->known[index];
    return true;
}

/* The address space, restrict, volatile and const. The machine knows where a pointer points. */
static void skip_qualifiers(Reader *reader)
{
    if (skip(&reader->at, "U3AS"))
        reader->at += strnlen(reader->at, 1);
    reader->at += strspn(reader->at, "rVK");
}

static bool remember(Reader *reader, Type type)
{
    if (reader->known_count == COUNT_OF(reader->known))
        return false;
    reader->known[reader->known_count++] = type;
    return true;
}

static bool read_type(Reader *reader, Type *type)
{
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (skip(&reader->at, scalars[i].code)) {
            *type = (Type){.kind = scalars[i].kind, .lanes = 1, .size = scalars[i].size};
            return true;
        }
    }
    if (skip(&reader->at, "S"))
        return read_substitution(reader, type);

    bool is_read;
    if (skip(&reader->at, "P")) {
        /* The private address space is not spelt out, but what it qualifies gets a number too. */
        skip_qualifiers(reader);
        is_read = read_type(reader, type) && remember(reader, *type);
        type->is_pointer = true;
    } else if (skip(&reader->at, "Dv")) {
        unsigned long lanes = read_number(reader, 10);
        is_read = lanes <= MOST_LANES && skip(&reader->at, "_") && read_type(reader, type);
        type->lanes = lanes;
    } else if (skip(&reader->at, "U7_Atomic")) {
        is_read = read_type(reader, type);
    } else {
        is_read = isdigit((unsigned char)*reader->at) && read_named_type(reader, type);
    }
    return is_read && remember(reader, *type);
}

bool demangle(const char *symbol, Builtin *call)
{
    Reader reader = {.at = symbol};

    if (!skip(&reader.at, "_Z") || !read_name(&reader, call->name, sizeof call->name))
        return false;
    call->operand_count = 0;
    if (strcmp(reader.at, "v") == 0)
        return true;
    while (*reader.at) {
        if (call->operand_count == MOST_OPERANDS)
            return false;
        if (!read_type(&reader, &call->types[++call->operand_count]))
            return false;
    }
    return true;
}
