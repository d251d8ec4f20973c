/* Works on lines. The virtual GPU refuses what does not compile, or is no longer right. */
#include "program/uses.h"
#include "shrinking/shrink.h"
#include "source/assemble.h"
#include "source/flat_source.h"

/* Faults that would not show in an audit. */
static const char strictly[] = "#pragma clang diagnostic error \"-Wreturn-type\"\n"
                               "#pragma clang diagnostic error \"-Wuninitialized\"\n"
                               "#pragma clang diagnostic error \"-Wempty-body\"\n";

/* The index of the last token of the statement, definition or directive that starts with `first`
 * and ends with a line; -1 if there is none. */
static int end_of(const Tokens *tokens, int first)
{
    if (token_at(tokens, first)->in_directive)
        return token_ending_line(tokens, first);
    for (int i = first; i < tokens->count; i++) {
        int partner = token_at(tokens, i)->partner;
        if (partner >= 0 && partner < i)
            return -1;
        i = MAX(i, partner);
        if (strchr(";}", *token_at(tokens, i)->text) && token_at(tokens, i + 1)->starts_line)
            return i;
    }
    return -1;
}

/* Whether the line that starts with this token is indented, or opens a function's body. */
static bool is_inner(const char *code, const Tokens *tokens, int first)
{
    int at = token_at(tokens, first)->begin;
    return (at > 0 && code[at - 1] != '\n') || code[at] == '{';
}

/* Blanks stand in for what goes, so that all else keeps its place. */
static void blank(char *code, const Token *first, const Token *last)
{
    memset(code + first->begin, ' ', (size_t)(last->end - first->begin));
}

static char *without_blank_lines(const char *code)
{
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    GString *text = g_string_new(NULL);

    for (char **line = lines; *line; line++) {
        if (*g_strchomp(*line))
            g_string_append_printf(text, "%s\n", *line);
    }
    return g_string_free(text, FALSE);
}

static bool passes(const Search *search, const Specimen *specimen, Shake shake)
{
    g_auto(Verdict) verdict = search_simulate(search, specimen, shake);
    return verdict.report.judged && !verdict.report.outcome.finding_count;
}

static bool try_source(Search *search, const char *code)
{
    g_autofree char *source = without_blank_lines(code);
    const DeviceInfo *device = search_failure(search)->device;
    g_autofree char *strict = g_strconcat(strictly, source, NULL);
    g_autoptr(json_t) none = json_object();
    g_autoptr(Specimen) probe = specimen_pin(search_best(search), strict, none, device);
    g_auto(Verdict) right = search_simulate(search, probe, SHAKE_NONE);

    if (!right.report.outputs || right.report.outcome.finding_count ||
        right.report.outcome.gap == GAP_ERROR)
        return false;
    g_autoptr(Specimen) pinned = specimen_pin(probe, source, right.report.outputs, device);
    if (source_may_use(source, USE_ATOMICS) && !passes(search, pinned, SHAKE_REVERSED))
        return false;
    return search_try_program(search, g_steal_pointer(&pinned));
}

/* Tries the code without what starts with the token `first`, and then, if that is a block, with its
 * contents alone. Returns the one that still fails, or NULL. */
static char *try_without(Search *search, const char *code, const Tokens *tokens, int first)
{
    int last = end_of(tokens, first);
    if (last < 0)
        return NULL;

    g_autofree char *shorter = g_strdup(code);
    blank(shorter, token_at(tokens, first), token_at(tokens, last));
    if (try_source(search, shorter))
        return g_steal_pointer(&shorter);

    int brace = token_ending_line(tokens, first);
    if (token_at(tokens, brace)->partner != last || last == brace + 1 ||
        !is_inner(code, tokens, first))
        return NULL;
    g_autofree char *unwrapped = g_strdup(code);
    blank(unwrapped, token_at(tokens, first), token_at(tokens, brace));
    blank(unwrapped, token_at(tokens, last), token_at(tokens, last));
    return try_source(search, unwrapped) ? g_steal_pointer(&unwrapped) : NULL;
}

/* From the end, so that what a definition needs goes after it has gone. */
static bool shrink_once(Search *search, bool only_definitions)
{
    const Specimen *start = search_best(search);
    g_autofree char *flat = flat_source(start->plan->script.source);
    g_autofree char *code = source_without_comments(flat);
    g_autoptr(Tokens) tokens = tokens_read(code);

    for (int first = tokens->count - 1; first >= 0 && search_has_time(search); first--) {
        if (!token_at(tokens, first)->starts_line ||
            is_inner(code, tokens, first) == only_definitions)
            continue;
        char *shorter = try_without(search, code, tokens, first);
        if (shorter) {
            g_free(code);
            code = shorter;
            tokens_free(tokens);
            tokens = tokens_read(code);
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
