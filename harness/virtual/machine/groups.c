#include "machine/groups.h"

#include "machine/hand_offs.h"
#include "machine/objects.h"
#include "machine/schedules.h"

/* Fills in what a position says of its group. */
static Position group_position(uint64_t number)
{
    const Launch *launch = machine.launch;
    Position position = {0};
    uint64_t items = 1;

    number = schedule_group(number);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t id = number % machine.group_counts[axis];
        uint64_t before = id * launch->local_size[axis];
        number /= machine.group_counts[axis];
        position.group_id[axis] = id;
        position.global_id[axis] = launch->offset[axis] + before;
        position.local_size[axis] =
            LESSER(launch->local_size[axis], launch->global_size[axis] - before);
        items *= position.local_size[axis];
    }
    position.sub_group_count = (items + launch->sub_group_size - 1) / launch->sub_group_size;
    return position;
}

static unsigned items_in(const Position *group)
{
    return group->local_size[0] * group->local_size[1] * group->local_size[2];
}

static Position item_position(Position position, unsigned item)
{
    unsigned width = machine.launch->sub_group_size;

    position.linear_id = item;
    position.sub_group = item / width;
    position.lane = item % width;
    position.lane_count = LESSER(width, items_in(&position) - position.sub_group * width);
    for (int axis = 0; axis < 3; axis++) {
        position.local_id[axis] = item % position.local_size[axis];
        position.global_id[axis] += position.local_id[axis];
        item /= position.local_size[axis];
    }
    return position;
}

Position position_of(uint64_t group, unsigned item)
{
    return item_position(group_position(group), item);
}

static void allocate_group(Group *group)
{
    unsigned width = machine.launch->sub_group_size;

    group->objects = objects_new();
    group->items = NEW(Item, machine.group_size);
    group->sub_groups = NEW(SubGroup, (machine.group_size + width - 1) / width);
    if (machine.kernel->heeds_atomics) {
        HandOffs *hand_offs = NEW(HandOffs, machine.group_size);
        for (unsigned i = 0; i < machine.group_size; i++)
            group->items[i].hand_offs = &hand_offs[i];
    }
}

/* Most groups have the shape of the one before them, and need none of this. */
static void shape_group(Group *group, const Position *corner)
{
    group->item_count = items_in(corner);
    group->sub_group_count = corner->sub_group_count;
    for (unsigned i = 0; i < group->item_count; i++) {
        Item *item = &group->items[i];
        Position position = item_position(*corner, i);
        item->view.position = position;
        item->sub_group = &group->sub_groups[position.sub_group];
        *item->sub_group = (SubGroup){.first = i - position.lane, .count = position.lane_count};
    }
}

void group_begin(Group *group, uint64_t number)
{
    Position corner = group_position(number);

    if (!group->items)
        allocate_group(group);
    if (memcmp(group->items->view.position.local_size, corner.local_size,
               sizeof corner.local_size) != 0)
        shape_group(group, &corner);

    group->is_running = true;
    group->number = number;
    group->clock = 1;
    group->turns = 0;
    group->last_barrier = group->copy_count = group->copies.count = 0;
    group->has_narrow_order = false;
    group->last_observer = NULL;
    for (VirtualSpace space = 0; space <= SPACE_CONSTANT; space++) {
        group->fenced[space].floor = space == SPACE_LOCAL ? 0 : stamp_of(number, 0, 0);
        group->fenced[space].span = stamp_of(number, 0, 0) - group->fenced[space].floor;
    }
    objects_begin_group(group->objects);

    for (unsigned i = 0; i < group->item_count; i++) {
        Item *item = &group->items[i];
        Position *position = &item->view.position;
        item->stamp = stamp_of(number, group->clock, i);
        item->state = ITEM_NEW;
        item->pauses = item->image_fence = 0;
        item->wait_loop = 0;
        for (int axis = 0; axis < 3; axis++) {
            position->group_id[axis] = corner.group_id[axis];
            position->global_id[axis] = corner.global_id[axis] + position->local_id[axis];
        }
        if (item->hand_offs) {
            *item->hand_offs = (HandOffs){0};
            memset(item->polls, 0, sizeof item->polls);
        }
    }
}

void group_free(Group *group)
{
    objects_free(group->objects);
    if (group->items)
        free(group->items->hand_offs);
    free(group->items);
    free(group->sub_groups);
    free(group->copies.at);
}

const Position *machine_position(void)
{
    return &machine.item->view.position;
}
