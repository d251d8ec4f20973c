#include "reproducer/template.h"

#include "source/files.h"
#include "support/c_text.h"

static gboolean put_word(const GMatchInfo *match, GString *text, void *words)
{
    g_autofree char *key = g_match_info_fetch(match, 1);
    g_string_append(text, json_get_text(words, key));
    return FALSE;
}

char *template_fill(const char *name, json_t *words)
{
    g_autofree char *path = g_strconcat("harness/reproducer/runner/", name, NULL);
    g_autoptr(GRegex) gap = g_regex_new("\\$\\{(\\w+)\\}", 0, 0, NULL);
    return g_regex_replace_eval(gap, files_embedded_text(path), -1, 0, 0, put_word, words, NULL);
}

void template_take(json_t *words, const char *key, GString *text)
{
    json_set_text(words, key, text->str);
    g_string_free(text, TRUE);
}

void template_set_c_string(json_t *words, const char *key, const char *text)
{
    GString *literal = g_string_new(text ? NULL : "NULL");
    if (text)
        append_c_string(literal, "", text);
    template_take(words, key, literal);
}
