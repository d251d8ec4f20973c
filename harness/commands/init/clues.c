#include "commands/init/clues.h"

#include <string.h>

#define NAME "([\\w$\\x80-\\xff]++)"
/* Each of these is a group that takes in nested brackets by naming itself. */
#define PARENTHESES "(\\((?:[^()]++|(?-1))*+\\))"
#define BRACES "(\\{(?:[^{}]++|(?-1))*+\\})"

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

/* The function `name` and then each function and macro that it leads to; NULL if none is found. */
static char *reach(const char *code, const char *name)
{
    g_autoptr(GHashTable) unused = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);

    add_definitions(unused, code, NAME "\\s*+" PARENTHESES "\\s*+" BRACES);
    add_definitions(unused, code, "#\\s*define\\s+" NAME "(?:[^\\n\\\\]++|\\\\.)*+");
    if (!g_hash_table_contains(unused, name))
        return NULL;

    g_ptr_array_add(texts, g_strdup(name));
    for (guint i = 0; i < texts->len; i++) {
        g_autoptr(GMatchInfo) match = search(texts->pdata[i], NAME);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *word = g_match_info_fetch(match, 1);
            const char *text = g_hash_table_lookup(unused, word);
            if (text)
                g_ptr_array_add(texts, g_strdup(text));
            g_hash_table_remove(unused, word);
        }
    }
    g_ptr_array_add(texts, NULL);
    return g_strjoinv("\n", (char **)texts->pdata);
}

/* In `tile[2 * WIDTH + 1]`, the macro says more about the group than the whole size does. */
static char *find_array_size(const char *text)
{
    g_autofree char *size = find(text, "\\b(?:__)?local\\b[\\w\\s]*\\[([^\\]]+)\\]");
    char *macro = size ? find(size, "\\b([A-Za-z_]\\w*)") : NULL;
    return macro ? macro : g_steal_pointer(&size);
}

static unsigned count_dims(const char *text)
{
    if (has(text, "get_(global|local)_id\\s*\\(\\s*2"))
        return 3;
    if (has(text, "get_(global|local)_id\\s*\\(\\s*1"))
        return 2;
    return has(text, "get_(global|local|group)_(linear_)?id");
}

Clues clues_read(const char *code, const char *kernel)
{
    /* A kernel that a macro defines could be any part of the file. */
    char *text = reach(code, kernel);
    text = text ? text : g_strdup(code);

    return (Clues){
        .dims = count_dims(text),
        .knows_groups = has(text, "get_(global|group)_(linear_)?id"),
        .array_size = find_array_size(text),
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
