#include "supervisor/variations.h"

#include "support/cause.h"

enum {
    MOST_WIDTHS = 64
};

/* The runs under one schedule. */
typedef struct {
    unsigned schedule;
    Report reports[MOST_WIDTHS];
    size_t count;
    uint64_t tried; /* their widths */
} Round;

typedef struct {
    const Varier *varier;
    unsigned only_width;
    uint64_t due; /* the widths */
    Report total;
} Series;

static bool has_cause(const Outcome *outcome, const Finding *finding)
{
    g_autofree char *cause = finding_cause(finding);

    for (size_t i = 0; i < outcome->finding_count; i++) {
        /* An earlier finding's condition is no part of what it is. */
        Finding bare = outcome->findings[i];
        bare.facts.condition = NULL;
        g_autofree char *other = finding_cause(&bare);
        if (g_str_equal(cause, other))
            return true;
    }
    return false;
}

/* After these, each further run would most likely take as long to say the same. */
static bool is_hopeless(const Report *report)
{
    return outcome_kinds(&report->outcome) & (KIND_BIT(KIND_TIMEOUT) | KIND_BIT(KIND_BUILD_ERROR));
}

static void run_round(Series *series, Round *round)
{
    Heeded *heeded = &series->total.heeded;
    unsigned width = series->only_width ? series->only_width : widths_first(series->due);
    const Report *report = NULL;

    do {
        round->reports[round->count] =
            series->varier->run(series->varier->context, (Variation){width, round->schedule});
        report = &round->reports[round->count++];
        round->tried |= report->width | width;
        heeded->width |= report->heeded.width;
        heeded->schedule |= report->heeded.schedule;
        if (!series->due)
            series->due = series->only_width ? series->only_width : report->widths;
        width = widths_first(series->due & ~round->tried);
    } while (width && heeded->width && !is_hopeless(report));
}

/* A width that the suite's `needs` rule out is no gap, as long as it leaves another. */
static void drop_unwanted_widths(Series *series, Round *round)
{
    size_t kept = 0;

    for (size_t i = 0; i < round->count; i++) {
        Report report = round->reports[i];
        bool is_last_hope = kept == 0 && i == round->count - 1;
        if (report.is_not_for_width) {
            series->due &= ~(uint64_t)report.width;
            round->tried &= ~(uint64_t)report.width;
        }
        if (report.is_not_for_width && !is_last_hope)
            report_clear(&report);
        else
            round->reports[kept++] = report;
    }
    round->count = kept;
}

/* NULL if there is nothing to say. `clear` has the widths that ran well enough to be named too. */
static char *word_condition(const Series *series, unsigned schedule, uint64_t failing,
                            uint64_t clear)
{
    g_autofree char *these = widths_list(failing, "and");
    g_autofree char *others = widths_list(clear, "or");
    char *text = NULL;

    if (series->total.heeded.width && failing)
        text_append(&text, "at sub-group size%s %s%s%s", failing & (failing - 1) ? "s" : "", these,
                    clear ? ", but not " : "", others);
    if (schedules[schedule].condition)
        text_append(&text, "%s%s", text ? ", " : "", schedules[schedule].condition);
    return text;
}

static char *condition_of(const Series *series, const Round *round, const Finding *finding)
{
    uint64_t failing = 0;
    uint64_t clear = 0;

    for (size_t i = 0; i < round->count; i++) {
        const Report *report = &round->reports[i];
        if (has_cause(&report->outcome, finding))
            failing |= report->width;
        else if (report->judged)
            clear |= report->width;
    }
    return word_condition(series, round->schedule, failing, clear);
}

/* Moves in the findings that are new. The round's later runs must still have theirs. */
static void take_findings(Series *series, const Round *round, Report *report)
{
    Report *total = &series->total;
    size_t known = total->outcome.finding_count;
    g_autoptr(GPtrArray) conditions = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = 0; i < report->outcome.finding_count; i++)
        g_ptr_array_add(conditions, condition_of(series, round, &report->outcome.findings[i]));
    for (size_t i = 0; i < report->outcome.finding_count; i++) {
        const Outcome earlier = {.findings = total->outcome.findings, .finding_count = known};
        Finding *finding = &report->outcome.findings[i];
        if (has_cause(&earlier, finding))
            continue;
        if (!(outcome_kinds(&total->outcome) & KIND_BIT(finding->kind)))
            total->showed[finding->kind] = (Variation){report->width, round->schedule};
        finding = outcome_take(&total->outcome, finding);
        if (conditions->pdata[i])
            finding_qualify(finding, conditions->pdata[i]);
    }
    while (report->outcome.finding_count)
        finding_clear(&report->outcome.findings[--report->outcome.finding_count]);
}

static void add_round(Series *series, unsigned schedule)
{
    Report *total = &series->total;
    g_autofree Round *round = g_new0(Round, 1);

    round->schedule = schedule;
    run_round(series, round);
    drop_unwanted_widths(series, round);
    for (size_t i = 0; i < round->count; i++)
        take_findings(series, round, &round->reports[i]);
    for (size_t i = 0; i < round->count; i++) {
        Report *report = &round->reports[i];
        bool is_first = schedule == USUAL_SCHEDULE && i == 0;
        /* A gap needs its condition only where no finding has given it. */
        bool is_plain = is_first || total->outcome.finding_count;
        g_autofree char *condition =
            is_plain ? NULL : word_condition(series, schedule, report->width, 0);
        if (is_first) {
            total->unfit = report->unfit;
            total->digest = g_steal_pointer(&report->digest);
        }
        report_merge(total, report, condition);
    }
    if (total->heeded.width)
        total->tried_widths |= round->tried;
    if (total->heeded.schedule)
        total->tried_schedules |= 1U << schedule;
}

Report variations_run(const Varier *varier, unsigned only_width)
{
    Series series = {.varier = varier, .only_width = only_width};

    add_round(&series, USUAL_SCHEDULE);
    for (unsigned schedule = USUAL_SCHEDULE + 1; schedule < SCHEDULE_COUNT; schedule++) {
        if (series.total.heeded.schedule && varier->may_go_on(varier->context, &series.total))
            add_round(&series, schedule);
    }
    return series.total;
}
