#include "machine/findings.h"
#include "machine/hand_offs.h"
#include "machine/history.h"
#include "machine/scheduler.h"
#include "machine/stored_members.h"
#include "machine/unwritten.h"

#include <fenv.h>

Machine machine;
StampLayout stamp_layout;
static VirtualTraits traits;

/* How many bits the numbers below `count` need. */
static unsigned bits_for(uint64_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 1;
}

/* The epoch gets what is left. If that is too little, `last_epoch` is 0. */
static StampLayout lay_out_stamps(void)
{
    StampLayout layout = {.mark_shift = bits_for(machine.kernel->sites.count)};

    layout.item_shift = layout.mark_shift + MARK_BITS;
    layout.epoch_shift = layout.item_shift + bits_for(machine.group_size + COPY_ITEMS);
    layout.group_shift = GREATER(64 - bits_for(machine.group_total), layout.epoch_shift);
    layout.last_epoch = (1ULL << (layout.group_shift - layout.epoch_shift)) - 1;
    layout.who = ~((layout.last_epoch << layout.epoch_shift) | ((1ULL << layout.item_shift) - 1));
    return layout;
}

bool machine_run(const Launch *launch)
{
    machine =
        (Machine){.launch = launch, .kernel = launch->kernel, .group_total = 1, .group_size = 1};
    for (int axis = 0; axis < 3; axis++) {
        machine.group_counts[axis] = (launch->global_size[axis] - 1) / launch->local_size[axis] + 1;
        if (__builtin_mul_overflow(machine.group_total, machine.group_counts[axis],
                                   &machine.group_total))
            machine.group_total = UINT64_MAX;
        machine.group_size *= launch->local_size[axis];
    }
    stamp_layout = lay_out_stamps();

    /* The application may flush denormals, round another way, or trap. */
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);

    traits.heed_sub_group_size |=
        machine.kernel->uses_sub_groups && !machine.kernel->requires_sub_group_size;
    traits.heed_schedule |= machine.kernel->heeds_schedule;

    findings_begin_launch();
    bool has_finished = scheduler_run();
    footprint_end_launch();
    objects_end_launch();
    crowds_end_launch();
    hand_offs_end_launch();
    unwritten_end_launch();
    stored_members_end_launch();

    fesetenv(&environment);
    return has_finished;
}

const Launch *machine_launch(void)
{
    return machine.launch;
}

VirtualTraits machine_take_traits(void)
{
    VirtualTraits taken = traits;
    traits = (VirtualTraits){0};
    return taken;
}
