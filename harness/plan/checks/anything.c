#include "plan/checks/oracle.h"

static void plan(Planner *planner, const Node *views)
{
    for (size_t i = 0; i < node_length(views); i++) {
        View view = planner_view(planner, node_item(views, i));
        g_array_append_val(planner->plan->unjudged, view);
    }
}

const Oracle oracle_anything = {{"anything", &shape_views, "may hold anything afterwards", false},
                                plan};
