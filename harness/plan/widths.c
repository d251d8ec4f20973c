#include "plan/widths.h"

#include "program/uses.h"

#include <inttypes.h>

enum {
    GREATEST_WIDTH = 128,
    MOST_WIDTHS = 16,
};

/* Those that its compiler chooses from; 0 if it does not say. */
static uint64_t widths_of(const DeviceInfo *device)
{
    const uint64_t *limits = device->limits;
    bool has_one = limits[LIMIT_LEAST_SUB_GROUP] == limits[LIMIT_GREATEST_SUB_GROUP];
    return has_one ? limits[LIMIT_LEAST_SUB_GROUP] : limits[LIMIT_SUB_GROUP_SIZES];
}

void planner_widths(Planner *planner)
{
    Plan *plan = planner->plan;
    const Node *key = group_get(plan->group, "sub-group-sizes");
    int64_t widths[MOST_WIDTHS];
    size_t count = planner_numbers(planner, key, 1, widths, MOST_WIDTHS);

    planner_require(planner, !key || count, key, "expected at least one size");
    for (size_t i = 0; i < count; i++) {
        planner_require(planner, widths[i] <= GREATEST_WIDTH && !(widths[i] & (widths[i] - 1)), key,
                        "a sub-group's size is a power of two up to %d, and %" PRId64 " is none",
                        GREATEST_WIDTH, widths[i]);
        plan->widths |= (uint64_t)widths[i];
    }

    /* An imagined device has no name, and is to skip nothing. */
    uint64_t offered = *planner->device->name ? widths_of(planner->device) : 0;
    if (plan->widths && offered && !(plan->widths & offered))
        planner_skip(planner, "the device has no sub-groups of a size in 'sub-group-sizes'");
}

void planner_hold_to_widths(Planner *planner)
{
    Plan *plan = planner->plan;
    uint64_t offered = *planner->device->name ? widths_of(planner->device) : 0;
    uint64_t usable = offered & plan->widths;

    if (!planner_going(planner) || !usable || usable == offered || !plan->script.source ||
        !source_leaves_width_open(plan->script.source))
        return;

    uint64_t least = usable & -usable;
    if (device_takes_width(planner->device, least))
        plan->script.options =
            arena_keep(&plan->arena, g_strdup_printf("%s " WIDTH_OPTIONS("%" PRIu64),
                                                     plan->script.options, least, least));
    else
        planner_skip(planner, "the device may choose a size that is not in 'sub-group-sizes'");
}

bool device_takes_width(const DeviceInfo *device, uint64_t width)
{
    return device_has_extension(device, "cl_intel_required_subgroup_size") &&
           (device->limits[LIMIT_SUB_GROUP_SIZES] & width);
}

void device_narrow(DeviceInfo *device, unsigned width)
{
    device->limits[LIMIT_LEAST_SUB_GROUP] = width;
    device->limits[LIMIT_GREATEST_SUB_GROUP] = width;
    device->limits[LIMIT_SUB_GROUP_SIZES] |= width;
}
