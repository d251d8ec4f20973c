#include "plan/plan.h"

#include "core/random.h"
#include "plan/checks/oracle.h"
#include "plan/scope.h"
#include "plan/widths.h"
#include "suite/case_id.h"
#include "support/error.h"

enum {
    CASE_COST = 2000, /* what a case and a step cost however little they do */
    STEP_COST = 200,
};

/* Goes through the conditions under `key`, the suite's and then the group's. Returns the first
 * that does not hold. */
static const Node *first_unmet(Planner *planner, const char *key, const char **because)
{
    const Group *group = planner->plan->group;
    const Node *lists[] = {node_get(group->suite->root, key), node_get(group->node, key)};

    for (size_t level = 0; level < G_N_ELEMENTS(lists); level++) {
        for (size_t i = 0; i < node_length(lists[level]); i++) {
            const Node *item = lists[level]->items[i];
            const Node *that = item->kind == NODE_MAP ? node_get(item, "that") : item;
            if (!planner_flag(planner, that, true)) {
                *because = planner_text(planner, node_get(item, "because"), NULL);
                return that;
            }
        }
    }
    return NULL;
}

static void check_conditions(Planner *planner)
{
    const char *because = NULL;
    const Node *unmet = first_unmet(planner, "assert", &because);
    if (unmet)
        planner_require(planner, false, unmet, "%s does not hold%s%s", unmet->text,
                        because ? ": " : "", because ? because : "");

    const Node *extensions = group_get(planner->plan->group, "extensions");
    for (size_t i = 0; i < node_length(extensions); i++) {
        const char *name = planner_text(planner, node_item(extensions, i), NULL);
        if (*name)
            planner_need_extension(planner, name);
    }

    unmet = first_unmet(planner, "needs", &because);
    if (unmet)
        planner_skip(planner, "%s%s", because ? because : "the case needs ",
                     because ? "" : unmet->text);
}

/* Steps that only copy test the driver, and their group has no source. */
static bool is_idle(const Plan *plan)
{
    if (script_has(&plan->script, STEP_LAUNCH) || script_has(&plan->script, STEP_CALL))
        return false;
    return plan->script.steps->len == 0 || node_length(group_get(plan->group, "source")) > 0;
}

static const char *why_inconclusive(const Plan *plan)
{
    bool compares = false;

    if (plan->idle)
        return "no kernel is launched: the case needs a step that runs, with a global size above 0";
    for (guint i = 0; i < plan->outputs->len; i++) {
        const View *output = &g_array_index(plan->outputs, View, i);
        if (view_count(output) && buffer_at(plan, output->buffer)->used)
            return NULL;
        compares = compares || view_count(output);
    }
    if (compares)
        return "no step is given a buffer that the checks look at; pass one as an argument";
    return plan->checks->len ? "the checks compare no element: give them one, if only a spare "
                               "element that must stay 'unchanged'"
                             : NULL;
}

static void plan_all(Planner *planner)
{
    Plan *plan = planner->plan;
    const Node *where = node_get(plan->group->node, "where");
    const Node *audit = group_get(plan->group, "audit");

    plan->excluded = !planner_flag(planner, where, true);
    planner_require(planner, !plan->reads_limits, where,
                    "which cases exist cannot depend on the device; use 'needs'");
    if (plan->excluded)
        return;

    const Node *unrecorded = node_get(plan->group->node, "unrecorded");
    if (unrecorded) {
        plan->audited = true;
        planner_skip(planner, "%s", unrecorded->text);
        return;
    }

    plan->audited = planner_flag(planner, audit, true);
    const Node *lock_step = group_get(plan->group, "lock-step");
    plan->lock_step = (unsigned)planner_number(planner, lock_step, 0, 1024, 0);
    planner_require(planner, !(plan->lock_step & (plan->lock_step - 1)), lock_step,
                    "the width must be a power of two");
    plan->timeout =
        (double)planner_number(planner, group_get(plan->group, "timeout"), 1, INT32_MAX, 0);
    planner_widths(planner);
    check_conditions(planner);
    planner_script(planner, group_get(plan->group, "steps"), NULL, &plan->script);
    planner_checks(planner);
    planner_hold_to_widths(planner);
    plan->idle = is_idle(plan);
    plan->inconclusive = why_inconclusive(plan);

    uint64_t largest = 0;
    plan->cost += (uint64_t)STEP_COST * plan->script.steps->len;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        largest = MAX(largest, buffer->count);
        plan->cost += buffer->on_device ? 0 : buffer->count;
    }
    if (!audit)
        plan->audited =
            largest <= AUDITED_ELEMENTS && plan->cost <= AUDITED_COST && !plan->transfers;
}

