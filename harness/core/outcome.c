#include "core/outcome.h"

#include <stdlib.h>
#include <string.h>

Finding finding_new(Rule rule, Facts facts, const char *quote)
{
    Finding finding = {.rule = rule, .kind = rule_table[rule].kind, .facts = facts};

    for (const FactField *field = fact_texts; field->name; field++) {
        if (FACT_TEXT(&facts, field))
            FACT_TEXT(&finding.facts, field) = text_format("%s", FACT_TEXT(&facts, field));
    }
    finding.message = quote ? text_format("%s", quote) : rule_word(rule, facts);
    return finding;
}

void finding_qualify(Finding *finding, const char *condition)
{
    char *all = (char *)finding->facts.condition;

    text_append(&all, "%s%s", all ? "; " : "", condition);
    finding->facts.condition = all;
    text_append(&finding->message, " (%s)", condition);
}

Finding *outcome_add(Outcome *outcome, Rule rule, Facts facts)
{
    Finding finding = finding_new(rule, facts, NULL);
    return outcome_take(outcome, &finding);
}

Finding *outcome_take(Outcome *outcome, Finding *finding)
{
    size_t at = outcome->finding_count++;
    outcome->findings = reallocate(outcome->findings, (at + 1) * sizeof(Finding));
    outcome->findings[at] = *finding;
    *finding = (Finding){.kind = finding->kind};
    return &outcome->findings[at];
}

bool outcome_stop(Outcome *outcome, Gap gap, const char *format, ...)
{
    if (outcome->gap >= gap)
        return false;
    va_list args;
    va_start(args, format);
    free(outcome->reason);
    outcome->reason = text_vformat(format, args);
    outcome->gap = gap;
    va_end(args);
    return false;
}

void outcome_note(Outcome *outcome, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *note = text_vformat(format, args);
    va_end(args);

    for (size_t i = 0; i < outcome->note_count; i++) {
        if (strcmp(outcome->notes[i], note) == 0) {
            free(note);
            return;
        }
    }
    outcome->notes = reallocate(outcome->notes, (outcome->note_count + 1) * sizeof(char *));
    outcome->notes[outcome->note_count++] = note;
}

unsigned outcome_kinds(const Outcome *outcome)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < outcome->finding_count; i++)
        kinds |= KIND_BIT(outcome->findings[i].kind);
    return kinds;
}

static bool same_line(const Place *a, const Place *b)
{
    return a->line == b->line && strcmp(a->file ? a->file : "", b->file ? b->file : "") == 0;
}

static bool finding_same_site(const Finding *a, const Finding *b)
{
    for (int turn = 0; turn < 2 && a->kind == b->kind; turn++) {
        if (same_line(&a->places[0], &b->places[turn]) &&
            same_line(&a->places[1], &b->places[!turn]))
            return true;
    }
    return false;
}

bool outcome_has_site(const Outcome *outcome, const Finding *finding)
{
    for (size_t i = 0; i < outcome->finding_count; i++) {
        if (finding_same_site(&outcome->findings[i], finding))
            return true;
    }
    return false;
}

void outcome_merge(Outcome *outcome, Outcome *other, const char *condition)
{
    /* The other run's findings may share a site among themselves, as all without a place do. */
    size_t known = outcome->finding_count;

    for (size_t i = 0; i < other->finding_count; i++) {
        Finding *finding = &other->findings[i];
        if (outcome_has_site(&(Outcome){.findings = outcome->findings, .finding_count = known},
                             finding))
            continue;
        finding = outcome_take(outcome, finding);
        if (condition)
            finding_qualify(finding, condition);
    }
    for (size_t i = 0; i < other->note_count; i++)
        outcome_note(outcome, "%s", other->notes[i]);
    if (other->gap && condition)
        text_append(&other->reason, " (%s)", condition);
    if (other->gap)
        outcome_stop(outcome, other->gap, "%s", other->reason);
}

void place_clear(Place *place)
{
    if (place->caller)
        place_clear(place->caller);
    free(place->caller);
    free(place->file);
    free(place->source);
    free(place->who);
    free(place->action);
}

void finding_clear(Finding *finding)
{
    place_clear(&finding->places[0]);
    place_clear(&finding->places[1]);
    for (const FactField *field = fact_texts; field->name; field++)
        free((char *)FACT_TEXT(&finding->facts, field));
    free(finding->message);
    free(finding->detail);
    free(finding->doubt);
}

void outcome_clear(Outcome *outcome)
{
    for (size_t i = 0; i < outcome->finding_count; i++)
        finding_clear(&outcome->findings[i]);
    for (size_t i = 0; i < outcome->note_count; i++)
        free(outcome->notes[i]);
    free(outcome->findings);
    free(outcome->notes);
    free(outcome->reason);
    *outcome = (Outcome){0};
}
