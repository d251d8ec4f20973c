#include "starter/clues.h"

#include <string.h>

#define NAME "([\\w$\\x80-\\xff]++)"
/* Each of these is a group that takes in nested brackets by naming itself. */
#define PARENTHESES "(\\((?:[^()]++|(?-1))*+\\))"
#define BRACES "(\\{(?:[^{}]++|(?-1))*+\\})"

#define LOCAL_ARRAY "\\b(?:__)?local\\b[\\w\\s]*\\["

struct Definitions {
    GHashTable *written, *expanded;
    const char *expanded_code;
};

static bool has(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* The caller frees the result, which has no match if there is none. */
static GMatchInfo *search(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    return match;
}

/* The first group of the first match, or NULL. */
static char *find(const char *text, const char *pattern)
{
    g_autoptr(GMatchInfo) match = search(text, pattern);
    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
}

/* Files each match under its first group. A name defined in both branches of an #if gets both. */
static void add_definitions(GHashTable *definitions, const char *code, const char *pattern)
{
    g_autoptr(GMatchInfo) match = search(code, pattern);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        char *name = g_match_info_fetch(match, 1);
        g_autofree char *text = g_match_info_fetch(match, 0);
        g_hash_table_replace(definitions, name,
                             g_strjoin("\n", text, g_hash_table_lookup(definitions, name), NULL));
    }
}

static GHashTable *index_definitions(const char *code)
{
    GHashTable *definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    add_definitions(definitions, code, NAME "\\s*+" PARENTHESES "\\s*+" BRACES);
    add_definitions(definitions, code, "#\\s*define\\s+" NAME "(?:[^\\n\\\\]++|\\\\.)*+");
    return definitions;
}

Definitions *definitions_read(const char *code, const char *expanded)
{
    Definitions definitions = {index_definitions(code), index_definitions(expanded), expanded};
    return g_memdup2(&definitions, sizeof definitions);
}

void definitions_free(Definitions *definitions)
{
    g_hash_table_unref(definitions->written);
    g_hash_table_unref(definitions->expanded);
    g_free(definitions);
}

/* The function `name` and then each function and macro that it leads to; NULL if none is found. */
static char *reach(GHashTable *definitions, const char *name)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    if (!g_hash_table_contains(definitions, name))
        return NULL;

    g_ptr_array_add(texts, (void *)name);
    for (guint i = 0; i < texts->len; i++) {
        g_autoptr(GMatchInfo) match = search(texts->pdata[i], NAME);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *word = g_match_info_fetch(match, 1);
            char *text = g_hash_table_lookup(definitions, word);
            if (text && g_hash_table_add(reached, text))
                g_ptr_array_add(texts, text);
        }
    }
    g_ptr_array_add(texts, NULL);
    return g_strjoinv("\n", (char **)texts->pdata);
}

/* In `tile[2 * WIDTH + 1]`, the macro says more about the group than the whole size does. */
static char *find_array_size(const char *text)
{
    g_autofree char *size = find(text, LOCAL_ARRAY "([^\\]]+)\\]");
    char *macro = size ? find(size, "\\b([A-Za-z_]\\w*)") : NULL;
    return macro ? macro : g_steal_pointer(&size);
}

static unsigned count_dims(const char *text, const char *kinds)
{
    for (unsigned dims = 3; dims > 1; dims--) {
        g_autofree char *pattern = g_strdup_printf("get_(%s)_id\\s*\\(\\s*%u", kinds, dims - 1);
        if (has(text, pattern))
            return dims;
    }
    g_autofree char *pattern = g_strdup_printf("get_(%s)_(linear_)?id", kinds);
    return has(text, pattern);
}

Clues clues_read(const Definitions *definitions, const char *kernel)
{
    g_autofree char *written = reach(definitions->written, kernel);
    char *text = reach(definitions->expanded, kernel);
    text = text ? text : g_strdup(definitions->expanded_code);

    return (Clues){
        .dims = MAX(count_dims(text, "global|local"), has(text, "get_(sub_)?group_(local_)?id")),
        .local_dims = count_dims(text, "local"),
        .uses_sub_groups = has(text, "sub_group_"),
        .is_serial = !has(text, "get_\\w+_id|barrier|\\batom") && has(text, "\\b(for|while)\\b"),
        .knows_groups = has(text, "get_(global|group)_(linear_)?id"),
        .array_size = find_array_size(written ? written : text),
        .array_is_tile = written && has(written, LOCAL_ARRAY
                                        "[^\\]]*[A-Z]\\w*[ +\\d)]*\\*[ (]*[A-Z]|" LOCAL_ARRAY
                                        "[^\\]]*\\]\\s*\\["),
        .text = text,
    };
}

void clues_clear(Clues *clues)
{
    g_free(clues->array_size);
    g_free(clues->text);
}

bool clues_scatter_by(const Clues *clues, const char *buffer)
{
    g_autofree char *escaped = g_regex_escape_string(buffer, -1);
    g_autofree char *store = g_strdup_printf("\\[\\s*%s\\s*\\[[^\\]]*\\]\\s*\\]\\s*=[^=]", escaped);
    return has(clues->text, store);
}

const char *clues_pixel_type(const Clues *clues, const char *image)
{
    g_autofree char *escaped = g_regex_escape_string(image, -1);
    g_autofree char *call = g_strdup_printf("_image(f|h|i|ui)\\s*\\(\\s*%s\\b", escaped);
    g_autofree char *suffix = find(clues->text, call);

    if (!suffix || *suffix == 'f')
        return "float4";
    return *suffix == 'h' ? "half4" : *suffix == 'i' ? "int4" : "uint4";
}
