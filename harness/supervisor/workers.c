#include "supervisor/workers.h"

#include <string.h>

enum {
    LEAST_TIMEOUT = 60,        /* seconds */
    COST_PER_SECOND = 1000000, /* on the slowest device that anyone would wait for */
    AUDIT_COST_PER_SECOND = 200,
    OTHER_TIMEOUT = 1800, /* for building, and for work on the host */
};

typedef struct {
    Process *process;
    const Suite *suite; /* the one that it has */
    char *last_id;      /* the case that it ran last */
} Slot;

struct Workers {
    WorkerSettings settings;
    Slot slots[FLAVOUR_COUNT];
};

Workers *workers_new(const WorkerSettings *settings)
{
    Workers *workers = g_new0(Workers, 1);
    workers->settings = *settings;
    return workers;
}

static void retire(Slot *slot)
{
    process_free(slot->process);
    g_free(slot->last_id);
    *slot = (Slot){0};
}

void workers_free(Workers *workers)
{
    for (size_t i = 0; workers && i < FLAVOUR_COUNT; i++)
        retire(&workers->slots[i]);
    g_free(workers);
}

void workers_set_timeout(Workers *workers, double seconds)
{
    workers->settings.timeout = seconds;
}

static bool ask(Slot *slot, json_t *request, const char *doing, GError **error)
{
    g_autoptr(json_t) reply = worker_ask(slot->process, request, doing, error);
    json_decref(request);
    if (!reply)
        retire(slot);
    return reply != NULL;
}

Process *workers_get(Workers *workers, Flavour flavour, GError **error)
{
    Slot *slot = &workers->slots[flavour];
    bool audit = flavour != FLAVOUR_NATIVE;
    json_int_t device = audit ? 0 : (json_int_t)workers->settings.device;

    if (slot->process)
        return slot->process;
    slot->process = flavour_start(flavour, workers->settings.limits, error);
    if (slot->process)
        ask(slot, json_pack("{sIsb}", "open", device, "audit", audit), "opening the device", error);
    return slot->process;
}

static bool make_ready(Workers *workers, Flavour flavour, const Suite *suite, GError **error)
{
    Slot *slot = &workers->slots[flavour];
    if (!workers_get(workers, flavour, error))
        return false;
    if (slot->suite != suite &&
        !ask(slot, json_pack("{so}", "suite", suite_to_json(suite)), "reading the suite", error))
        return false;
    slot->suite = suite;
    g_free(process_take_output(slot->process));
    return true;
}

/* Where a case's time has gone. */
typedef struct {
    Phase phase;
    char doing[256];
    double spent[PHASE_COUNT];
} Clock;

/* Follows the worker from phase to phase until it replies, dies or runs out of time. */
static Receipt await_reply(Process *process, double timeout, Clock *clock, json_t **reply)
{
    for (;;) {
        double allowed = clock->phase == PHASE_RUN ? timeout : MAX(timeout, OTHER_TIMEOUT);
        gint64 start = g_get_monotonic_time();
        Receipt receipt = process_receive(process, allowed - clock->spent[clock->phase], reply);
        clock->spent[clock->phase] += (double)(g_get_monotonic_time() - start) / 1e6;
        if (receipt != RECEIVED || !json_get_text(*reply, "doing"))
            return receipt;

        clock->phase = (Phase)((uint64_t)json_get_int(*reply, "phase") % PHASE_COUNT);
        g_strlcpy(clock->doing, json_get_text(*reply, "doing"), sizeof clock->doing);
        g_clear_pointer(reply, json_decref);
    }
}

static Outcome *outcome_without_reply(Process *process, Receipt receipt, const Clock *clock,
                                      const json_t *reply)
{
    Outcome *outcome = outcome_new();

    if (receipt == TIMED_OUT) {
        outcome_add(outcome, KIND_TIMEOUT, "no end after %.3g s of %s", clock->spent[clock->phase],
                    clock->doing);
    } else if (receipt == DIED) {
        g_autofree char *end = process_describe_end(process);
        outcome_add(outcome, KIND_CRASH, "the worker %s while %s", end, clock->doing);
    } else {
        const char *error = json_get_text(reply, "error");
        outcome_stop(outcome, STATUS_ERROR, "%s", error ? error : "the worker talks nonsense");
    }
    return outcome;
}

static Outcome *try_once(Workers *workers, Flavour flavour, const Suite *suite,
                         const Attempt *attempt, double timeout)
{
    Slot *slot = &workers->slots[flavour];
    g_autoptr(GError) error = NULL;

    if (!make_ready(workers, flavour, suite, &error)) {
        Outcome *outcome = outcome_new();
        outcome_stop(outcome, STATUS_ERROR, "%s", error->message);
        return outcome;
    }

    g_autoptr(json_t) request = json_pack("{so}", "attempt", attempt_to_json(attempt));
    g_autoptr(json_t) reply = NULL;
    Clock clock = {PHASE_HOST, "preparing the case", {0}};
    process_send(slot->process, request);
    Receipt receipt = await_reply(slot->process, timeout, &clock, &reply);

    Outcome *outcome = outcome_from_json(json_object_get(reply, "outcome"));
    bool sound = outcome && !json_is_true(json_object_get(reply, "retire"));
    if (!outcome)
        outcome = outcome_without_reply(slot->process, receipt, &clock, reply);
    outcome->seconds = clock.spent[PHASE_HOST] + clock.spent[PHASE_RUN];
    outcome->digest = g_strdup(json_get_text(reply, "digest"));
    if (outcome->status >= STATUS_ERROR)
        outcome->output = process_take_output(slot->process);

    g_free(slot->last_id);
    slot->last_id = g_strdup(attempt->id);
    if (!sound)
        retire(slot);
    return outcome;
}

Outcome *workers_run(Workers *workers, Flavour flavour, const Suite *suite, const Attempt *attempt,
                     uint64_t cost)
{
    double speed = flavour == FLAVOUR_NATIVE ? COST_PER_SECOND : AUDIT_COST_PER_SECOND;
    double timeout = workers->settings.timeout > 0 ? workers->settings.timeout
                                                   : LEAST_TIMEOUT + (double)cost / speed;
    g_autofree char *last_id = g_strdup(workers->slots[flavour].last_id);

    g_autoptr(Outcome) first = try_once(workers, flavour, suite, attempt, timeout);
    if (first->status != STATUS_CRASH || !last_id)
        return g_steal_pointer(&first);

    Outcome *second = try_once(workers, flavour, suite, attempt, timeout);
    if (status_is_failure(second->status))
        return second;
    /* Something crashed, and the run must not read as clean; but perhaps not this case. */
    outcome_merge(second, first, "but not in a new worker, so an earlier case may be to blame");
    outcome_note(second, "the case before it in that worker was %s", last_id);
    second->status = STATUS_FLAKY;
    return second;
}
