#include "worker/widths.h"

#include "engines/kernel_width.h"
#include "plan/widths.h"
#include "program/uses.h"

enum {
    /* The narrowest of real GPUs, the commonest, and the widest of the common ones. */
    USUAL_WIDTHS = 8 + 32 + 64
};

/* A named GPU tells a suite all of its widths, as the real one does, and then runs any of them.
 * Without a name, each width stands for another GPU. */
static bool follows_width(const Plan *plan, const DeviceInfo *device)
{
    const char *source = plan->script.source;
    return plan->reads_width && !*device->gpu && !(source && source_requires_width(source));
}

bool widths_shape_plan(const Plan *plan, const EngineSetup *setup, const DeviceInfo *device)
{
    return setup->engine->vary && (plan->widths || follows_width(plan, device));
}

static uint64_t widths_due(const Plan *plan, const Runtime *runtime)
{
    uint64_t offered = runtime->info.limits[LIMIT_SUB_GROUP_SIZES];

    if (*runtime->info.gpu)
        return plan->widths ? plan->widths & offered : offered;
    return plan->widths ? plan->widths : USUAL_WIDTHS;
}

Plan *widths_plan_case(const Runtime *runtime, const Group *group, const Attempt *attempt,
                       Report *report, GError **error)
{
    g_autoptr(Plan) plan = plan_case(group, attempt->id, attempt->seed, &runtime->info, error);
    if (!plan)
        return NULL;
    if (!runtime->engine->vary)
        return g_steal_pointer(&plan);

    report->widths = widths_due(plan, runtime);
    report->width =
        attempt->variation.width ? attempt->variation.width : widths_first(report->widths);
    if (!report->width || !widths_shape_plan(plan, &runtime->setup, &runtime->info))
        return g_steal_pointer(&plan);

    DeviceInfo narrow = runtime->info;
    device_narrow(&narrow, report->width);
    Plan *at_width = plan_case(group, attempt->id, attempt->seed, &narrow, error);
    report->heeded.width = at_width && at_width->reads_width;
    report->is_not_for_width = report->heeded.width && at_width->skip;
    return at_width;
}

bool widths_allow_launch(const Runtime *runtime, const Plan *plan, const Kernel *kernel,
                         const Range *range, Outcome *outcome)
{
    if (!plan->widths || runtime->engine->vary || runtime->info.limits[LIMIT_SUB_GROUP_SIZES])
        return true;

    unsigned width = kernel_width(runtime->device, &runtime->info, kernel->handle, range);
    bool is_listed = (width & (width - 1)) == 0 && (plan->widths & width);
    if (!width)
        outcome_note(outcome, "the device does not say which sizes of sub-group it has, so it may "
                              "not keep to 'sub-group-sizes'");
    else if (!is_listed)
        return outcome_stop(outcome, GAP_SKIP,
                            "the device runs %s in sub-groups of %u, which is not in "
                            "'sub-group-sizes'",
                            kernel->name, width);
    return true;
}
