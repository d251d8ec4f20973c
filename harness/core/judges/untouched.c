/* What must keep its bits: views that a suite names, gaps, and inputs that no check covers. */
#include "core/judges/mismatches.h"

static void report_changes(const View *was, const View *is, const Evidence *evidence, Rule rule,
                           const char *what)
{
    Mismatches wrong = mismatches_of(evidence, is);
    for (uint64_t slice = 0; slice < is->slices; slice++) {
        Slice before = slice_in(evidence->before, was, slice);
        Slice after = slice_in(evidence->after, is, slice);
        for (uint64_t i = 0; i < is->length; i++) {
            if (slice_at(&before, i) != slice_at(&after, i))
                mismatches_add(&wrong, slice, i, slice_at(&before, i), NULL);
        }
    }
    mismatches_report(&wrong, rule, what);
}

void judge_unchanged(const void *settings, const Evidence *evidence)
{
    const Comparison *comparison = settings;
    report_changes(&comparison->wanted, &comparison->output, evidence, RULE_WRONG_ELEMENTS,
                   "must not change");
}

void allow_change(const void *settings, const Evidence *evidence)
{
    const View *view = &((const Region *)settings)->view;
    size_t size = view->type->size;
    uint64_t run = view->stride == 1 ? view->length : 1;

    for (uint64_t k = 0; k < view_count(view); k += run) {
        size_t at = view_index(view, k) * size;
        memcpy(evidence->after[view->buffer].data + at, evidence->before[view->buffer].data + at,
               run * size);
    }
}

void judge_untouched(const void *settings, const Evidence *evidence)
{
    const View *layout = &((const Region *)settings)->view;
    const HostBuffer *before = &evidence->before[layout->buffer];
    View whole = view_whole(layout->buffer, layout->type, before->bytes / layout->type->size);

    if (memcmp(before->data, evidence->after[layout->buffer].data, before->bytes) == 0)
        return;
    report_changes(layout, layout, evidence, RULE_WRONG_ELEMENTS,
                   "changed where no check expects output (if it may, mark it scratch: true)");
    allow_change(settings, evidence);
    report_changes(&whole, &whole, evidence, RULE_CHANGED_GAP, "was written outside its layout");
}
