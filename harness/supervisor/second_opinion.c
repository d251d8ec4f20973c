#include "supervisor/second_opinion.h"

enum {
    MOST_PER_GROUP = 8, /* the terminal shows only the first few failures of a cause */
    MOST_SECONDS = 10,  /* that a case is expected to take there */
};

struct SecondOpinions {
    GMutex lock;
    GHashTable *asked; /* groups to how many of their cases were tried */
};

SecondOpinions *second_opinions_new(void)
{
    SecondOpinions *opinions = g_new(SecondOpinions, 1);

    g_mutex_init(&opinions->lock);
    opinions->asked = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return opinions;
}

void second_opinions_free(SecondOpinions *opinions)
{
    g_hash_table_unref(opinions->asked);
    g_mutex_clear(&opinions->lock);
    g_free(opinions);
}

static bool take_turn(SecondOpinions *opinions, const Group *group)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&opinions->lock);
    unsigned *count = g_hash_table_lookup(opinions->asked, group);

    if (!count) {
        count = g_new0(unsigned, 1);
        g_hash_table_insert(opinions->asked, (void *)group, count);
    }
    return (*count)++ < MOST_PER_GROUP;
}

/* A kernel that never ends would take far longer there, and a refusal says what is wrong itself. */
static bool is_worth_asking(const CaseOptions *how, const Case *subject, const Verdict *verdict)
{
    const Engine *engine = engine_simulator();
    bool fails_steadily = verdict->status == STATUS_FAIL || verdict->status == STATUS_CRASH;
    unsigned plain = KIND_BIT(KIND_TIMEOUT) | KIND_BIT(KIND_BUILD_ERROR) | KIND_BIT(KIND_API_ERROR);

    return !how->setup.engine->watches && fails_steadily &&
           !(outcome_kinds(&verdict->report.outcome) & plain) && engine_is_installed(engine) &&
           (double)subject->cost / engine->cost_per_second <= MOST_SECONDS;
}

void second_opinions_add(SecondOpinions *opinions, Workers *workers, const CaseOptions *how,
                         const Case *subject, Verdict *verdict)
{
    if (!is_worth_asking(how, subject, verdict) || !take_turn(opinions, subject->group))
        return;

    const CaseOptions there = {.setup = engine_posing_as(how->device),
                               .attempt = how->attempt,
                               .hasty = true,
                               .device = how->device};
    g_auto(Verdict) second = verdict_reach(workers, &there, subject);
    const char *title = there.setup.engine->title;
    const Outcome *theirs = &second.report.outcome;
    const char *reason = theirs->reason ? theirs->reason : "";
    Outcome *ours = &verdict->report.outcome;

    if (second.status == STATUS_PASS)
        outcome_note(ours,
                     "%s passes this case, so the driver may be at fault; --triage looks closer",
                     title);
    else if (theirs->finding_count)
        outcome_note(ours, "%s fails this case too (%s); clvet audit shows what it finds", title,
                     kind_names[theirs->findings->kind]);
    else
        outcome_note(ours, "%s cannot check this case: %.*s", title, (int)strcspn(reason, "\n"),
                     reason);
}
