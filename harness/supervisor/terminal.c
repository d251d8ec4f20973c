#include "supervisor/terminal.h"

#include "support/cause.h"

#include <inttypes.h>
#include <string.h>

enum {
    SHOWN_PER_CAUSE = 2, /* of findings without a source line; one with a line is shown once */
    MOST_LISTED = 10,
};

struct Terminal {
    Screen screen;
    bool verbose;
    size_t cases, done, failures, unshown;
    gint64 started;
    size_t totals[STATUS_COUNT];
    json_t *suites;   /* names to the count of each status */
    json_t *causes;   /* to how often each was seen */
    json_t *skips;    /* reasons, likewise */
    json_t *notes;    /* of passes, likewise */
    json_t *varied;   /* the widths and schedules that were tried, likewise */
    json_t *suspects; /* of triaged failures, with their causes, likewise */
    json_t *omitted;  /* the first ids of the failures that were not shown */
    char *coverage;
};

Terminal *terminal_new(size_t cases, bool verbose)
{
    Terminal *terminal = g_new(Terminal, 1);
    *terminal = (Terminal){
        .screen = screen_open(),
        .verbose = verbose,
        .cases = cases,
        .started = g_get_monotonic_time(),
        .suites = json_object(),
        .causes = json_object(),
        .skips = json_object(),
        .notes = json_object(),
        .varied = json_object(),
        .suspects = json_object(),
        .omitted = json_array(),
    };
    return terminal;
}

void terminal_free(Terminal *terminal)
{
    json_decref(terminal->suites);
    json_decref(terminal->causes);
    json_decref(terminal->skips);
    json_decref(terminal->notes);
    json_decref(terminal->varied);
    json_decref(terminal->suspects);
    json_decref(terminal->omitted);
    g_free(terminal->coverage);
    g_free(terminal);
}

Screen *terminal_screen(Terminal *terminal)
{
    return &terminal->screen;
}

void terminal_count(Terminal *terminal, const Case *subject, Status status)
{
    const char *suite = subject->group->suite->name;
    if (!json_object_get(terminal->suites, suite))
        json_object_set_new(terminal->suites, suite, json_object());
    json_tally(json_object_get(terminal->suites, suite), status_name(status));
    terminal->totals[status]++;
    terminal->done++;
    terminal->failures += status_is_failure(status);
}

static void show_place(Screen *screen, const Place *place)
{
    g_autofree char *who = g_strjoin(" ", place->who, place->action, NULL);

    if (place->file)
        screen_print(screen, PLAIN, "    %s:%" PRId64 "%s%s\n", place->file, place->line,
                     *who ? ": " : "", who);
    else if (*who)
        screen_print(screen, PLAIN, "    %s\n", who);
    if (place->source)
        screen_print(screen, PLAIN, "        %s\n", place->source);
    for (const Place *call = place->caller; call; call = call->caller)
        screen_print(screen, PLAIN, "      called from %s:%" PRId64 "%s%s\n", call->file,
                     call->line, call->source ? ": " : "", call->source ? call->source : "");
}

static void show_finding(Screen *screen, const Finding *finding)
{
    screen_print(screen, BOLD, "  %s:", kind_names[finding->kind]);
    screen_print(screen, PLAIN, " %s\n", finding->message);
    show_place(screen, &finding->places[0]);
    show_place(screen, &finding->places[1]);
    if (finding->detail)
        screen_print_block(screen, "    ", finding->detail);
    if (rule_table[finding->rule].cure)
        screen_print(screen, PLAIN, "    to mend it, %s\n", rule_table[finding->rule].cure);
}

void terminal_show_findings(Screen *screen, const Outcome *outcome)
{
    for (size_t i = 0; i < outcome->finding_count; i++)
        show_finding(screen, &outcome->findings[i]);
}

void terminal_show_triage(Screen *screen, const Triage *triage)
{
    g_autofree char *witnesses = triage_list_witnesses(triage);

    screen_print(screen, BOLD, "  suspect: %s", suspect_names[triage->suspect]);
    screen_print(screen, PLAIN, "; %s\n", triage->reason);
    if (*witnesses)
        screen_print_block(screen, "    ", witnesses);
    if (triage->kernel) {
        screen_print(screen, PLAIN, "  it shrinks to:\n");
        g_autofree char *kernel = g_strchomp(g_strdup(triage->kernel));
        screen_print_block(screen, "    ", kernel);
    }
    if (triage->reproducer)
        screen_print(screen, PLAIN, "  reproducer: %s\n", triage->reproducer);
}

static bool is_new_suspect(Terminal *terminal, const Triage *triage)
{
    g_autofree char *key = g_strjoin(": ", suspect_names[triage->suspect], triage->cause, NULL);
    return json_tally(terminal->suspects, key) == 1;
}

