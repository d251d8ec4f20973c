/* Works on lines. Whatever does not compile, or is no longer a right kernel, Oclgrind refuses. */
#include "shrinking/shrink.h"
#include "source/assemble.h"
#include "source/flat_source.h"

/* Faults that would not show in an audit. */
static const char strictly[] = "#pragma clang diagnostic error \"-Wreturn-type\"\n"
                               "#pragma clang diagnostic error \"-Wuninitialized\"\n"
                               "#pragma clang diagnostic error \"-Wempty-body\"\n";

static int count_open(const char *line)
{
    int open = 0;
    for (; *line; line++)
        open += (strchr("{(", *line) != NULL) - (strchr("})", *line) != NULL);
    return open;
}

/* One past the last line of the statement or definition that starts at `first`; 0 if none does. */
static guint end_of(char **lines, guint first)
{
    int open = 0;

    for (guint at = first; lines[at] && open >= 0; at++) {
        bool continues = g_str_has_suffix(lines[at], "\\");
        bool ends = g_str_has_suffix(lines[at], ";") || g_str_has_suffix(lines[at], "}") ||
                    lines[first][strspn(lines[first], " \t")] == '#';
        open += count_open(lines[at]);
        if (open == 0 && ends && !continues)
            return at + 1;
    }
    return 0;
}

/* Without the lines from `first` to before `end`; or with `unwrap`, only the outer two of them. */
static char *join_without(char **lines, guint first, guint end, bool unwrap)
{
    GString *text = g_string_new(NULL);
    for (guint at = 0; lines[at]; at++) {
        bool is_left_out = unwrap ? at == first || at + 1 == end : at >= first && at < end;
        if (!is_left_out && *lines[at])
            g_string_append_printf(text, "%s\n", lines[at]);
    }
    return g_string_free(text, FALSE);
}

static bool passes(const Search *search, const Specimen *specimen, Shake shake)
{
    g_auto(Verdict) verdict = search_simulate(search, specimen, shake);
    return verdict.report.judged && !verdict.report.outcome.finding_count;
}

static bool try_source(Search *search, const char *source)
{
    const DeviceInfo *device = search_failure(search)->device;
    g_autofree char *strict = g_strconcat(strictly, source, NULL);
    g_autoptr(json_t) none = json_object();
    g_autoptr(Specimen) probe = specimen_pin(search_best(search), strict, none, device);
    g_auto(Verdict) right = search_simulate(search, probe, SHAKE_NONE);

    if (!right.report.outputs || right.report.outcome.finding_count ||
        right.report.outcome.gap == GAP_ERROR)
        return false;
    g_autoptr(Specimen) pinned = specimen_pin(probe, source, right.report.outputs, device);
    if (strstr(source, "atom") && !passes(search, pinned, SHAKE_REVERSED))
        return false;
    return search_try_program(search, g_steal_pointer(&pinned));
}

static GStrv lines_of(const Specimen *specimen)
{
    g_autofree char *flat = flat_source(specimen->plan->script.source);
    g_autofree char *code = source_without_comments(flat);
    GStrv lines = g_strsplit(code, "\n", -1);

    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    return lines;
}

/* From the end, so that what a definition needs goes after it has gone. */
static bool shrink_once(Search *search, bool only_definitions)
{
    const Specimen *start = search_best(search);
    g_auto(GStrv) lines = lines_of(start);

    for (guint first = g_strv_length(lines); first-- > 0 && search_has_time(search);) {
        guint end = *lines[first] ? end_of(lines, first) : 0;
        bool is_inner = g_ascii_isspace(*lines[first]) || *lines[first] == '{';
        bool is_block = end > first + 2 && g_str_has_suffix(lines[first], "{");
        if (!end || is_inner == only_definitions)
            continue;
        for (int unwrap = 0; unwrap <= (is_block && is_inner); unwrap++) {
            g_autofree char *source = join_without(lines, first, end, unwrap);
            if (!try_source(search, source))
                continue;
            /* Blank lines stand in for those that went, so that the others keep their numbers. */
            for (guint at = first; at < end; at++) {
                if (!unwrap || at == first || at + 1 == end)
                    *lines[at] = '\0';
            }
            break;
        }
    }
    return search_best(search) != start;
}

void shrink_source(Search *search)
{
    do
        shrink_once(search, true);
    while (shrink_once(search, false));
}
