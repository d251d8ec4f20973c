/* What came of running a case: what was found, and what could not be checked. Neither hides the
 * other. Only the supervisor turns them into a verdict. */
#pragma once

#include "core/rules.h"
#include "core/text.h"

/* Each text is NULL where it is not known. */
typedef struct Place {
    char *file;
    int64_t line;
    char *source;         /* the text of that line */
    char *who;            /* the work-item that was there */
    char *action;         /* what it did, as a phrase that follows `who` */
    struct Place *caller; /* the line that called the function which has this one */
} Place;

typedef struct {
    Rule rule;
    Kind kind;
    Facts facts;
    char *message, *detail; /* for people; nothing may depend on their words */
    Place places[2];        /* the second is the other side, or where a value came from */
    bool two_stores;        /* a race between stores, which may be of one value */
    char *doubt;            /* why it may be no fault, or NULL; no verdict has such a finding */
} Finding;

/* Why a case was not checked in full, from best to worst. */
typedef enum {
    GAP_NONE,
    GAP_SKIP,   /* the device lacks something, or the checks showed nothing */
    GAP_ENGINE, /* the case is beyond the engine that audits it; the reason says "it" for that */
    GAP_ERROR,  /* a mistake in the suite, or a failure of the host or the engine */
} Gap;

typedef struct {
    Finding *findings;
    size_t finding_count;
    Gap gap;
    char *reason; /* for the gap */
    char **notes;
    size_t note_count;
} Outcome;

/* Copies the facts. The rule words them, unless `quote` has the words of whatever found it. */
Finding finding_new(Rule rule, Facts facts, const char *quote);

/* Says that it happened only under this condition. */
void finding_qualify(Finding *finding, const char *condition);

/* Returns the new finding, for the caller to add a place or detail before it adds another. */
Finding *outcome_add(Outcome *outcome, Rule rule, Facts facts);

/* Records a gap, unless there is one as bad already. Returns false. */
bool outcome_stop(Outcome *outcome, Gap gap, const char *format, ...) PRINTF_LIKE(3);

/* Adds a remark that is no failure, once. */
void outcome_note(Outcome *outcome, const char *format, ...) PRINTF_LIKE(2);

/* The set of kinds that were found. */
unsigned outcome_kinds(const Outcome *outcome);

/* Whether it has a finding of the same kind at the same lines, in either order. */
bool outcome_has_site(const Outcome *outcome, const Finding *finding);

/* Moves a finding of another outcome into this one, and returns it. */
Finding *outcome_take(Outcome *outcome, Finding *finding);

/* Moves in the gap, the notes and the new findings of `other`. A `condition`, unless NULL, says how
 * that run differed, and is added to what it found. */
void outcome_merge(Outcome *outcome, Outcome *other, const char *condition);

void place_clear(Place *place);
void finding_clear(Finding *finding);
void outcome_clear(Outcome *outcome);
