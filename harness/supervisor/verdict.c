#include "supervisor/verdict.h"

#include "engines/oclgrind_log.h"

#include <inttypes.h>

typedef struct {
    Workers *workers;
    const Case *subject;
    Attempt attempt;
} Sitting;

static Outcome *run(const Sitting *sitting, Flavour flavour, Shake shake, bool digest)
{
    Attempt attempt = sitting->attempt;
    attempt.shake = shake;
    attempt.digest = digest;
    return workers_run(sitting->workers, flavour, sitting->subject->group->suite, &attempt,
                       sitting->subject->cost);
}

static bool is_write_race(const json_t *finding)
{
    return g_str_has_prefix(json_get_text(finding, "message"), WRITE_WRITE_RACE);
}

static bool has_write_race(const Outcome *outcome)
{
    for (size_t i = 0; i < json_array_size(outcome->findings); i++) {
        if (is_write_race(json_array_get(outcome->findings, i)))
            return true;
    }
    return false;
}

/* Oclgrind either lets all stores of equal values pass, and with them some real races, or reports
 * them all, harmless ones too. So a race that only the strict setting sees counts if the order of
 * the work-items makes a difference to any buffer. */
static Outcome *audit(const Sitting *sitting, Flavour flavour)
{
    g_autoptr(Outcome) strict = run(sitting, flavour, SHAKE_NONE, false);
    if (!has_write_race(strict))
        return g_steal_pointer(&strict);

    g_autoptr(Outcome) lenient = run(sitting, flavour | FLAVOUR_LENIENT, SHAKE_NONE, true);
    if (lenient->status != STATUS_PASS)
        return outcome_has(lenient, KIND_DATA_RACE) ? g_steal_pointer(&lenient)
                                                    : g_steal_pointer(&strict);
    g_autoptr(Outcome) reversed = run(sitting, flavour | FLAVOUR_LENIENT, SHAKE_REVERSED, true);
    if (reversed->status != STATUS_PASS || g_strcmp0(reversed->digest, lenient->digest) != 0)
        return g_steal_pointer(&strict);

    for (size_t i = 0; i < json_array_size(strict->findings); i++) {
        const json_t *race = json_array_get(strict->findings, i);
        const char *file = json_get_text(race, "file");
        outcome_note(lenient, "%s:%" PRId64 ": several work-items store the same value here",
                     file ? file : "?", json_get_int(race, "line"));
    }
    lenient->seconds += strict->seconds + reversed->seconds;
    return g_steal_pointer(&lenient);
}

static Outcome *audit_case(const Sitting *sitting, bool small_limits)
{
    Outcome *outcome = audit(sitting, FLAVOUR_AUDIT);
    if (!small_limits || !sitting->subject->reads_limits || outcome->status != STATUS_PASS)
        return outcome;

    g_autoptr(Outcome) small = audit(sitting, FLAVOUR_AUDIT | FLAVOUR_SMALL);
    g_autofree char *condition = g_strdup_printf("with --max-group-size %d --local-memory %d",
                                                 SMALL_GROUP_SIZE, SMALL_LOCAL_MEMORY);
    if (small->status != STATUS_SKIP)
        outcome_merge(outcome, small, condition);
    return outcome;
}

static Outcome *run_case(const Sitting *sitting, bool shake)
{
    static const char *const conditions[] = {NULL, "only with ids reversed, so order matters",
                                             "only with ids shuffled, so order matters"};
    Outcome *outcome = run(sitting, FLAVOUR_NATIVE, sitting->attempt.shake, false);

    for (Shake way = SHAKE_REVERSED; shake && way <= SHAKE_SEEDED; way++) {
        if (outcome->status != STATUS_PASS)
            break;
        g_autoptr(Outcome) shaken = run(sitting, FLAVOUR_NATIVE, way, false);
        if (shaken->status == STATUS_SKIP)
            outcome_note(outcome, "not shaken: %s", shaken->reason);
        else
            outcome_merge(outcome, shaken, conditions[way]);
    }
    return outcome;
}

Outcome *examine(Workers *workers, const CaseOptions *how, const Case *subject)
{
    g_autofree char *options = compiler_options(subject->compiler, how->options);
    Sitting sitting = {
        workers,
        subject,
        {.id = subject->plain_id,
         .seed = how->seed,
         .options = options,
         .source = how->source,
         .inputs = how->inputs,
         .shake = how->order},
    };
    Outcome *total = outcome_new();
    unsigned passes = 0;
    unsigned failures = 0;

    for (unsigned turn = 0; turn < MAX(how->repeat, 1) && total->status != STATUS_SKIP; turn++) {
        g_autoptr(Outcome) outcome =
            how->audit ? audit_case(&sitting, how->small_limits) : run_case(&sitting, how->shake);
        passes += outcome->status == STATUS_PASS;
        failures += status_is_failure(outcome->status);
        outcome_merge(total, outcome, NULL);
    }
    if (passes && failures) {
        total->status = STATUS_FLAKY;
        outcome_note(total, "it failed %u of %u times", failures, how->repeat);
    }
    return total;
}