/* A gap's reason is free text, often another program's. Those that differ only in their numbers, or
 * in the case's id, are shown once. */
static bool is_new_reason(Terminal *terminal, const Case *subject, const char *reason)
{
    g_autoptr(GString) gist = g_string_new(reason);
    g_string_replace(gist, subject->plain_id, "", 0);
    for (char digit[] = "0"; *digit <= '9'; (*digit)++)
        g_string_replace(gist, digit, "", 0);
    return json_tally(terminal->causes, gist->str) == 1 || terminal->verbose;
}

static bool is_new_finding(Terminal *terminal, const Case *subject, const Finding *finding)
{
    bool has_line = finding_has_line(finding);
    g_autofree char *cause = finding_cause(finding);
    g_autofree char *key =
        g_strconcat(has_line ? "" : subject->group->suite->name, "/", cause, NULL);
    return json_tally(terminal->causes, key) <= (has_line ? 1 : SHOWN_PER_CAUSE) ||
           terminal->verbose;
}

static void show_trouble(Terminal *terminal, const Case *subject, const Verdict *verdict,
                         const Triage *triage, const char *rerun)
{
    Screen *screen = &terminal->screen;
    const Outcome *outcome = &verdict->report.outcome;
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    unsigned repeated = 0;

    bool is_new = triage && is_new_suspect(terminal, triage);
    for (size_t i = 0; i < outcome->finding_count; i++) {
        if (is_new_finding(terminal, subject, &outcome->findings[i]) || is_new)
            g_ptr_array_add(findings, &outcome->findings[i]);
        else
            repeated |= KIND_BIT(outcome->findings[i].kind);
    }
    if (!(outcome->reason && is_new_reason(terminal, subject, outcome->reason)) &&
        findings->len == 0) {
        if (terminal->unshown++ < MOST_LISTED)
            json_array_append_new(terminal->omitted, json_string(subject->id));
        return;
    }

    g_autofree char *status = g_ascii_strup(status_name(verdict->status), -1);
    screen_print(screen, verdict->status == STATUS_ERROR ? YELLOW : RED, "\n%s", status);
    screen_print(screen, BOLD, " %s\n", subject->id);
    if (outcome->reason && verdict->status < STATUS_FAIL)
        screen_print_block(screen, "  ", outcome->reason);
    /* A race that was shown for an earlier case may well be why this one's results are wrong. */
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (repeated & KIND_BIT(kind))
            screen_print(screen, PLAIN, "  %s: as above\n", kind_names[kind]);
    }
    for (guint i = 0; i < findings->len; i++)
        show_finding(screen, findings->pdata[i]);
    if (outcome->reason && verdict->status >= STATUS_FAIL)
        screen_print(screen, PLAIN, "  not checked in full: %s\n", outcome->reason);
    for (size_t i = 0; i < outcome->note_count; i++)
        screen_print(screen, PLAIN, "  note: %s\n", outcome->notes[i]);
    if (verdict->report.output && !(outcome_kinds(outcome) & KIND_BIT(KIND_BUILD_ERROR))) {
        screen_print(screen, PLAIN, "  the worker printed:\n");
        screen_print_block(screen, "    ", verdict->report.output);
    }
    if (triage)
        terminal_show_triage(screen, triage);
    screen_print(screen, PLAIN, "  rerun: %s\n", rerun);
}

static void count_variations(Terminal *terminal, const Report *report)
{
    uint64_t widths = report->tried_widths;
    g_autofree char *list = widths_list(widths, "and");
    g_autofree char *at =
        g_strconcat("at sub-group size", widths & (widths - 1) ? "s " : " ", list, NULL);

    if (widths)
        json_tally(terminal->varied, at);
    if (report->tried_schedules & ~(1U << USUAL_SCHEDULE))
        json_tally(terminal->varied, "under hostile schedules, since their atomics can tell");
}

void terminal_show(Terminal *terminal, const Case *subject, const Verdict *verdict,
                   const Triage *triage, const char *rerun)
{
    const Outcome *outcome = &verdict->report.outcome;

    terminal_count(terminal, subject, verdict->status);
    count_variations(terminal, &verdict->report);
    if (verdict->status == STATUS_SKIP)
        json_tally(terminal->skips, outcome->reason);
    for (size_t i = 0; verdict->status == STATUS_PASS && i < outcome->note_count; i++)
        json_tally(terminal->notes, outcome->notes[i]);

    if (verdict->status >= STATUS_ERROR)
        show_trouble(terminal, subject, verdict, triage, rerun);
    else if (terminal->verbose)
        screen_print(&terminal->screen, PLAIN, "%-5s %s%s%s\n", status_name(verdict->status),
                     subject->id, outcome->reason ? ": " : "",
                     outcome->reason ? outcome->reason : "");
    screen_progress(&terminal->screen, terminal->done, terminal->cases, "%zu failed; %s/%s",
                    terminal->failures, subject->group->suite->name, subject->group->name);
}

