#include "check/cases.h"

#include "check/host_findings.h"
#include "engines/virtual/findings.h"
#include "suite/case_id.h"

#include <inttypes.h>

/* No kernel can have this name. */
#define HOST_GROUP "host-code"

typedef struct {
    const Logs *logs;
    const char *suite;
    GPtrArray *cases;
} Sorting;

static void free_case(void *data)
{
    CheckedCase *checked = data;

    g_free(checked->id);
    outcome_clear(&checked->outcome);
    g_array_unref(checked->counts);
    g_free(checked);
}

static CheckedCase *case_of(Sorting *sorting, const char *kernel)
{
    for (guint i = 0; i < sorting->cases->len; i++) {
        CheckedCase *known = sorting->cases->pdata[i];
        if (g_strcmp0(known->kernel, kernel) == 0)
            return known;
    }
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(Parameter));
    CheckedCase *added = g_new(CheckedCase, 1);
    *added = (CheckedCase){
        .id = case_id_format(sorting->suite, kernel ? kernel : HOST_GROUP, none),
        .kernel = kernel,
        .is_checked = true,
        .counts = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
    };
    g_ptr_array_add(sorting->cases, added);
    return added;
}

/* ---- Folding ---- */

/* A library makes many programs from one template, and their lines have other numbers. */
static bool is_same_line(const Place *a, const Place *b)
{
    if (g_strcmp0(a->file, b->file) == 0)
        return a->line == b->line;
    return is_generated_name(a->file) && is_generated_name(b->file) &&
           g_strcmp0(a->source, b->source) == 0;
}

/* Many calls may go through one line of a wrapper. */
static bool is_same_call(const Place *a, const Place *b)
{
    if (!a || !b)
        return a == b;
    return is_same_line(a, b) && g_strcmp0(a->who, b->who) == 0 &&
           g_strcmp0(a->action, b->action) == 0 && is_same_call(a->caller, b->caller);
}

static bool is_same_finding(const CheckedCase *checked, const Finding *a, const Finding *b)
{
    bool (*is_same)(const Place *, const Place *) = checked->kernel ? is_same_line : is_same_call;

    if (a->kind != b->kind)
        return false;
    if (!checked->kernel && (a->rule != b->rule || a->facts.code != b->facts.code))
        return false;
    return (is_same(&a->places[0], &b->places[0]) && is_same(&a->places[1], &b->places[1])) ||
           (is_same(&a->places[0], &b->places[1]) && is_same(&a->places[1], &b->places[0]));
}

/* `one` has what a single record says, and so at most one finding. */
static void fold_in(CheckedCase *checked, Outcome *one, uint64_t count)
{
    Outcome *all = &checked->outcome;
    size_t at = 0;

    for (size_t i = 0; i < one->note_count; i++)
        outcome_note(all, "%s", one->notes[i]);
    if (one->gap)
        outcome_stop(all, one->gap, "%s", one->reason);
    if (one->finding_count) {
        while (at < all->finding_count &&
               !is_same_finding(checked, &all->findings[at], one->findings))
            at++;
        if (at < all->finding_count) {
            g_array_index(checked->counts, uint64_t, at) += count;
        } else {
            outcome_take(all, one->findings);
            g_array_append_val(checked->counts, count);
        }
    }
    outcome_clear(one);
}

static void say_counts(CheckedCase *checked)
{
    for (size_t i = 0; i < checked->outcome.finding_count; i++) {
        char **detail = &checked->outcome.findings[i].detail;
        const char *joint = *detail ? "\n" : "";
        uint64_t count = g_array_index(checked->counts, uint64_t, i);

        if (checked->kernel && checked->launches > 1)
            text_append(detail, "%sin %" PRIu64 " of %" PRIu64 " launches", joint,
                        MIN(count, checked->launches), checked->launches);
        else if (!checked->kernel && count > 1)
            text_append(detail, "%s%" PRIu64 " times", joint, count);
    }
}

/* ---- Kernels ---- */

static void add_kernels(Sorting *sorting)
{
    const GPtrArray *records = sorting->logs->records[LOG_KERNEL];

    for (guint i = 0; i < records->len; i++) {
        const LogKernel *kernel = records->pdata[i];
        if (!kernel->record.count)
            continue;
        CheckedCase *checked = case_of(sorting, kernel->name);
        checked->launches += kernel->record.count;
        checked->is_checked = kernel->is_checked;
    }
}

