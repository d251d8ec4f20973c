#include "support/error.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 64,
    MOST_LISTED = 32
};

bool fail(GError **error, const char *format, ...)
{
    if (error && !*error) {
        va_list args;
        va_start(args, format);
        *error = g_error_new_valist(g_quark_from_static_string("clvet"), 0, format, args);
        va_end(args);
    }
    return false;
}

void warn(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    fprintf(stderr, "clvet: warning: %s\n", make_printable(text));
}

char *make_printable(char *text)
{
    for (char *at = text; *at;) {
        gunichar character = g_utf8_get_char_validated(at, -1);
        bool valid = g_unichar_validate(character);
        size_t bytes = valid ? (size_t)(g_utf8_next_char(at) - at) : 1;
        if (!valid || (g_unichar_iscntrl(character) && *at != '\n' && *at != '\t'))
            memset(at, '?', bytes);
        at += bytes;
    }
    return text;
}

/* Edits between two names. Letter case is free, and swapping two neighbours is one edit. */
static size_t distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_NAME);
    size_t columns = strnlen(b, LONGEST_NAME);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];

    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            cost[i][j] = MIN(cost[i - 1][j - 1] + differ, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

char *suggest(const char *name, const GPtrArray *valid)
{
    const char *nearest = NULL;
    size_t least = (strlen(name) + 1) / 2 + 1;

    for (guint i = 0; i < valid->len; i++) {
        size_t edits = distance(name, valid->pdata[i]);
        if (edits < least) {
            least = edits;
            nearest = valid->pdata[i];
        }
    }
    if (nearest)
        return g_strdup_printf("did you mean '%s'?", nearest);
    if (valid->len == 0)
        return g_strdup("there are none");

    GString *list = g_string_new("expected one of ");
    for (guint i = 0; i < MIN(valid->len, MOST_LISTED); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)valid->pdata[i]);
    if (valid->len > MOST_LISTED)
        g_string_append(list, ", ...");
    return g_string_free(list, FALSE);
}