/* The plan is incomplete if `*error` is set, which must not be NULL. */
static Plan *attempt(const Group *group, const char *id, uint64_t seed, const DeviceInfo *device,
                     GError **error)
{
    Plan *plan = g_new0(Plan, 1);
    arena_init(&plan->arena);
    plan->group = group;
    plan->id = arena_keep(&plan->arena, g_strdup(id));
    plan->run_seed = seed;
    plan->seed = random_stream(seed, id);
    plan->poison = poison_at;
    plan->parameters = case_id_parse(&plan->arena, id);
    plan->is_read = ARENA_NEW(&plan->arena, bool, plan->parameters->len);
    plan->cost = CASE_COST;
    plan->buffers = g_ptr_array_new();
    plan->script.steps = g_array_new(FALSE, FALSE, sizeof(Step));
    plan->reference.steps = g_array_new(FALSE, FALSE, sizeof(Step));
    plan->checks = g_array_new(FALSE, FALSE, sizeof(Check));
    plan->expected = g_array_new(FALSE, FALSE, sizeof(Expected));
    plan->outputs = g_array_new(FALSE, FALSE, sizeof(View));
    plan->unjudged = g_array_new(FALSE, FALSE, sizeof(View));

    Planner planner = {.plan = plan, .device = device};
    planner.scope = scope_new(&planner);
    plan_all(&planner);
    scope_free(planner.scope);

    if (planner.error)
        fail(error, "%s (in case %s)", planner.error->message, id);
    g_clear_error(&planner.error);
    return plan;
}

Plan *plan_case(const Group *group, const char *id, uint64_t seed, const DeviceInfo *device,
                GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Plan) plan = attempt(group, id, seed, device, &cause);
    if (!cause)
        return g_steal_pointer(&plan);
    fail(error, "%s", cause->message);
    return NULL;
}

/* Having no name, it has every extension. */
#define IMAGINED_DEVICE(group_size, local_memory, units)                                           \
    {                                                                                              \
        .limits = {                                                                                \
            [LIMIT_GROUP_SIZE] = (group_size),                                                     \
            [LIMIT_GROUP_X] = (group_size),                                                        \
            [LIMIT_GROUP_Y] = (group_size),                                                        \
            [LIMIT_GROUP_Z] = (group_size),                                                        \
            [LIMIT_LOCAL_MEMORY] = (local_memory),                                                 \
            [LIMIT_COMPUTE_UNITS] = (units),                                                       \
            [LIMIT_GLOBAL_MEMORY] = MAX_BUFFER_BYTES,                                              \
            [LIMIT_ALLOCATION] = MAX_BUFFER_BYTES,                                                 \
            [LIMIT_CONSTANT_MEMORY] = 65536,                                                       \
            [LIMIT_ALIGNMENT] = 128,                                                               \
            [LIMIT_ADDRESS_BITS] = 64,                                                             \
            [LIMIT_DENORMALS] = 1,                                                                 \
            [LIMIT_C_VERSION] = 300,                                                               \
            [LIMIT_LEAST_SUB_GROUP] = 4,                                                           \
            [LIMIT_GREATEST_SUB_GROUP] = 64,                                                       \
            [LIMIT_SUB_GROUP_SIZES] = 124                                                          \
        }                                                                                          \
    }

Plan *plan_without_device(const Group *group, const char *id, GError **error)
{
    static const DeviceInfo small = IMAGINED_DEVICE(256, 32 << 10, 4);
    static const DeviceInfo large = IMAGINED_DEVICE(4096, 1 << 20, 128);
    g_autoptr(GError) cause = NULL;
    Plan *plan = attempt(group, id, 0, &small, &cause);

    /* What goes wrong on only one of two devices may be right on the user's. */
    if (plan->reads_limits && (cause || plan->skip)) {
        plan_free(plan);
        plan = plan_case(group, id, 0, &large, &cause);
    } else if (cause) {
        g_clear_pointer(&plan, plan_free);
    }
    if (!plan)
        g_propagate_error(error, g_steal_pointer(&cause));
    return plan;
}

Plan *plan_to_show(const Group *group, const char *id, uint64_t seed, GError **error)
{
    DeviceInfo device = IMAGINED_DEVICE(4096, 1 << 20, 128);
    g_strlcpy(device.name, "imagined", sizeof device.name);
    g_strlcpy(device.extensions, "cl_khr_fp64", sizeof device.extensions);
    return plan_case(group, id, seed, &device, error);
}

bool plan_judges(const Plan *plan, const Buffer *buffer)
{
    for (guint i = 0; i < plan->outputs->len; i++) {
        if (g_array_index(plan->outputs, View, i).buffer == buffer->index)
            return true;
    }
    return false;
}

bool plan_has_judge(const Plan *plan, Judge *judge)
{
    for (guint i = 0; i < plan->checks->len; i++) {
        if (plan_check(plan, i)->judge == judge)
            return true;
    }
    return false;
}

bool script_has(const Script *script, StepKind kind)
{
    for (guint i = 0; i < script->steps->len; i++) {
        if (script_step(script, i)->kind == kind)
            return true;
    }
    return false;
}

char *script_list_kernels(const Script *script, const char *comma)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    char *list = NULL;

    for (guint i = 0; i < script->steps->len; i++) {
        const char *name = script_step(script, i)->launch.kernel;
        if (name && g_hash_table_add(seen, (void *)name))
            text_append(&list, "%s%s", list ? comma : "", name);
    }
    return list;
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    g_array_unref(plan->parameters);
    g_ptr_array_unref(plan->buffers);
    g_array_unref(plan->script.steps);
    g_array_unref(plan->reference.steps);
    g_array_unref(plan->checks);
    g_array_unref(plan->expected);
    g_array_unref(plan->outputs);
    g_array_unref(plan->unjudged);
    arena_clear(&plan->arena);
    g_free(plan);
}
