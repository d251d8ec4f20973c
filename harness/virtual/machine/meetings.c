#include "machine/meetings.h"

#include "base/device.h"
#include "machine/findings.h"
#include "machine/hand_offs.h"
#include "machine/ordering.h"
#include "machine/scheduler.h"

#include <stdio.h>

enum {
    /* A barrier's arguments are its flags, with its scope above them. */
    BARRIER_SCOPE_SHIFT = 32
};

uint64_t turns_around(unsigned loop)
{
    uint64_t hash = 0;

    for (; loop; loop = machine.kernel->loops.at[loop].parent)
        hash = hash_mix(hash, machine.item->view.turns[loop]);
    return hash;
}

static void wait_at(unsigned site, const Meeting *meeting, uint64_t arguments)
{
    Item *item = machine.item;

    item->site = site;
    item->meeting = meeting;
    item->arguments = arguments;
    item->turns = turns_around(machine.kernel->sites.at[site].loop);
    scheduler_leave(ITEM_WAITING);
}

void machine_meet(unsigned site, const Meeting *meeting)
{
    uint64_t arguments = 0;

    for (int i = 0; i < MOST_UNIFORMS; i++)
        arguments = hash_mix(arguments, meeting->uniforms[i]);
    wait_at(site, meeting, arguments);
}

/* The running work-item is the first of those who meet. */
static void resolve_barrier(const Meeting *meeting, UNUSED void *const *members, unsigned count)
{
    Item *items = machine.item;
    unsigned flags = (uint32_t)items->arguments;

    order_by_barrier(items, count, meeting->among, flags);
    hand_off_at_barrier(items->site, items, count, meeting->among, flags,
                        (Scope)(items->arguments >> BARRIER_SCOPE_SHIFT));
}

void machine_barrier(unsigned site, Scope among, unsigned flags, Scope scope)
{
    static const Meeting barriers[SCOPE_COUNT] = {
        [SCOPE_SUB_GROUP] = {.among = SCOPE_SUB_GROUP, .resolve = resolve_barrier},
        [SCOPE_GROUP] = {.among = SCOPE_GROUP, .resolve = resolve_barrier},
    };
    wait_at(site, &barriers[among], (uint64_t)scope << BARRIER_SCOPE_SHIFT | flags);
}

/* It is the same call, reached through the same calls, in the same turn of each loop. */
static bool is_with(const Item *item, const Item *host)
{
    return item->state == ITEM_WAITING && item->site == host->site && item->turns == host->turns;
}

static VirtualFinding *begin_divergence(VirtualFault fault, const Item *host, const Item *other)
{
    bool has_ended = other->state == ITEM_ENDED;
    VirtualFinding *finding = finding_begin(fault, host->stamp | host->site, ACTION_CALL, 0);

    if (finding) {
        finding_set_place(&finding->places[1], other->stamp | (has_ended ? 0 : other->site),
                          has_ended ? ACTION_END : ACTION_CALL);
        snprintf(finding->what, sizeof finding->what, "%s",
                 machine.kernel->sites.at[host->site].name);
    }
    return finding;
}

static void report_absent(const Item *items, unsigned count, const Item *host)
{
    const Item *absent = NULL;
    unsigned present = 0;

    for (const Item *item = items; item < items + count; item++) {
        /* Those before the first absent one have been made ready. */
        if (item->state == ITEM_READY || is_with(item, host))
            present++;
        else if (!absent)
            absent = item;
    }
    VirtualFinding *finding = begin_divergence(FAULT_DIVERGENT_CALL, host, absent);
    finding->count = present;
    finding->total = count;
    finding_end();
}

static void hold_meeting(Item *items, unsigned count, Item *host)
{
    static void *members[MOST_GROUP_SIZE];
    const Meeting *meeting = host->meeting;

    for (unsigned i = 0; i < count; i++) {
        Item *item = &items[i];
        members[i] = NULL;
        if (!is_with(item, host)) {
            if (!meeting->is_partial)
                report_absent(items, count, host);
            continue;
        }
        members[i] = item->meeting->contribution;
        item->state = ITEM_READY;
        if (item->arguments != host->arguments &&
            begin_divergence(FAULT_DIVERGENT_ARGUMENTS, host, item))
            finding_end();
    }
    machine.item = host;
    meeting->resolve(meeting, members, count);
}

/* Whether a GPU would come to a's call before b's. It runs a turn of a loop for all lanes before
 * the next, and within a turn it follows the source. */
static bool comes_before(const Item *a, const Item *b)
{
    const Kernel *kernel = machine.kernel;
    bool is_before = a->site < b->site;

    for (unsigned loop = kernel->sites.at[a->site].loop; loop;
         loop = kernel->loops.at[loop].parent) {
        if (loop_is_within(kernel, kernel->sites.at[b->site].loop, loop) &&
            a->view.turns[loop] != b->view.turns[loop])
            is_before = a->view.turns[loop] < b->view.turns[loop];
    }
    return is_before;
}

/* Lanes that have parted may come together again after a function that is for those who come. So
 * these are held first, and one that needs all lanes is at fault only when none is left. */
static bool is_better_host(const Item *item, const Item *host)
{
    if (item->meeting->is_partial != host->meeting->is_partial)
        return item->meeting->is_partial;
    return !is_with(item, host) && comes_before(item, host);
}

bool meet_in_sub_group(const SubGroup *sub_group)
{
    Item *items = machine.group->items + sub_group->first;
    Item *host = NULL;

    for (Item *item = items; item < items + sub_group->count; item++) {
        if (item->state == ITEM_WAITING && item->meeting->among == SCOPE_SUB_GROUP &&
            (!host || is_better_host(item, host)))
            host = item;
    }
    if (host)
        hold_meeting(items, sub_group->count, host);
    return host;
}

bool meet_in_group(void)
{
    Group *group = machine.group;

    for (Item *item = group->items; item < group->items + group->item_count; item++) {
        if (item->state == ITEM_WAITING) {
            hold_meeting(group->items, group->item_count, item);
            return true;
        }
    }
    return false;
}
