#include "support/yaml_text.h"

#include <stdbool.h>

static bool is_visible(gunichar character)
{
    return character == ' ' || (g_unichar_isprint(character) && !g_unichar_isspace(character));
}

static bool can_be_plain(const char *text)
{
    return g_regex_match_simple("^(?!(true|false|null|yes|no|on|off)\\z)"
                                "([a-z_/]|\\.\\.?/)[a-z0-9_./-]*\\z",
                                text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

void yaml_append_name(GString *out, const char *name)
{
    if (can_be_plain(name)) {
        g_string_append(out, name);
        return;
    }
    g_string_append_c(out, '"');
    for (; *name; name = g_utf8_next_char(name)) {
        gunichar character = g_utf8_get_char(name);
        if (character == '"' || character == '\\')
            g_string_append_c(out, '\\');
        if (is_visible(character))
            g_string_append_unichar(out, character);
        else
            g_string_append_printf(out, "\\U%08X", character);
    }
    g_string_append_c(out, '"');
}

void yaml_append_text(GString *out, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "$", "$$", 0);
    yaml_append_name(out, escaped->str);
}

void yaml_append_comment(GString *out, const char *text)
{
    g_string_append(out, "  # ");
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        g_string_append_unichar(out, is_visible(character) ? character : '?');
    }
    g_string_append_c(out, '\n');
}
