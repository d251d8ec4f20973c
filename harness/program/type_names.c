/* clang's JSON gives a type only as its name, such as `const __global float *__private[4]`. */
#include "program/reader.h"

typedef struct {
    const char *name;
    const CType *hidden; /* what it meant before; may be NULL */
} Shadowing;

struct TypeNames {
    Arena *arena;
    GHashTable *meanings; /* of typedefs, and of tags after their keyword */
    GArray *shadowings;
    GHashTable *known;    /* what has been read since a meaning last changed */
    const CType *unnamed; /* a type without a tag, which the next declaration gives its name */
};

static const char *const tag_keywords[] = {
    [CTYPE_STRUCT] = "struct", [CTYPE_UNION] = "union", [CTYPE_ENUM] = "enum"};

static CType *copy(TypeNames *names, const CType *type)
{
    CType *made = ARENA_NEW(names->arena, CType, 1);
    *made = *type;
    return made;
}

static CType *new_type(TypeNames *names, CTypeKind kind, const char *name)
{
    return copy(names, &(CType){.kind = kind, .space = SPACE_PRIVATE, .name = name});
}

/* ---- Scopes ---- */

TypeNames *type_names_new(Arena *arena)
{
    TypeNames *names = g_new0(TypeNames, 1);
    names->arena = arena;
    names->meanings = g_hash_table_new(g_str_hash, g_str_equal);
    names->shadowings = g_array_new(FALSE, FALSE, sizeof(Shadowing));
    names->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return names;
}

void type_names_free(TypeNames *names)
{
    g_hash_table_unref(names->meanings);
    g_array_unref(names->shadowings);
    g_hash_table_unref(names->known);
    g_free(names);
}

static void set_meaning(TypeNames *names, const char *name, const CType *type)
{
    g_hash_table_insert(names->meanings, (void *)name, (void *)type);
    g_hash_table_remove_all(names->known);
}

static void define(TypeNames *names, const char *name, const CType *type)
{
    Shadowing shadowing = {name, g_hash_table_lookup(names->meanings, name)};
    g_array_append_val(names->shadowings, shadowing);
    set_meaning(names, name, type);
}

guint type_names_enter(const TypeNames *names)
{
    return names->shadowings->len;
}

void type_names_leave(TypeNames *names, guint scope)
{
    for (guint i = names->shadowings->len; i > scope; i--) {
        const Shadowing *shadowing = &g_array_index(names->shadowings, Shadowing, i - 1);
        set_meaning(names, shadowing->name, shadowing->hidden);
    }
    g_array_set_size(names->shadowings, scope);
}

void type_names_add_typedef(TypeNames *names, const char *name, const CType *type,
                            uint64_t alignment)
{
    CType *named = copy(names, type);
    named->name = name;
    if (alignment)
        named->asked_alignment = alignment;
    define(names, name, named);
}

static CType *new_tagged(TypeNames *names, CTypeKind kind, const char *name, const Layout *layout)
{
    CType *type = new_type(names, kind, name);
    type->layout = layout;
    type->number = kind == CTYPE_ENUM ? &type_int : NULL;
    return type;
}

Layout *type_names_add_tag(TypeNames *names, const char *tag, CTypeKind kind)
{
    const char *name = arena_keep(names->arena, g_strconcat(tag_keywords[kind], " ", tag, NULL));
    const CType *declared = g_hash_table_lookup(names->meanings, name);

    if (declared && !declared->layout->alignment)
        return (Layout *)declared->layout;
    Layout *layout = ARENA_NEW(names->arena, Layout, 1);
    define(names, name, new_tagged(names, kind, name, layout));
    return layout;
}

void type_names_add_unnamed(TypeNames *names, const Layout *layout, CTypeKind kind)
{
    names->unnamed = new_tagged(names, kind, "", layout);
    g_hash_table_remove_all(names->known);
}

/* ---- Words ---- */

#define WORD_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$"

static size_t word_length(const char *at)
{
    size_t length = strspn(at, WORD_LETTERS);
    while ((unsigned char)at[length] > 127)
        length += 1 + strspn(at + length + 1, WORD_LETTERS);
    return length;
}

/* Steps over a word or a sign, if it comes next. */
static bool take(const char **at, const char *token)
{
    *at += strspn(*at, " ");
    if (!g_str_has_prefix(*at, token) || word_length(*at) != word_length(token))
        return false;
    *at += strlen(token);
    return true;
}

