#include "supervisor/workers.h"

#include "data/outside_program.h"

/* In seconds. */
enum {
    LEAST_TIMEOUT = 60,
    OTHER_TIMEOUT = 1800,    /* for building, and for work on the host */
    BUILDS_PER_TIMEOUT = 20, /* the same, as a multiple of a suite's own timeout */
    GRACE = 10,              /* for an engine that keeps the time itself to say so */
};

typedef struct {
    EngineSetup setup;
    Process *process;
    const Suite *suite; /* the one that it has */
    char *last_id;      /* the case that it ran last */
} Slot;

struct Workers {
    WorkerSettings settings;
    GArray *slots;
    Workers *next; /* for another device */
};

static void retire(void *data)
{
    Slot *slot = data;
    process_free(slot->process);
    g_free(slot->last_id);
    *slot = (Slot){.setup = slot->setup};
}

Workers *workers_new(const WorkerSettings *settings)
{
    Workers workers = {*settings, g_array_new(FALSE, FALSE, sizeof(Slot)), NULL};
    g_array_set_clear_func(workers.slots, retire);
    return g_memdup2(&workers, sizeof workers);
}

void workers_free(Workers *workers)
{
    if (!workers)
        return;
    workers_free(workers->next);
    g_array_unref(workers->slots);
    g_free(workers);
}

void workers_set_timeout(Workers *workers, double seconds)
{
    workers->settings.timeout = seconds;
}

void workers_set_coverage(Workers *workers, Coverage *coverage)
{
    workers->settings.coverage = coverage;
}

Workers *workers_for_device(Workers *workers, size_t device)
{
    if (workers->settings.device == device)
        return workers;
    if (!workers->next)
        workers->next =
            workers_new(&(WorkerSettings){.device = device, .timeout = workers->settings.timeout});
    return workers_for_device(workers->next, device);
}

static bool same_setup(const EngineSetup *a, const EngineSetup *b)
{
    return a->engine == b->engine && a->gpu == b->gpu && a->group_size == b->group_size &&
           a->local_memory == b->local_memory && a->allow_equal_stores == b->allow_equal_stores &&
           a->ignored == b->ignored && a->stands_in_for == b->stands_in_for;
}

static Slot *slot_for(Workers *workers, const EngineSetup *setup)
{
    guint i = 0;
    while (i < workers->slots->len &&
           !same_setup(&g_array_index(workers->slots, Slot, i).setup, setup))
        i++;
    if (i == workers->slots->len)
        g_array_append_vals(workers->slots, &(Slot){.setup = *setup}, 1);
    return &g_array_index(workers->slots, Slot, i);
}

void workers_retire(Workers *workers, const EngineSetup *setup)
{
    retire(slot_for(workers, setup));
}

static bool ask(Slot *slot, json_t *request, const char *doing, GError **error)
{
    g_autoptr(json_t) reply = process_ask(slot->process, request, doing, error);
    json_decref(request);
    if (!reply)
        retire(slot);
    return reply != NULL;
}

Process *workers_get(Workers *workers, const EngineSetup *setup, GError **error)
{
    Slot *slot = slot_for(workers, setup);
    json_int_t device = setup->engine->has_own_device ? 0 : (json_int_t)workers->settings.device;

    if (slot->process)
        return slot->process;
    slot->process = process_start(setup, error);
    if (slot->process)
        ask(slot, json_pack("{sosI}", "open", setup_to_json(setup), "device", device),
            "opening the device", error);
    return slot->process;
}

static bool give_suite(Slot *slot, const Suite *suite, GError **error)
{
    if (slot->suite != suite &&
        !ask(slot, json_pack("{so}", "suite", suite_to_json(suite)), "reading the suite", error))
        return false;
    slot->suite = suite;
    g_free(process_take_output(slot->process));
    return true;
}

