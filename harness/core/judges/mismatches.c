#include "core/judges/mismatches.h"

#include <inttypes.h>
#include <stdlib.h>

void mismatches_add_text(Mismatches *wrong, uint64_t slice, uint64_t i, const char *expected,
                         const char *remark)
{
    const View *view = wrong->view;
    const HostBuffer *buffer = &wrong->evidence->after[view->buffer];
    uint64_t index = view_slice_start(view, slice) + i * view->stride;
    bool shown = mismatches_shown(wrong);

    if (host_buffer_is_padding(buffer, index))
        return;
    wrong->count++;
    if (!shown)
        return;

    uint64_t got = type_load(view->type, buffer->data, index);
    if (got == poison_at(view->type, view->buffer, index))
        remark = "never written";
    else if (poison_is_float(view->type, got))
        remark = "comes from memory that nothing wrote";
    text_append(&wrong->rows, "%s%s[%" PRIu64 "]", wrong->rows ? "\n" : "", buffer->name, index);
    if (view->slices > 1 || index != i)
        text_append(&wrong->rows, " (slice %" PRIu64 ", element %" PRIu64 ")", slice, i);
    text_append(&wrong->rows, ": expected %s, got %s%s%s", expected,
                type_format(view->type, got).text, remark ? "; " : "", remark ? remark : "");
}

void mismatches_add(Mismatches *wrong, uint64_t slice, uint64_t i, uint64_t expected,
                    const char *remark)
{
    mismatches_add_text(
        wrong, slice, i,
        mismatches_shown(wrong) ? type_format(wrong->view->type, expected).text : "", remark);
}

void mismatches_report(Mismatches *wrong, Rule rule, const char *what)
{
    if (wrong->count == 0)
        return;
    Facts facts = {.object = wrong->evidence->after[wrong->view->buffer].name,
                   .what = what,
                   .count = (int64_t)wrong->count,
                   .total = (int64_t)view_count(wrong->view)};
    outcome_add(wrong->evidence->outcome, rule, facts)->detail = wrong->rows;
}

void blindness_report(Blindness blindness, const Mismatches *wrong, const char *advice)
{
    Outcome *outcome = wrong->evidence->outcome;
    const char *name = wrong->evidence->after[wrong->view->buffer].name;

    if (wrong->count || blindness.blind * 2 <= blindness.nonzero)
        return;
    if (blindness.blind == blindness.nonzero)
        outcome_stop(outcome, GAP_SKIP, "a kernel that stores only 0 in '%s' would pass: %s", name,
                     advice);
    else
        outcome_note(outcome, "for most elements of '%s', storing 0 would pass: %s", name, advice);
}
