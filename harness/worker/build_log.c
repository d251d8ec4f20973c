#include "worker/build_log.h"

#include <string.h>

enum {
    LONGEST_LOG = 4096
};

static gboolean put_place(const GMatchInfo *match, GString *log, void *lines)
{
    g_autofree char *number = g_match_info_fetch(match, 1);
    guint64 line = MIN(g_ascii_strtoull(number, NULL, 10), g_strv_length(lines));

    for (guint64 above = 1; above < line; above++) {
        const char *mark = ((char **)lines)[line - above - 1];
        const char *quote = g_str_has_prefix(mark, "#line ") ? strchr(mark, '"') : NULL;
        if (!quote)
            continue;
        g_autofree char *escaped = g_strndup(quote + 1, strcspn(quote + 1, "\""));
        g_autofree char *path = g_strcompress(escaped);
        guint64 first = g_ascii_strtoull(mark + strlen("#line "), NULL, 10);
        g_string_append_printf(log, "%s:%" G_GUINT64_FORMAT, path, first + above - 1);
        return FALSE;
    }
    g_string_append_printf(log, "input.cl:%s", number);
    return FALSE;
}

char *build_log_follow_lines(const char *log, const char *source)
{
    g_autoptr(GRegex) place =
        g_regex_new("^input\\.cl:(\\d+)", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    return g_regex_replace_eval(place, log, -1, 0, 0, put_place, lines, NULL);
}

void build_log_report(const char *log, const char *fallback, const Files *files, Outcome *outcome)
{
    /* Clang puts the word after the place; PoCL puts it before. */
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(?|error: (.+?):(\\d+):\\d+(?: <.*?>)?: |(.+?):(\\d+):\\d+: (?:fatal )?error: )(.*)",
        G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool placed = g_regex_match(pattern, log, 0, &match);
    g_autofree char *file = placed ? g_match_info_fetch(match, 1) : NULL;
    g_autofree char *line = placed ? g_match_info_fetch(match, 2) : NULL;
    g_autofree char *cause = placed ? g_match_info_fetch(match, 3) : NULL;
    g_autofree char *detail = g_strstrip(g_strndup(log, LONGEST_LOG));

    Finding *finding =
        outcome_add(outcome, RULE_FAILED_BUILD, (Facts){.what = placed ? cause : fallback});
    finding->detail = g_strdup(*detail ? detail : NULL);
    if (placed)
        finding->places[0] = files_place(files, file, g_ascii_strtoll(line, NULL, 10));
}

char *build_log_exceeded_limit(const char *log)
{
    /* In the words of NVIDIA's compiler, of the virtual GPU's, and of LLVM's for AMD. */
    g_autoptr(GRegex) line =
        g_regex_new("^ptxas .*uses too much (shared|(global )?constant) data.*|"
                    "'\\S+' needs \\d+ bytes of constant memory.*|"
                    "\\blocal memory (\\(\\d+\\) exceeds limit|limit exceeded).*",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return log && g_regex_match(line, log, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}
