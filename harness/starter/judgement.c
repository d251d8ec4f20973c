#include "starter/judgement.h"

enum {
    FAULTS_OF_A_STOP = 1000
};

/* More than a half, so that going from two groups at work to one is never fair. */
static const double least_share = 0.6;

void candidate_clear(Candidate *candidate)
{
    draft_clear(&candidate->draft);
    trial_report_clear(&candidate->report);
}

static bool is_race(const TrialFault *fault)
{
    return fault->rule && rule_table[fault->rule].kind == KIND_DATA_RACE;
}

static bool is_divergence(const TrialFault *fault)
{
    return fault->rule && rule_table[fault->rule].kind == KIND_BARRIER_DIVERGENCE;
}

/* That is what the spare items of too large a group do. */
static bool repeats_local_stores(const TrialReport *report)
{
    for (guint i = 0; i < report->faults->len; i++) {
        if (!report_fault(report, i)->rule && report_fault(report, i)->is_local)
            return true;
    }
    return false;
}

bool fault_may_be_guessed(const Candidate *candidate, const TrialFault *fault)
{
    const uint64_t *local = candidate->draft.local;

    /* A wrong size makes stores collide. A read that races alone lacks a barrier. */
    if (is_race(fault))
        return fault->two_stores || !fault->is_local || repeats_local_stores(&candidate->report);
    /* An array with an element for each item, and one more that is used, is off by one. */
    if (fault->is_local && fault->missed_length)
        return fault->missed_length != local[0] && fault->missed_length != local[1];
    return fault->rule != RULE_NONE;
}

unsigned candidate_faults(const Candidate *candidate)
{
    unsigned count = 0;

    if (report_has_stopped(&candidate->report))
        return FAULTS_OF_A_STOP;
    for (guint i = 0; i < candidate->report.faults->len; i++)
        count += fault_may_be_guessed(candidate, report_fault(&candidate->report, i));
    return count;
}

/* A race between groups may need several pitches to be right. Each makes it rarer. */
double candidate_cost(const Candidate *candidate)
{
    const TrialReport *report = &candidate->report;
    double cost = candidate_faults(candidate);

    for (guint i = 0; i < report->faults->len && !report_has_stopped(report); i++) {
        const TrialFault *fault = report_fault(report, i);
        double rate = (double)fault->times / (double)MAX(trial_hits(report, fault->lines[0]), 1);
        if (fault_may_be_guessed(candidate, fault))
            cost += rate / (rate + 1) / report->faults->len;
    }
    return cost;
}

static double work_items(const Draft *draft)
{
    return (double)(draft_group_size(draft) << __builtin_popcount(draft->spread));
}

/* A race goes away if too few work-items come to it, and so does a divergence. */
static bool is_enough(const TrialFault *fault, const Candidate *before, uint64_t old,
                      const Candidate *after, uint64_t new)
{
    double old_rate = MIN((double)old / work_items(&before->draft), 1);

    if (!is_race(fault) && !is_divergence(fault))
        return new || !old;
    return (double)new >= least_share *(double)old ||
           (double)new / work_items(&after->draft) >= least_share *old_rate;
}

static uint64_t times_taken(const TrialReport *report, const TrialBranch *branch)
{
    for (guint i = 0; i < report->branches->len; i++) {
        const TrialBranch *own = report_branch(report, i);
        if (own->line == branch->line && own->place == branch->place)
            return own->taken;
    }
    return 0;
}

/* The count of `if (i < n) sum += x;` is that of its condition, so its branches must tell. */
static bool is_as_busy(const TrialFault *fault, unsigned line, const Candidate *before,
                       const Candidate *after)
{
    for (guint i = 0; i < before->report.branches->len; i++) {
        const TrialBranch *branch = report_branch(&before->report, i);
        if (branch->line == line &&
            !is_enough(fault, before, branch->taken, after, times_taken(&after->report, branch)))
            return false;
    }
    return is_enough(fault, before, trial_hits(&before->report, line), after,
                     trial_hits(&after->report, line));
}

static bool has_equal_stores(const TrialReport *report, unsigned line)
{
    for (guint i = 0; i < report->faults->len; i++) {
        if (!report_fault(report, i)->rule && report_fault(report, i)->lines[0] == line)
            return true;
    }
    return false;
}

static bool has_like(const TrialReport *report, const TrialFault *fault)
{
    for (guint i = 0; i < report->faults->len; i++) {
        const TrialFault *other = report_fault(report, i);
        if (other->rule == fault->rule && other->lines[0] == fault->lines[0] &&
            other->two_stores == fault->two_stores)
            return true;
    }
    return false;
}

static bool is_fair_to(const TrialFault *fault, const Candidate *before, const Candidate *after,
                       Knob knob)
{
    bool changes_data = knob.kind == MOVE_FILL || knob.kind == MOVE_VALUE;

    if (!is_as_busy(fault, fault->lines[0], before, after) ||
        !is_as_busy(fault, fault->lines[1], before, after))
        return false;
    if (has_like(&after->report, fault))
        return true;
    /* Stores that still collide have only been given the same value. */
    if (is_race(fault) && fault->two_stores)
        return !changes_data || !has_equal_stores(&after->report, fault->lines[0]);
    /* A barrier that is missing between the turns of a loop shows only in a second turn. */
    if (is_race(fault))
        return after->report.repeated >= before->report.repeated || knob.kind == MOVE_PITCH ||
               (knob.kind == MOVE_GROUP && !fault->is_local);
    if (!is_divergence(fault))
        return true;
    bool shrinks = draft_group_size(&after->draft) < draft_group_size(&before->draft);
    return knob.kind != MOVE_FILL && (!shrinks || after->draft.width);
}

bool move_is_fair(const Subject *subject, const Candidate *before, const Candidate *after,
                  Knob knob)
{
    const Roles *roles = &subject->roles;
    Parameters sizes = roles->factors | roles->nonzero | roles->bounds;

    /* A size or a distance of 0 makes most kernels harmless. */
    if (knob.kind == MOVE_VALUE && sizes & parameter_bit(knob.slot) &&
        !after->draft.slots[knob.slot].value.factor)
        return false;
    for (guint i = 0; i < before->report.faults->len; i++) {
        const TrialFault *fault = report_fault(&before->report, i);
        if (fault->rule && !is_fair_to(fault, before, after, knob))
            return false;
    }
    return true;
}
