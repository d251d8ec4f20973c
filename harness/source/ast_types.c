/* clang's JSON gives a type only as its name, such as `const __global float *__private[4]`. */
#include "source/ast.h"

#include <string.h>

const char *const space_keywords[] = {"__local", "__global", "__constant", "__private",
                                      "__generic"};

/* The part that is about the object itself, and not about what it points to. */
static char *outermost(const char *type)
{
    const char *star = strrchr(type, '*');
    return star ? g_strndup(star, strcspn(star, ")")) : g_strdup(type);
}

bool spelt_with(const char *type, const char *qualifier)
{
    g_autofree char *part = outermost(type);
    g_auto(GStrv) words = g_strsplit_set(part, " *[", -1);
    return g_strv_contains((const char *const *)words, qualifier);
}

Space spelt_space(const char *type)
{
    for (Space space = 0; strstr(type, "__") && space <= SPACE_GENERIC; space++) {
        if (strstr(type, space_keywords[space]) && spelt_with(type, space_keywords[space]))
            return space;
    }
    return SPACE_PRIVATE;
}

bool spelt_array(const char *type)
{
    g_autofree char *part = outermost(type);
    return strchr(part, '[');
}

bool spelt_pointer(const char *type)
{
    return strchr(type, '*') && !spelt_array(type);
}

uint64_t spelt_length(const char *type)
{
    g_autofree char *part = outermost(type);
    return strchr(part, '[') ? g_ascii_strtoull(strchr(part, '[') + 1, NULL, 10) : 0;
}

unsigned spelt_lanes(const char *type)
{
    static const char attribute[] = "ext_vector_type(";
    const char *at = strpbrk(type, "*[") ? NULL : strstr(type, attribute);
    return at ? (unsigned)g_ascii_strtoull(at + strlen(attribute), NULL, 10) : 0;
}

char *spelt_number(const char *type)
{
    static const char *const parts[] = {"unsigned", "signed", "char",   "short", "int",   "long",
                                        "half",     "float",  "double", "bool",  "_Bool", NULL};
    g_auto(GStrv) words = g_strsplit(type, " ", -1);
    GString *name = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        if (g_strv_contains(parts, *word))
            g_string_append_printf(name, "%s%s", name->len ? " " : "", *word);
    }
    return g_string_free(name, FALSE);
}

bool spelt_scalar(const char *type)
{
    g_autofree char *number = spelt_number(type);
    return spelt_pointer(type) || (*number && !spelt_array(type) && !spelt_lanes(type));
}

char *tree_pointee(const Tree *tree, const Ast *pointer)
{
    const char *star = strrchr(pointer->type, '*');
    char *type = g_strndup(pointer->type, star ? (size_t)(star - pointer->type) : 0);
    g_auto(GStrv) words = g_strsplit(g_strchomp(g_strdelimit(type, "(", ' ')), " ", -1);

    /* A typedef may hide a vector or an address space. */
    for (char **word = words; *word; word++) {
        const char *meaning = g_hash_table_lookup(tree->typedefs, *word);
        if (meaning && !strchr(type, '*')) {
            g_free(*word);
            *word = g_strdup(meaning);
        }
    }
    g_free(type);
    return g_strjoinv(" ", words);
}

unsigned tree_element_size(const Tree *tree, const char *type)
{
    static const struct {
        const char *word;
        unsigned size;
    } numbers[] = {{"char", 1},   {"short", 2}, {"half", 2}, {"long", 8},
                   {"double", 8}, {"int", 4},   {"float", 4}};
    g_autofree char *element = g_strndup(type, strcspn(type, "["));
    g_auto(GStrv) words = g_strsplit(element, " ", -1);
    unsigned lanes = spelt_lanes(element) == 3 ? 4 : MAX(spelt_lanes(element), 1);

    for (size_t i = 0; !strchr(type, '*') && i < G_N_ELEMENTS(numbers); i++) {
        if (g_strv_contains((const char *const *)words, numbers[i].word))
            return numbers[i].size * lanes;
    }
    for (char **word = words; *word && !strchr(type, '*'); word++) {
        const char *meaning = g_hash_table_lookup(tree->typedefs, *word);
        if (meaning && !strstr(meaning, *word))
            return tree_element_size(tree, meaning);
    }
    return 0;
}
