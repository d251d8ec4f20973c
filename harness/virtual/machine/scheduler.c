/* A work-item runs until it ends or comes to a meeting, and a group until it ends. That is kindest
 * to the cache, and the checks do not depend on the order. Only a work-item that seems to wait, or
 * that has run for long, pauses. Then other groups get a turn, and more are started. */
#include "machine/scheduler.h"

#include "base/device.h"
#include "machine/async_copies.h"
#include "machine/deadlocks.h"
#include "machine/fiber.h"
#include "machine/findings.h"
#include "machine/groups.h"
#include "machine/meetings.h"
#include "machine/objects.h"

#include <setjmp.h>

enum {
    /* For the machine and the built-in functions, below the kernel's own frame. */
    STACK_RESERVE = 96 << 10
};

static struct {
    Group *groups; /* one for each compute unit */
    uint64_t started;
    const Item *batch_end; /* the running work-item hands on to the next one before this */
    void *home;            /* the context of run_batch() */
    jmp_buf way_out;

    Entry entry;
    double last_look, deadline; /* at the clock */
} scheduler;

static Item *next_in_batch(Item *item)
{
    while (item < scheduler.batch_end && item->state > ITEM_READY)
        item++;
    return item < scheduler.batch_end ? item : NULL;
}

static void run_fiber(void);

static void *context_of(Item *item)
{
    if (!item)
        return scheduler.home;
    if (item->state == ITEM_NEW) {
        item->stack = stack_take();
        if (!item->stack)
            report_unsupported(0, "so much private memory, for want of memory on the host");
        item->context = fiber_prepare(item->stack, run_fiber);
        item->state = ITEM_READY;
    }
    machine.item = item;
    return item->context;
}

/* A work-item that ends leaves its fiber to the next, so a kernel with no meetings needs only one.
 */
static void run_fiber(void)
{
    for (;;) {
        Item *item = machine.item;
        scheduler.entry(&item->view, machine.arguments, machine.readable);
        item->state = ITEM_ENDED;

        Item *next = next_in_batch(item + 1);
        if (!next || next->state != ITEM_NEW) {
            stack_give_back(item->stack);
            fiber_switch(&item->context, context_of(next));
            abort();
        }
        next->stack = item->stack;
        next->state = ITEM_READY;
        machine.item = next;
    }
}

void scheduler_leave(ItemState state)
{
    Item *item = machine.item;

    item->state = state;
    fiber_switch(&item->context, context_of(next_in_batch(item + 1)));
}

_Noreturn void scheduler_give_up(void)
{
    longjmp(scheduler.way_out, 1);
}

static void look_at_clock(Stamp place)
{
    double now = seconds_now();

    machine.kernel->seconds_running += now - scheduler.last_look;
    scheduler.last_look = now;
    if (scheduler.deadline && now > scheduler.deadline) {
        finding_begin(FAULT_TIMEOUT, place, ACTION_BRANCH, 0);
        finding_end();
    }
}

static void choose_entry(void)
{
    scheduler.entry = machine.kernel->entry(machine.kernel);
    if (!scheduler.entry)
        report_unsupported(machine.kernel->lacking_site, machine.kernel->lacks);

    /* Compiling is no part of the kernel's time. */
    double now = seconds_now();
    if (scheduler.deadline)
        scheduler.deadline += now - scheduler.last_look;
    scheduler.last_look = now;
}

void machine_pause(unsigned site)
{
    look_at_clock(stamp_here(site));
    if (!machine.item->has_polled)
        deadlocks_see_progress();
    machine.item->has_polled = false;
    machine.item->site = site;
    scheduler_leave(ITEM_PAUSED);
}

void scheduler_poll(unsigned site, Pointer word, uint64_t value)
{
    if (!deadlocks_see_poll(site, word, value))
        return;
    machine.item->has_polled = true;
    machine.item->site = site;
    scheduler_leave(ITEM_PAUSED);
}

/* Runs each of these work-items that can run. Returns one that has paused, or NULL. */
static const Item *run_batch(Item *items, unsigned count)
{
    const Item *paused = NULL;

    scheduler.batch_end = items + count;
    Item *first = next_in_batch(items);
    if (first)
        fiber_switch(&scheduler.home, context_of(first));

    for (Item *item = items + count; item-- > items;) {
        if (item->state == ITEM_PAUSED) {
            item->state = ITEM_READY;
            paused = item;
        }
    }
    return paused;
}

/* Runs the group until all of it has ended or waits at a meeting of the group, or some has paused.
 */
static const Item *run_to_meeting(Group *group)
{
    const Item *paused = NULL;

    if (!machine.kernel->uses_sub_groups)
        return run_batch(group->items, group->item_count);

    for (unsigned i = 0; i < group->sub_group_count; i++) {
        const SubGroup *sub_group = &group->sub_groups[i];
        const Item *own = NULL;
        do
            own = run_batch(group->items + sub_group->first, sub_group->count);
        while (!own && meet_in_sub_group(sub_group));
        paused = paused ? paused : own;
    }
    return paused;
}

static void run_group(Group *group)
{
    machine.group = group;
    machine.objects = group->objects;
    do {
        const Item *paused = run_to_meeting(group);
        if (paused) {
            look_at_clock(paused->stamp | paused->site);
            return;
        }
    } while (meet_in_group());

    async_copies_end_group();
    group->is_running = false;
    deadlocks_see_progress();
}

/* Gives each group in flight a turn, and starts one more. Returns false if none is left. */
static bool run_round(void)
{
    unsigned places = the_device()->compute_units;
    bool may_start = scheduler.started < machine.group_total;
    bool has_run = false;

    for (Group *group = scheduler.groups; group < scheduler.groups + places; group++) {
        if (!group->is_running && may_start) {
            may_start = false;
            look_at_clock(stamp_of(scheduler.started, 1, 0));
            choose_entry();
            group_begin(group, scheduler.started++);
            deadlocks_see_progress();
        }
        if (group->is_running) {
            run_group(group);
            has_run = true;
        }
    }
    deadlocks_end_round(scheduler.groups, places, machine.group_total - scheduler.started);
    return has_run;
}

static bool run_all(void)
{
    if (setjmp(scheduler.way_out)) // NOLINT(cert-err52-cpp)
        return false;

    /* Compiling tells how much stack the kernel needs. */
    choose_entry();
    if (stamp_layout.last_epoch < UINT8_MAX)
        report_unsupported(0, "a launch of so many work-items");
    objects_begin_launch();
    stacks_reset(machine.kernel->stack_bytes + STACK_RESERVE);
    while (run_round()) {
    }
    return true;
}

bool scheduler_run(void)
{
    unsigned places = the_device()->compute_units;
    double limit = machine.launch->settings.time_limit;

    scheduler.groups = NEW(Group, places);
    scheduler.started = 0;
    scheduler.last_look = seconds_now();
    scheduler.deadline = limit > 0 ? scheduler.last_look + limit : 0;

    bool has_finished = run_all();
    machine.kernel->seconds_running += seconds_now() - scheduler.last_look;
    for (unsigned i = 0; i < places; i++)
        group_free(&scheduler.groups[i]);
    free(scheduler.groups);
    return has_finished;
}
