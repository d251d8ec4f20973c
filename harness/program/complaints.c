#include "program/complaints.h"

#include "source/clang.h"

#include <string.h>

/* clang gives its errors only as text, and a tree has no node for what it could not read. */
static GStrv find_all(const char *pattern, const char *errors)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(regex, errors ? errors : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, text);
    }
    return g_strv_builder_end(found);
}

bool complaints_read(const char *source, const char *options, Complaints *complaints,
                     GError **error)
{
    g_auto(GStrv) arguments = options_for_clang(options);
    g_autofree char *errors = NULL;
    g_autofree char *output =
        clang_run_anyway(source, "-fsyntax-only -fno-caret-diagnostics -ferror-limit=0",
                         (const char *const *)arguments, &errors, error);
    g_auto(GStrv) each = find_all("error: (.*)", errors);

    complaints_clear(complaints);
    *complaints = (Complaints){
        .count = g_strv_length(each),
        .first = errors ? g_strndup(errors, strcspn(errors, "\n")) : NULL,
        .unknown_types = find_all("unknown type name '(\\w+)'", errors),
        .unknown_values = find_all("undeclared identifier '(\\w+)'", errors),
    };
    return output != NULL;
}

void complaints_clear(Complaints *complaints)
{
    g_free(complaints->first);
    g_strfreev(complaints->unknown_types);
    g_strfreev(complaints->unknown_values);
}
