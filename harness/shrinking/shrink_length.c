/* A captured launch has no parameters to turn, so its length is cut in the plan itself. */
#include "plan/shortening.h"
#include "shrinking/shrink.h"

enum {
    MOST_SHORT_TRIES = 16
};

/* The kernel may rely on the power of two that divides the length, so that is kept. */
void shrink_length(Search *search)
{
    const Plan *plan = search_best(search)->plan;
    uint64_t length = plan->parameters->len == 0 && plan->expected->len ? plan_length(plan) : 0;
    if (!length)
        return;

    uint64_t group = MAX(script_step(&plan->script, 0)->launch.range.local[0], 1);
    uint64_t factor = length & (0 - length);
    factor = factor % group ? factor : group;
    for (uint64_t shorter = factor; shorter < length;
         shorter += shorter < MOST_SHORT_TRIES * factor ? factor : shorter) {
        if (search_try_length(search, shorter))
            return;
    }
    /* The fault may need the last group to be as full as it was, after a few whole ones. */
    for (uint64_t shorter = length % group; shorter < MIN(length, MOST_SHORT_TRIES * group);
         shorter += group) {
        if (shorter && search_try_length(search, shorter))
            return;
    }
}