/* Follows the worker from phase to phase until it replies, dies or runs out of time. */
static Receipt await_reply(Process *process, double timeout, double patience, Ending *ending,
                           json_t **reply)
{
    for (;;) {
        double allowed = ending->phase == PHASE_RUN ? timeout : MAX(timeout, patience);
        gint64 start = g_get_monotonic_time();
        Receipt receipt = process_receive(process, allowed - ending->spent[ending->phase], reply);
        ending->spent[ending->phase] += (double)(g_get_monotonic_time() - start) / 1e6;
        if (receipt == RECEIVED && json_get_text(*reply, "program")) {
            outside_program_announce(json_get_text(*reply, "identity"),
                                     json_get_text(*reply, "program"));
            process_send(process, *reply);
            g_clear_pointer(reply, json_decref);
            continue;
        }
        if (receipt != RECEIVED || !json_get_text(*reply, "doing"))
            return receipt;

        ending->phase = (Phase)((uint64_t)json_get_int(*reply, "phase") % PHASE_COUNT);
        g_strlcpy(ending->doing, json_get_text(*reply, "doing"), sizeof ending->doing);
        const char *kernel = json_get_text(*reply, "kernel");
        g_strlcpy(ending->kernel, kernel ? kernel : "", sizeof ending->kernel);
        ending->is_one_launch = json_get_int(*reply, "is_one_launch");
        g_clear_pointer(reply, json_decref);
    }
}

static void describe_silence(Process *process, Ending *ending)
{
    if (ending->receipt == TIMED_OUT) {
        g_snprintf(ending->how, sizeof ending->how, "no end after %.3g s of %s",
                   ending->spent[ending->phase], ending->doing);
        return;
    }
    g_autofree char *end = process_describe_end(process);
    g_snprintf(ending->how, sizeof ending->how, "%s while %s", end, ending->doing);
    ending->signal = process_signal(process);
}

Report workers_run(Workers *workers, const EngineSetup *setup, const Suite *suite,
                   const Attempt *attempt, uint64_t cost, Ending *ending)
{
    bool is_quick = attempt->timeout > 0 && !setup->engine->watches;
    double timeout = workers->settings.timeout > 0 ? workers->settings.timeout
                     : is_quick                    ? attempt->timeout
                                : LEAST_TIMEOUT + (double)cost / setup->engine->cost_per_second;
    Slot *slot = slot_for(workers, setup);
    g_autoptr(GError) error = NULL;
    Report report = {0};

    *ending = (Ending){.receipt = RECEIVED, .phase = PHASE_HOST, .doing = "preparing the case"};
    if (!workers_get(workers, setup, &error) || !give_suite(slot, suite, &error)) {
        outcome_stop(&report.outcome, GAP_ERROR, "%s", error->message);
        return report;
    }

    /* A stand-in sees only some of the cases, so its counts would mislead. */
    bool covers = workers->settings.coverage && !setup->stands_in_for;
    Attempt limited = *attempt;
    limited.time_limit = timeout;
    if (setup->engine->keeps_time)
        timeout += GRACE;
    g_autoptr(json_t) request =
        json_pack("{sosb}", "attempt", attempt_to_json(&limited), "covers", covers);
    g_autoptr(json_t) reply = NULL;
    process_send(slot->process, request);
    ending->receipt = await_reply(slot->process, timeout,
                                  is_quick ? BUILDS_PER_TIMEOUT * attempt->timeout : OTHER_TIMEOUT,
                                  ending, &reply);

    if (covers)
        coverage_add_json(workers->settings.coverage, json_object_get(reply, "coverage"));

    const json_t *answer = json_object_get(reply, "report");
    if (answer)
        report = report_from_json(answer);
    else if (reply)
        outcome_stop(&report.outcome, GAP_ERROR, "the worker talks nonsense");
    else
        describe_silence(slot->process, ending);
    report.seconds = ending->spent[PHASE_HOST] + ending->spent[PHASE_RUN];
    if (!answer || report.outcome.finding_count || report.outcome.gap == GAP_ERROR) {
        g_strlcpy(ending->complaints, process_complaints(slot->process), sizeof ending->complaints);
        report.output = process_take_output(slot->process);
    }

    g_strlcpy(ending->previous, slot->last_id ? slot->last_id : "", sizeof ending->previous);
    g_free(slot->last_id);
    slot->last_id = g_strdup(attempt->id);
    if (!answer || json_is_true(json_object_get(reply, "retire")))
        retire(slot);
    return report;
}