/* Steps over the parentheses that come next, and returns the start of what is in them. */
static const char *take_parentheses(const char **at)
{
    *at += strspn(*at, " ");
    const char *inside = *at + (**at == '(');
    if (**at == '(')
        *at += length_with_parentheses(*at);
    return inside;
}

static bool take_qualifier(const char **at, CType *type)
{
    for (Space space = 0; space <= SPACE_GENERIC; space++) {
        if (take(at, space_keywords[space])) {
            type->space = space;
            return true;
        }
    }
    if (take(at, "const"))
        type->is_const = true;
    else if (take(at, "volatile"))
        type->is_volatile = true;
    else
        return take(at, "restrict") || take(at, "__restrict") || take(at, "__read_only") ||
               take(at, "read_only") || take(at, "__write_only") || take(at, "write_only") ||
               take(at, "__read_write");
    return true;
}

/* The qualifiers of an array are those of its elements too. */
static CType *qualified(TypeNames *names, const CType *type, const CType *qualifiers)
{
    CType *made = copy(names, type);

    if (qualifiers->space != SPACE_PRIVATE)
        made->space = qualifiers->space;
    made->is_const |= qualifiers->is_const;
    made->is_volatile |= qualifiers->is_volatile;
    if (made->kind == CTYPE_ARRAY)
        made->element = qualified(names, made->element, qualifiers);
    return made;
}

/* ---- Specifiers ---- */

static CType *take_number(TypeNames *names, const char **at)
{
    static const struct {
        const char *words;
        const Type *number;
    } rows[] = {
        {"unsigned char", &type_uchar}, {"unsigned short", &type_ushort},
        {"unsigned int", &type_uint},   {"unsigned long", &type_ulong},
        {"signed char", &type_char},    {"char", &type_char},
        {"short", &type_short},         {"int", &type_int},
        {"long", &type_long},           {"half", &type_half},
        {"_Float16", &type_half},       {"__fp16", &type_half},
        {"float", &type_float},         {"double", &type_double},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (!take(at, rows[i].words))
            continue;
        CType *type = new_type(names, CTYPE_NUMBER, rows[i].number->name);
        type->number = rows[i].number;
        /* OpenCL C reserves `long long` and `long double`. */
        if (take(at, "long") || take(at, "double"))
            return new_type(names, CTYPE_UNKNOWN, "");
        return type;
    }
    return NULL;
}

/* After the keyword. A type without a tag is called after its typedef, or else after its place, as
 * in `struct Outer::(unnamed at <stdin>:2:25)`. */
static const CType *take_tag(TypeNames *names, const char **at, CTypeKind kind)
{
    const char *tag = NULL;

    do {
        tag = *at += strspn(*at, " ");
        *at += *tag == '(' ? length_with_parentheses(tag) : word_length(tag);
    } while (take(at, "::"));
    if (*tag == '(' && strstr(tag, " at "))
        tag = strstr(tag, " at ");
    char *name = g_strdup_printf("%s %.*s", tag_keywords[kind], (int)(*at - tag), tag);
    arena_keep(names->arena, g_strchomp(name));

    const CType *type = g_hash_table_lookup(names->meanings, name);
    const CType *unnamed = g_steal_pointer(&names->unnamed);
    if (unnamed && unnamed->kind == kind && (!type || !*type->name)) {
        define(names, name, unnamed);
        return unnamed;
    }
    return type ? type : new_tagged(names, kind, name, NULL);
}

static const CType *take_name(TypeNames *names, const char **at)
{
    static const struct {
        const char *pattern;
        CTypeKind kind;
    } rows[] = {
        {"void", CTYPE_VOID},          {"bool", CTYPE_BOOL},         {"_Bool", CTYPE_BOOL},
        {"image?d*_t", CTYPE_IMAGE},   {"sampler_t", CTYPE_SAMPLER}, {"event_t", CTYPE_HANDLE},
        {"clk_event_t", CTYPE_HANDLE}, {"queue_t", CTYPE_HANDLE},    {"reserve_id_t", CTYPE_HANDLE},
        {"ndrange_t", CTYPE_HANDLE},   {"pipe", CTYPE_HANDLE},
    };
    const char *name = arena_keep(names->arena, g_strndup(*at, word_length(*at)));
    const CType *meaning = g_hash_table_lookup(names->meanings, name);

    *at += strlen(name);
    /* clang's header makes a struct of ndrange_t, which only the driver may look into. */
    if (meaning && !g_str_equal(name, "ndrange_t"))
        return meaning;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (g_pattern_match_simple(rows[i].pattern, name))
            return new_type(names, rows[i].kind, name);
    }
    return new_type(names, CTYPE_UNKNOWN, name);
}

