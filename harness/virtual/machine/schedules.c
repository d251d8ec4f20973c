#include "machine/schedules.h"

#include "base/device.h"

enum {
    /* A crowd must reach past a look-back's first window, of 64 tiles or of one for each lane. */
    LEAST_WINDOW = 64,
    PAST_WINDOW = 16,
    LARGEST_CROWD = 256,
    ITEMS_IN_CROWD = 1 << 15,

    STALLED_ROUNDS = 8,
    MOST_RANDOM_PAUSES = 6, /* of a work-item */

    /* A crowd that fights over one lock takes quadratic time. After so many waits in vain, a
     * schedule makes no more trouble in that launch. */
    MOST_WAITS = 1 << 21,
};

static struct {
    VirtualSchedule kind;
    uint64_t random;
    uint64_t first, step; /* of the groups' ids */
    uint64_t waits;

    /* One group at a time is stalled, once it has had so many turns. None is stalled twice. */
    uint64_t victim, first_unstalled; /* numbers of groups */
    unsigned victim_turns, rounds_left;
} schedule;

static uint64_t draw(uint64_t below)
{
    schedule.random = hash_mix(hash_mix(schedule.random, 1), 1);
    return schedule.random % below;
}

static bool is_crowd(void)
{
    return (schedule.kind == SCHEDULE_CROWDED || schedule.kind == SCHEDULE_RANDOM) &&
           schedule.waits < MOST_WAITS;
}

static bool share_a_factor(uint64_t a, uint64_t b)
{
    return b ? share_a_factor(b, a % b) : a > 1;
}

void schedule_begin_launch(void)
{
    const VirtualSettings *settings = &machine.launch->settings;
    uint64_t total = machine.group_total;

    memset(&schedule, 0, sizeof schedule);
    schedule.kind = machine.kernel->heeds_schedule ? settings->schedule : SCHEDULE_IN_ORDER;
    schedule.random = hash_mix(settings->seed, total);
    schedule.step = 1;
    if (schedule.kind == SCHEDULE_REVERSED) {
        schedule.first = schedule.step = total - 1;
    } else if (is_crowd()) {
        schedule.first = draw(total);
        do
            schedule.step = draw(total);
        while (share_a_factor(total, schedule.step));
    }
}

unsigned schedule_places(void)
{
    unsigned sure = the_device()->compute_units;
    unsigned smallest = GREATER(LEAST_WINDOW, machine.launch->sub_group_size) + PAST_WINDOW;
    unsigned crowd = GREATER(smallest, LESSER(ITEMS_IN_CROWD / machine.group_size, LARGEST_CROWD));

    return is_crowd() ? GREATER(crowd, sure) : sure;
}

bool schedule_fills_places(void)
{
    return is_crowd();
}

uint64_t schedule_group(uint64_t number)
{
    if (schedule.kind == SCHEDULE_IN_ORDER || schedule.kind == SCHEDULE_LOCK_STEP)
        return number;
    return (schedule.first + __extension__(unsigned __int128) number * schedule.step) %
           machine.group_total;
}

static void swap_groups(Group **groups, unsigned a, unsigned b)
{
    Group *group = groups[a];
    groups[a] = groups[b];
    groups[b] = group;
}

static void choose_victim(const Group *group)
{
    schedule.rounds_left = 0;
    if (group->number < schedule.first_unstalled || group->turns > 1)
        return;
    schedule.victim = group->number;
    schedule.first_unstalled = group->number + 1;
    schedule.victim_turns = schedule.kind == SCHEDULE_RANDOM ? 1 + draw(3) : 1;
    schedule.rounds_left = STALLED_ROUNDS;
}

/* Returns the index of the group that is stalled in this round, or `count`. */
static unsigned find_stalled(Group **groups, unsigned count)
{
    unsigned at = 0;

    while (at < count && groups[at]->number != schedule.victim)
        at++;
    if (at == count || !schedule.rounds_left) {
        at = schedule.kind == SCHEDULE_RANDOM ? draw(count) : 0;
        choose_victim(groups[at]);
    }
    if (!schedule.rounds_left || groups[at]->turns < schedule.victim_turns)
        return count;
    schedule.rounds_left--;
    return at;
}

unsigned schedule_round(Group **groups, unsigned count)
{
    if (!is_crowd() || count < 2)
        return count;

    unsigned stalled = find_stalled(groups, count);
    if (stalled < count) {
        count--;
        memmove(groups + stalled, groups + stalled + 1, (count - stalled) * sizeof *groups);
    }
    if (schedule.kind == SCHEDULE_RANDOM) {
        for (unsigned i = 1; i < count; i++)
            swap_groups(groups, i, draw(i + 1));
    } else {
        for (unsigned i = 0; i < count / 2; i++)
            swap_groups(groups, i, count - 1 - i);
    }
    return count;
}

bool schedule_goes_backward(void)
{
    return schedule.kind == SCHEDULE_RANDOM ? draw(2) : schedule.kind == SCHEDULE_REVERSED;
}

/* What a work-item publishes is where others can overtake it. A pause after a load also lets the
 * compare-exchange that follows fail. */
bool schedule_pauses(VirtualSpace space, bool has_changed)
{
    if (!is_crowd())
        return false;
    if (schedule.kind == SCHEDULE_CROWDED)
        return space == SPACE_GLOBAL && has_changed;
    if (machine.item->pauses == MOST_RANDOM_PAUSES || draw(3) == 0)
        return false;
    machine.item->pauses++;
    return true;
}

void schedule_see_wait(void)
{
    schedule.waits++;
}
