#include "worker/reference.h"

#include <inttypes.h>

static char *list_unfilled(const Plan *plan)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (!buffer->fill || view_count(&buffer->layout) < buffer->count)
            g_string_append_printf(names, "%s'%s'", names->len ? " or " : "", buffer->name);
    }
    return g_string_free(names, FALSE);
}

static bool is_steady(const Plan *plan, const Comparison *comparison, const Evidence *evidence,
                      const HostBuffer *second, bool *changes)
{
    const View *view = &comparison->wanted;
    const Type *type = view->type;
    const HostBuffer *first = &evidence->reference[view->buffer];

    for (uint64_t k = 0; k < view_count(view); k++) {
        uint64_t index = view_index(view, k);
        uint64_t a = type_load(type, first->data, index);
        uint64_t b = type_load(type, second[view->buffer].data, index);
        if (host_buffer_is_padding(first, index) || comparison_ignores(comparison, evidence, k))
            continue;
        *changes = *changes || a != type_load(type, evidence->before[view->buffer].data, index);
        if (a == b)
            continue;
        if (a == poison_at(type, view->buffer, index) &&
            b == poison_other_at(type, view->buffer, index))
            return outcome_stop(evidence->outcome, GAP_ERROR,
                                "the reference never writes %s[%" PRIu64
                                "]; mend it, or narrow 'outputs'",
                                first->name, index);
        if (tolerance_allows(&comparison->tolerance, type, a, b))
            continue;
        g_autofree char *unfilled = list_unfilled(plan);
        return outcome_stop(
            evidence->outcome, GAP_ERROR,
            "the reference gives %s[%" PRIu64 "] as %s and then as %s: it has a race, or "
            "reads what no 'fill' has written in %s",
            first->name, index, type_format(type, a).text, type_format(type, b).text,
            *unfilled ? unfilled : "local or private memory");
    }
    return true;
}

bool reference_is_sound(const Plan *plan, const Evidence *evidence, const HostBuffer *second)
{
    bool compares = false;
    bool changes = false;

    for (guint i = 0; i < plan->checks->len; i++) {
        const Comparison *comparison = plan_check(plan, i)->settings;
        if (plan_check(plan, i)->judge != judge_reference)
            continue;
        if (!is_steady(plan, comparison, evidence, second, &changes))
            return false;
        compares = compares || view_count(&comparison->wanted);
    }
    if (compares && !changes)
        outcome_stop(evidence->outcome, GAP_SKIP,
                     "the reference changes none of its 'outputs', so a kernel that does nothing "
                     "would pass; name what it writes, or give it input that it must change");
    return true;
}
