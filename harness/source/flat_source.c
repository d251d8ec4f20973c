#include "source/flat_source.h"

#include <glib.h>
#include <string.h>

#define MARK "^#line (\\d+) \"(.*)\"\n"

char *flat_source(const char *source)
{
    g_autoptr(GRegex) mark = g_regex_new(MARK, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(mark, source, -1, 0, "", 0, NULL);
}

int64_t flat_source_line(const char *source, const char *path, int64_t line)
{
    g_autoptr(GRegex) mark = g_regex_new(MARK, G_REGEX_RAW, 0, NULL);
    gboolean in_file = FALSE;
    int64_t original = 0;
    int64_t flat = 0;
    int64_t found = 0;

    for (const char *at = source, *end = NULL; (end = strchr(at, '\n')); at = end + 1) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match_full(mark, at, end + 1 - at, 0, 0, &match, NULL)) {
            g_autofree char *escaped = g_match_info_fetch(match, 2);
            g_autofree char *name = g_strcompress(escaped);
            in_file = strcmp(name, path) == 0;
            original = g_ascii_strtoll(at + strlen("#line "), NULL, 10);
            continue;
        }
        flat++;
        if (in_file && original++ == line && !found)
            found = flat;
    }
    return found;
}
