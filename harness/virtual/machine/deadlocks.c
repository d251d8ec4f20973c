#include "machine/deadlocks.h"

#include "machine/findings.h"
#include "machine/meetings.h"
#include "machine/objects.h"

enum {
    /* Memory is compared after so many idle rounds, and again after twice as many. */
    FIRST_LOOK = 64
};

static struct {
    uint64_t idle_rounds;
    uint64_t memory; /* its hash at the last look */
    Stamp poller;    /* the first of this round */
    Target word;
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
    } else if (!watch.poller) {
        watch.poller = stamp_here(site);
        watch.word = target_of(word);
    }
    return is_repeat;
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

static uint64_t hash_memory(const Group *groups, unsigned count)
{
    size_t objects = machine.object_count + machine.launch->shared_count;
    uint64_t hash = 0;

    for (const Group *group = groups; group < groups + count; group++) {
        for (size_t i = 0; group->objects && i < objects; i++) {
            const Object *object = &group->objects[i];
            if (object->bytes && (object->space == SPACE_LOCAL || group == groups))
                hash = hash_bytes(hash, object->bytes, object->writable);
        }
        for (unsigned i = 0; group->is_running && i < group->item_count; i++) {
            if (group->items[i].state != ITEM_ENDED && group->items[i].state != ITEM_NEW)
                hash = hash_bytes(hash, group->items[i].view.frame, machine.kernel->frame_bytes);
        }
    }
    return hash;
}

void deadlocks_end_round(Group *groups, unsigned count, uint64_t unstarted)
{
    Stamp poller = watch.poller;
    uint64_t rounds = ++watch.idle_rounds;

    watch.poller = 0;
    if (!poller || rounds < FIRST_LOOK || (rounds & (rounds - 1)))
        return;

    uint64_t memory = hash_memory(groups, count);
    if (rounds > FIRST_LOOK && memory == watch.memory) {
        VirtualFinding *finding = finding_begin(FAULT_DEADLOCK, poller, ACTION_ATOMIC_READ, 0);
        finding_set_object(finding, watch.word.object, watch.word.offset);
        finding->count = unstarted;
        finding->total = machine.group_total;
        finding_end();
    }
    watch.memory = memory;
}
