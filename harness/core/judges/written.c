/* Finds the integers that nothing wrote. */
#include "core/judges/mismatches.h"

static bool holds_poison(const View *view, const HostBuffer *buffers, uint64_t k, Poison *poison)
{
    uint64_t index = view_index(view, k);
    return type_load(view->type, buffers[view->buffer].data, index) ==
           poison(view->type, view->buffer, index);
}

bool region_has_poison(const Region *region, const Evidence *evidence)
{
    for (uint64_t k = 0; k < view_count(&region->view); k++) {
        if (holds_poison(&region->view, evidence->after, k, poison_at))
            return true;
    }
    return false;
}

void judge_written(const void *settings, const Evidence *evidence)
{
    const View *view = &((const Region *)settings)->view;
    Mismatches wrong = mismatches_of(evidence, view);

    /* Another judge may have named these elements already. */
    if (!evidence->again || evidence->outcome->finding_count)
        return;
    for (uint64_t k = 0; k < view_count(view); k++) {
        if (holds_poison(view, evidence->after, k, poison_at) &&
            holds_poison(view, evidence->again, k, poison_other_at))
            mismatches_add_text(&wrong, k / view->length, k % view->length, "a result", NULL);
    }
    mismatches_report(&wrong, RULE_WRONG_ELEMENTS, "is left unwritten");
}