static void add_kernel_finding(Sorting *sorting, ProgramTexts *programs, const LogFinding *logged)
{
    VirtualFinding found = logged->finding;
    CheckedCase *checked = case_of(sorting, logged->finding.kernel);
    Outcome one = {0};

    for (VirtualPlace *place = found.places; place < found.places + VIRTUAL_PLACES; place++) {
        for (unsigned i = 0; i < MIN(place->frame_count, VIRTUAL_FRAMES); i++)
            program_texts_locate(programs, logged->program, &place->frames[i]);
    }
    virtual_finding_add(&found, program_texts_files(programs), &one);
    if (one.gap == GAP_ENGINE)
        outcome_stop(&checked->outcome, GAP_ERROR,
                     "the virtual GPU did not check %s: %s; use clvet capture --audit --engine "
                     "native",
                     found.kernel, one.reason);
    else if (virtual_fault_stops(found.fault))
        outcome_stop(&one, GAP_ERROR, "the launch of %s was given up part-way", found.kernel);
    fold_in(checked, &one, logged->record.count);
}

/* A race often reads its value before that is written, so unwritten values come last. */
static void add_kernel_findings(Sorting *sorting, ProgramTexts *programs, bool unwritten)
{
    const GPtrArray *records = sorting->logs->records[LOG_FINDING];

    for (guint i = 0; i < records->len; i++) {
        const LogFinding *logged = records->pdata[i];
        if ((logged->finding.fault == FAULT_UNWRITTEN) == unwritten)
            add_kernel_finding(sorting, programs, logged);
    }
}

/* ---- The host ---- */

static void add_host_findings(const Logs *logs, CheckedCase *host)
{
    const GPtrArray *records = logs->records[LOG_HOST];
    g_autoptr(GPtrArray) faults = g_ptr_array_new();

    for (guint i = 0; i < records->len; i++) {
        if (!host_record_is_note(records->pdata[i]))
            g_ptr_array_add(faults, records->pdata[i]);
    }
    g_autoptr(CallSites) sites = call_sites_new(faults);
    for (guint i = 0; i < records->len; i++) {
        const LogHost *record = records->pdata[i];
        Outcome one = {0};
        /* The driver takes back what later turns out to be right. */
        if (record->record.count)
            host_finding_add(record, sites, &one);
        fold_in(host, &one, record->record.count);
    }
}

static void note_leaks(const Logs *logs, Outcome *outcome)
{
    static const char *const nouns[HANDLE_KINDS] = {
        [HANDLE_CONTEXT] = "context",      [HANDLE_QUEUE] = "queue",
        [HANDLE_MEMORY] = "memory object", [HANDLE_SAMPLER] = "sampler",
        [HANDLE_PROGRAM] = "program",      [HANDLE_KERNEL] = "kernel",
        [HANDLE_EVENT] = "event",
    };
    const GPtrArray *processes = logs->records[LOG_PROCESS];
    g_autofree char *list = NULL;

    for (HandleKind kind = HANDLE_CONTEXT; kind < HANDLE_KINDS; kind++) {
        int64_t count = 0;
        for (guint i = 0; i < processes->len; i++) {
            const LogProcess *process = processes->pdata[i];
            count += process->has_exited ? MAX(process->unreleased[kind], 0) : 0;
        }
        if (count)
            text_append(&list, "%s%" PRId64 " %s%s", list ? ", " : "", count, nouns[kind],
                        count == 1 ? "" : "s");
    }
    if (list)
        outcome_note(outcome, "never released: %s", list);
}

static void add_gaps(const Logs *logs, Outcome *outcome)
{
    const GPtrArray *processes = logs->records[LOG_PROCESS];

    if (logs->is_damaged)
        outcome_stop(outcome, GAP_ERROR, "the log of a process is damaged or cut short");
    if (logs_are_growing(logs))
        outcome_stop(outcome, GAP_ERROR, "a process that uses OpenCL goes on after the command");
    for (guint i = 0; i < processes->len; i++) {
        const LogProcess *process = processes->pdata[i];
        if (process->is_full)
            outcome_stop(outcome, GAP_ERROR, "a process had more findings than its log holds");
        if (process->unfinished_launches > 0)
            outcome_stop(outcome, GAP_ERROR,
                         "a process ended before %" PRId64 " of its launches had",
                         process->unfinished_launches);
    }
}

GPtrArray *cases_from_logs(const Logs *logs, ProgramTexts *programs, const char *suite)
{
    Sorting sorting = {logs, suite, g_ptr_array_new_with_free_func(free_case)};
    CheckedCase *host = case_of(&sorting, NULL);

    add_kernels(&sorting);
    add_kernel_findings(&sorting, programs, false);
    add_kernel_findings(&sorting, programs, true);
    add_host_findings(logs, host);
    note_leaks(logs, &host->outcome);
    add_gaps(logs, &host->outcome);
    for (guint i = 0; i < sorting.cases->len; i++)
        say_counts(sorting.cases->pdata[i]);
    return sorting.cases;
}
