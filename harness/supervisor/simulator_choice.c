#include "supervisor/simulator_choice.h"

#include "support/error.h"

/* A kernel, and the first case that was left with it. */
typedef struct {
    const char *kernel; /* as launched_kernel() names it */
    const Group *group;
    const char *id;
} Left;

struct SimulatorChoice {
    GStringChunk *texts; /* equal texts are one pointer */
    GHashTable *taken, *left_kernels;
    GArray *left;
    guint next;
};

SimulatorChoice *simulator_choice_new(void)
{
    SimulatorChoice *choice = g_new0(SimulatorChoice, 1);
    choice->texts = g_string_chunk_new(1024);
    choice->taken = g_hash_table_new(NULL, NULL);
    choice->left_kernels = g_hash_table_new(NULL, NULL);
    choice->left = g_array_new(FALSE, FALSE, sizeof(Left));
    return choice;
}

void simulator_choice_free(SimulatorChoice *choice)
{
    g_string_chunk_free(choice->texts);
    g_hash_table_unref(choice->taken);
    g_hash_table_unref(choice->left_kernels);
    g_array_unref(choice->left);
    g_free(choice);
}

/* Two programs may each have a kernel of one name. NULL if the step is no launch. */
static char *launched_kernel(SimulatorChoice *choice, const Script *script, guint step)
{
    if (script_step(script, step)->kind != STEP_LAUNCH)
        return NULL;
    g_autofree char *name = g_strdup_printf("%p %s", (const void *)script->source,
                                            script_step(script, step)->launch.kernel);
    return g_string_chunk_insert_const(choice->texts, name);
}

void simulator_choice_take(SimulatorChoice *choice, const Plan *plan)
{
    for (guint i = 0; i < plan->script.steps->len; i++) {
        char *kernel = launched_kernel(choice, &plan->script, i);
        if (kernel)
            g_hash_table_add(choice->taken, kernel);
    }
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
    for (guint i = 0; i < plan->script.steps->len && !is_built_in(plan->group); i++) {
        char *kernel = launched_kernel(choice, &plan->script, i);
        if (kernel && g_hash_table_add(choice->left_kernels, kernel)) {
            Left left = {kernel, plan->group, g_string_chunk_insert_const(choice->texts, plan->id)};
            g_array_append_val(choice->left, left);
        }
    }
}

void simulator_choice_warn_of_group(const Group *group)
{
    const Node *node = group->node;
    if (node && !is_built_in(group) && !node_get(node, "audit"))
        warn("%s:%u: the suite's 'audit:' takes no case of the group '%s'; --engine native takes "
             "them all",
             node->file, node->line, group->name);
}

const char *simulator_choice_next_missed(SimulatorChoice *choice, const Group **group)
{
    while (choice->next < choice->left->len) {
        const Left *left = &g_array_index(choice->left, Left, choice->next++);
        if (!g_hash_table_contains(choice->taken, left->kernel)) {
            *group = left->group;
            return left->id;
        }
    }
    return NULL;
}
