/* The keys that make a probe smaller are parameters of its suite, so the id holds the edits. */
#include "shrinking/shrink.h"
#include "suite/case_id.h"

#include <inttypes.h>

/* Whether the suite has a default for `name`, which the id leaves as it is. */
static bool can_set(const Plan *plan, const char *name)
{
    return node_get(script_step(&plan->script, 0)->node, name) &&
           group_entry(plan->group, "defaults", name) && !parameter_find(plan->parameters, name);
}

void shrink_probe(Search *search)
{
    const Specimen *best = search_best(search);

    if (can_set(best->plan, "together")) {
        g_autofree char *id = g_strconcat(best->plan->id, ",together=false", NULL);
        search_try(search, id, best->seed, NULL);
        best = search_best(search);
    }
    if (!can_set(best->plan, "samples"))
        return;

    uint64_t passing = 0;
    uint64_t failing = specimen_elements(best);
    while (failing - passing > 1 && search_has_time(search)) {
        uint64_t samples = (passing + failing) / 2;
        g_autofree char *id = g_strdup_printf("%s,samples=%" PRIu64, best->plan->id, samples);
        if (search_try(search, id, best->seed, NULL))
            failing = samples;
        else
            passing = samples;
    }
}
