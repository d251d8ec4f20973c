#include "support/c_text.h"

#include <string.h>

/* Three octal digits cannot run into the next character, and "??" would start a trigraph. */
void append_c_string(GString *text, const char *before, const char *value)
{
    g_string_append_printf(text, "%s\"", before);
    for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
        if (g_ascii_isprint(*at))
            g_string_append_printf(text, "%s%c", strchr("\"\\?", *at) ? "\\" : "", *at);
        else
            g_string_append_printf(text, "\\%03o", *at);
    }
    g_string_append_c(text, '"');
}