static const CType *take_specifier(TypeNames *names, const char **at)
{
    for (CTypeKind kind = 0; kind < G_N_ELEMENTS(tag_keywords); kind++) {
        if (tag_keywords[kind] && take(at, tag_keywords[kind]))
            return take_tag(names, at, kind);
    }
    if (take(at, "typeof")) {
        take_parentheses(at);
        return new_type(names, CTYPE_UNKNOWN, "");
    }
    if (take(at, "_Atomic")) {
        const char *inside = take_parentheses(at);
        CType *atomic = new_type(names, CTYPE_ATOMIC, "");
        atomic->number = take_specifier(names, &inside)->number;
        return atomic;
    }
    const CType *number = take_number(names, at);
    return number ? number : take_name(names, at);
}

/* The words in front of any star, bracket or parenthesis. */
static const CType *take_base(TypeNames *names, const char **at)
{
    static const char vector[] = "(ext_vector_type(";
    CType qualifiers = {.space = SPACE_PRIVATE};
    const CType *specified = NULL;
    unsigned lanes = 0;

    while (word_length(*at += strspn(*at, " "))) {
        if (take(at, "__attribute__")) {
            const char *inside = take_parentheses(at);
            if (g_str_has_prefix(inside, vector))
                lanes = (unsigned)g_ascii_strtoull(inside + strlen(vector), NULL, 10);
        } else if (!take_qualifier(at, &qualifiers)) {
            const CType *next = take_specifier(names, at);
            specified = specified ? specified : next;
        }
    }
    CType *type =
        qualified(names, specified ? specified : new_type(names, CTYPE_UNKNOWN, ""), &qualifiers);
    if (lanes && type->kind == CTYPE_NUMBER) {
        type->kind = CTYPE_VECTOR;
        type->lanes = lanes;
        type->name = arena_keep(names->arena, g_strdup_printf("%s%u", type->number->name, lanes));
    }
    return type;
}

/* ---- Declarators ---- */

static const CType *take_suffixes(TypeNames *names, const char **at, const CType *base)
{
    if (take(at, "(")) {
        CType *function = new_type(names, CTYPE_FUNCTION, "");
        function->element = base;
        return function;
    }
    if (!take(at, "["))
        return base;
    CType *array = qualified(names, new_type(names, CTYPE_NONE, ""), base);
    array->kind = CTYPE_ARRAY;
    array->length = g_ascii_strtoull(*at, NULL, 10);
    *at += strcspn(*at, "]");
    take(at, "]");
    array->element = take_suffixes(names, at, base);
    return array;
}

static const CType *take_declarator(TypeNames *names, const char **at, const CType *type)
{
    while (take(at, "*")) {
        CType *pointer = new_type(names, CTYPE_POINTER, "");
        pointer->element = type;
        while (take_qualifier(at, pointer))
            continue;
        type = pointer;
    }
    /* In `float (__local *)[4]`, what follows the parentheses binds first. */
    const char *after = *at;
    const char *inside = take_parentheses(&after);
    CType qualifiers = {.space = SPACE_PRIVATE};
    while (take_qualifier(&inside, &qualifiers))
        continue;
    if (*inside == '*') {
        const CType *pointee = take_suffixes(names, &after, qualified(names, type, &qualifiers));
        return take_declarator(names, &inside, pointee);
    }
    return take_suffixes(names, at, type);
}

static const CType *parse(TypeNames *names, const char *text)
{
    const CType *base = take_base(names, &text);
    return take_declarator(names, &text, base);
}

const CType *type_names_read(TypeNames *names, const char *written, const char *plain)
{
    static const CType none = {.space = SPACE_PRIVATE, .name = "", .spelling = ""};
    if (!written)
        return &none;

    g_autofree char *key = g_strconcat(written, "\n", plain, NULL);
    CType *type = g_hash_table_lookup(names->known, key);
    if (type)
        return type;

    /* Only the written form has a typedef's name and alignment. But it may be a `typeof`, or a name
     * that has another meaning here than where the value was declared. */
    const CType *named = parse(names, written);
    const CType *resolved = plain ? parse(names, plain) : named;
    bool agree = named->kind == resolved->kind && named->number == resolved->number &&
                 named->space == resolved->space && ctype_size(named) == ctype_size(resolved);
    type = copy(names, agree || resolved->kind == CTYPE_UNKNOWN ? named : resolved);
    type->spelling = g_intern_string(plain ? plain : written);
    g_hash_table_insert(names->known, g_steal_pointer(&key), type);
    return type;
}