static void list_counts(Screen *screen, const char *heading, json_t *counts)
{
    size_t listed = 0;
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at)) {
        if (listed++ == 0)
            screen_print(screen, PLAIN, "\n%s\n", heading);
        if (listed <= MOST_LISTED)
            screen_print(screen, PLAIN, "%8" JSON_INTEGER_FORMAT "  %s\n",
                         json_integer_value(json_object_iter_value(at)), json_object_iter_key(at));
    }
    if (listed > MOST_LISTED)
        screen_print(screen, PLAIN, "          and %zu more\n", listed - MOST_LISTED);
}

static void list_omitted(Terminal *terminal)
{
    if (terminal->unshown)
        screen_print(&terminal->screen, PLAIN,
                     "\n%zu more went wrong in the same ways (--verbose shows each)%s\n",
                     terminal->unshown, terminal->unshown > MOST_LISTED ? ", first:" : ":");
    for (size_t i = 0; i < json_array_size(terminal->omitted); i++)
        screen_print(&terminal->screen, PLAIN, "  %s\n",
                     json_string_value(json_array_get(terminal->omitted, i)));
}

/* "12 pass, 1 fail" */
static char *describe_totals(const size_t totals[STATUS_COUNT])
{
    GString *text = g_string_new(NULL);
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (totals[status] || status == STATUS_PASS)
            g_string_append_printf(text, "%s%zu %s", text->len ? ", " : "", totals[status],
                                   status_name(status));
    }
    return g_string_free(text, FALSE);
}

static void list_suites(Terminal *terminal)
{
    json_t *suites = terminal->suites;
    for (void *at = json_object_iter(suites); at; at = json_object_iter_next(suites, at)) {
        size_t totals[STATUS_COUNT];
        for (Status status = 0; status < STATUS_COUNT; status++)
            totals[status] = (size_t)json_get_int(json_object_iter_value(at), status_name(status));
        g_autofree char *text = describe_totals(totals);
        screen_print(&terminal->screen, PLAIN, "  %-14s %s\n", json_object_iter_key(at), text);
    }
}

void terminal_take_coverage(Terminal *terminal, char *line)
{
    terminal->coverage = line;
}

ExitStatus terminal_finish(Terminal *terminal, bool offer_triage)
{
    static const char *const verdicts[] = {"PASSED", "FAILED", "UNANSWERED"};
    static const Style styles[] = {GREEN, RED, YELLOW};
    Screen *screen = &terminal->screen;
    ExitStatus status = exit_status(terminal->totals);
    g_autofree char *totals = describe_totals(terminal->totals);

    if (terminal->done < terminal->cases)
        status = exit_status_merge(status, EXIT_UNANSWERED);
    list_omitted(terminal);
    list_counts(screen, "Cases that were tried:", terminal->varied);
    list_counts(screen, "Skipped, and so not checked:", terminal->skips);
    list_counts(screen, "Notes on cases that passed:", terminal->notes);
    list_counts(screen, "Failures by suspect:", terminal->suspects);
    if (offer_triage && terminal->failures > terminal->totals[STATUS_XPASS])
        screen_print(screen, PLAIN,
                     "\nDrivers have bugs too. --triage says whether the kernel or the driver is "
                     "suspect.\n");
    screen_print(screen, PLAIN, "\n");
    if (json_object_size(terminal->suites) > 1)
        list_suites(terminal);
    if (terminal->coverage)
        screen_print(screen, PLAIN, "%s\n", terminal->coverage);

    screen_print(screen, styles[status], "%s", verdicts[status]);
    screen_print(screen, PLAIN, ": %s", totals);
    if (terminal->done < terminal->cases)
        screen_print(screen, PLAIN, ", %zu not run", terminal->cases - terminal->done);
    screen_print(screen, PLAIN, " in %.1f s\n",
                 (double)(g_get_monotonic_time() - terminal->started) / 1e6);
    return status;
}

bool terminal_skipped_all(const Terminal *terminal)
{
    return terminal->cases && terminal->totals[STATUS_SKIP] == terminal->cases;
}

void terminal_finish_skipped(Terminal *terminal)
{
    list_counts(&terminal->screen, "Skipped, and so not checked:", terminal->skips);
    screen_print(&terminal->screen, YELLOW, "\nSKIPPED");
    screen_print(&terminal->screen, PLAIN, ": no case ran\n");
}
