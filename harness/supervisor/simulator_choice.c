#include "supervisor/simulator_choice.h"

#include "support/error.h"

void simulator_choice_clear(SimulatorChoice *choice)
{
    json_decref(choice->taken);
    json_decref(choice->left);
}

static void add_kernels(json_t **kernels, const Plan *plan)
{
    if (!*kernels)
        *kernels = json_object();
    for (guint i = 0; i < plan->script.steps->len; i++) {
        const Step *step = script_step(&plan->script, i);
        if (step->kind != STEP_LAUNCH)
            continue;
        /* Two programs may each have a kernel of one name. */
        g_autofree char *key =
            g_strdup_printf("%p %s", (const void *)plan->script.source, step->launch.kernel);
        if (!json_object_get(*kernels, key))
            json_set_text(*kernels, key, plan->id);
    }
}

void simulator_choice_take(SimulatorChoice *choice, const Plan *plan)
{
    add_kernels(&choice->taken, plan);
}

/* In the built-in suites, the small cases of each group are the choice. */
static bool is_built_in(const Group *group)
{
    return group->suite->origin == EMBEDDED;
}

const char *simulator_choice_obstacle(const Plan *plan)
{
    if (is_built_in(plan->group) || group_get(plan->group, "audit"))
        return NULL;
    return plan->transfers ? "the case has a transfer, and no 'audit:' key leaves it out"
                           : "the case is too large, and no 'audit:' key leaves it out";
}

void simulator_choice_leave(SimulatorChoice *choice, const Plan *plan)
{
    if (!is_built_in(plan->group))
        add_kernels(&choice->left, plan);
}

void simulator_choice_warn_of_group(const Group *group, const Engine *engine)
{
    const Node *node = group->node;
    if (node && !is_built_in(group) && !node_get(node, "audit"))
        warn("%s:%u: the suite's 'audit:' takes no case of the group '%s'; --engine %s takes them "
             "all",
             node->file, node->line, group->name, engine_alternative(engine)->name);
}

char *simulator_choice_next_missed(SimulatorChoice *choice)
{
    char *id = NULL;
    for (void *first; !id && (first = json_object_iter(choice->left));) {
        g_autofree char *kernel = g_strdup(json_object_iter_key(first));
        if (!json_object_get(choice->taken, kernel))
            id = g_strdup(json_get_text(choice->left, kernel));
        json_object_del(choice->left, kernel);
    }
    return id;
}
