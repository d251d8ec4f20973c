#include "machine/deadlocks.h"

#include "machine/findings.h"
#include "machine/meetings.h"
#include "machine/objects.h"
#include "machine/scheduler.h"

enum {
    /* Memory is compared after so many idle rounds, and again after twice as many. */
    FIRST_LOOK = 64,
    MOST_GROUPS_TRIED = 4096,
};

typedef struct {
    Stamp stamp;
    Pointer word;
} Wait;

static struct {
    uint64_t idle_rounds;
    uint64_t memory;       /* its hash at the last look */
    LIST(Wait) waits;      /* of this round */
    Stamp held, straggler; /* the first work-item held up in this round, and by whom */

    /* Once there is a deadlock, the groups that cannot start are tried, to see who is awaited. */
    bool is_trying;
    Wait waiter;
    Stamp awaited;
} watch;

void deadlocks_see_progress(void)
{
    watch.idle_rounds = 0;
}

bool deadlocks_see_poll(unsigned site, Pointer word, uint64_t value)
{
    unsigned loop = machine.kernel->sites.at[site].loop;
    if (!loop)
        return false;

    /* A new turn of a loop further out is a new wait. */
    const Loop *around = &machine.kernel->loops.at[loop];
    uint64_t poll = hash_mix(hash_mix(hash_mix(site, word), value), turns_around(around->parent));
    uint64_t *polls = machine.item->polls;
    bool is_repeat = false;
    for (int i = 0; i < POLLS_REMEMBERED; i++)
        is_repeat |= polls[i] == poll;

    if (!is_repeat) {
        memmove(polls + 1, polls, (POLLS_REMEMBERED - 1) * sizeof *polls);
        polls[0] = poll;
    }
    if (!is_repeat || !around->only_waits) {
        deadlocks_see_progress();
    } else if (!watch.is_trying) {
        APPEND(watch.waits, (Wait){stamp_here(site), word});
    }
    return is_repeat;
}

void deadlocks_see_hold(Stamp place, const Item *straggler)
{
    if (!watch.held) {
        watch.held = place;
        watch.straggler = straggler->stamp;
    }
}

static uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, LESSER(sizeof word, size - at));
        hash = hash_mix(hash, word);
    }
    return hash;
}

void deadlocks_see_change(unsigned site, Pointer word)
{
    for (size_t i = 0; watch.is_trying && !watch.awaited && i < watch.waits.count; i++) {
        if (watch.waits.at[i].word == word && target_of(word).object->space == SPACE_GLOBAL) {
            watch.waiter = watch.waits.at[i];
            watch.awaited = stamp_here(site);
        }
    }
}

static uint64_t hash_memory(Group *const *groups, size_t count)
{
    size_t objects = machine.object_count + machine.launch->shared_count;
    uint64_t hash = 0;

    for (size_t at = 0; at < count; at++) {
        const Group *group = groups[at];
        for (size_t i = 0; i < objects; i++) {
            const Object *object = &group->objects[i];
            if (object->bytes && (object->space == SPACE_LOCAL || at == 0))
                hash = hash_bytes(hash, object->bytes, object->writable);
        }
        for (unsigned i = 0; i < group->item_count; i++) {
            if (group->items[i].state != ITEM_ENDED && group->items[i].state != ITEM_NEW)
                hash = hash_bytes(hash, group->items[i].view.frame, machine.kernel->frame_bytes);
        }
    }
    return hash;
}

/* The last to start is tried first, since a schedule that starts groups backward has put it there.
 */
static void find_awaited(uint64_t started)
{
    uint64_t count = LESSER(machine.group_total - started, MOST_GROUPS_TRIED);

    watch.is_trying = true;
    findings_mute(true);
    for (uint64_t i = 1; i <= count && !watch.awaited; i++)
        scheduler_try_group(started + count - i);
    findings_mute(false);
}

static void report_deadlock(uint64_t started)
{
    watch.waiter = watch.waits.at[0];
    find_awaited(started);

    VirtualFinding *finding =
        finding_begin(FAULT_DEADLOCK, watch.waiter.stamp, ACTION_ATOMIC_READ, 0);
    Target word = target_of(watch.waiter.word);
    Wait last = watch.waits.at[watch.waits.count - 1];

    finding_set_object(finding, word.object, word.offset);
    finding->count = machine.group_total - started;
    finding->total = machine.group_total;
    if (watch.awaited)
        finding_set_place(&finding->places[1], watch.awaited, ACTION_ATOMIC_WRITE);
    else if (last.word != watch.waiter.word)
        finding_set_place(&finding->places[1], last.stamp, ACTION_ATOMIC_READ);
    finding_end();
}

/* Does not return if a work-item is held up by one that waits in vain. */
static void report_hold(void)
{
    for (size_t i = 0; watch.held && i < watch.waits.count; i++) {
        Wait wait = watch.waits.at[i];
        if (scope_between(wait.stamp, watch.straggler) != SCOPE_ITEM)
            continue;

        VirtualFinding *finding =
            finding_begin(FAULT_LOCK_STEP_DEADLOCK, wait.stamp, ACTION_ATOMIC_READ, 0);
        Target word = target_of(wait.word);
        finding_set_object(finding, word.object, word.offset);
        finding_set_place(&finding->places[1], watch.held, ACTION_ATOMIC_WRITE);
        finding_end();
    }
}

void deadlocks_end_round(Group *const *groups, size_t count, uint64_t started)
{
    uint64_t rounds = ++watch.idle_rounds;

    if (watch.waits.count && rounds >= FIRST_LOOK && !(rounds & (rounds - 1))) {
        uint64_t memory = hash_memory(groups, count);
        if (rounds > FIRST_LOOK && memory == watch.memory) {
            report_hold();
            report_deadlock(started);
        }
        watch.memory = memory;
    }
    watch.waits.count = 0;
    watch.held = 0;
}

void deadlocks_end_launch(void)
{
    free(watch.waits.at);
    memset(&watch, 0, sizeof watch);
}
