#include "machine/races.h"

#include "machine/findings.h"
#include "machine/hand_offs.h"

/* An atomic is marked with its scope. A write has this mark if its item has stored something else
 * there since the last barrier, so that it cannot be one of several equal stores. */
enum {
    MARK_VARIED = 1
};

static const VirtualAction actions[HISTORY_COUNT] = {
    [HISTORY_WRITES] = ACTION_WRITE,
    [HISTORY_READS] = ACTION_READ,
    [HISTORY_ATOMIC_WRITES] = ACTION_ATOMIC_WRITE,
    [HISTORY_ATOMIC_READS] = ACTION_ATOMIC_READ,
};

/* One cell of an access. */
typedef struct {
    const Access *access;
    Shadow *shadow;
    VirtualSpace space;
    HistoryKind kind;
    Stamp stamp;
    size_t cell, end;
} Touch;

static Touch first_touch(const Access *access, HistoryKind kind)
{
    Shadow *shadow = access->object->shadow;
    size_t start = access->object->start + access->offset;

    if ((start | access->size) & ((1U << shadow->shift) - 1))
        shadow_refine(shadow, start, access->size);
    return (Touch){
        .access = access,
        .shadow = shadow,
        /* A buffer that is constant here may be written through another argument. */
        .space = access->object->space == SPACE_CONSTANT ? SPACE_GLOBAL : access->object->space,
        .kind = kind,
        .stamp = stamp_here(access->site),
        .cell = start >> shadow->shift,
        .end = (start + access->size) >> shadow->shift,
    };
}

static size_t offset_of(const Touch *touch)
{
    return (touch->cell << touch->shadow->shift) - touch->access->object->start;
}

static VirtualMissing missing_barrier(Stamp earlier)
{
    if (stamp_group(earlier) != machine.group->number)
        return MISSING_GROUP_ORDER;
    if (stamp_is_copy(earlier))
        return MISSING_COPY_WAIT;
    return stamp_epoch(earlier) < machine.group->last_barrier ? MISSING_BARRIER_FLAGS
                                                              : MISSING_BARRIER;
}

static void report(VirtualFault fault, const Touch *touch, Stamp earlier, HistoryKind its_kind)
{
    VirtualFinding *finding =
        finding_begin(fault, touch->stamp, actions[touch->kind], stamp_site(earlier));
    if (!finding)
        return;

    finding_set_place(&finding->places[1], earlier, actions[its_kind]);
    finding_set_object(finding, touch->access->object, (int64_t)offset_of(touch));
    finding->space = touch->space;
    finding->size = touch->access->size;
    if (touch->kind >= HISTORY_ATOMIC_WRITES && its_kind >= HISTORY_ATOMIC_WRITES) {
        bool is_narrower = stamp_mark(touch->stamp) <= stamp_mark(earlier);
        finding->missing = MISSING_ATOMIC_SCOPE;
        finding->places[2] = finding->places[is_narrower ? 0 : 1];
    } else if (fault != FAULT_RACE || stamp_is_copy(earlier) ||
               !explain_hand_off(earlier, touch->space, finding)) {
        finding->missing = missing_barrier(earlier);
    }
    finding_end();
}

/* Reports `fault` unless something orders the two. */
static void check_pair(VirtualFault fault, const Touch *touch, Stamp earlier, HistoryKind its_kind)
{
    if (is_ordered_by_barrier(earlier, touch->space) ||
        finding_recurs(fault, touch->access->site, stamp_site(earlier)))
        return;
    if (!is_handed_over(earlier, touch->space))
        report(fault, touch, earlier, its_kind);
    else if (is_legacy())
        report(FAULT_LEGACY_HAND_OFF, touch, earlier, its_kind);
}

static void check_against(const Touch *touch, HistoryKind kind)
{
    if (!touch->shadow->histories[kind].first)
        return;

    HistoryWalk walk = history_walk(touch->shadow, kind, touch->cell);
    for (bool is_first = true; walk.stamp; history_step(&walk), is_first = false) {
        if (!is_before_group_barrier(walk.stamp, touch->space))
            check_pair(FAULT_RACE, touch, walk.stamp, kind);
        else if (!is_first && touch->space == SPACE_LOCAL && !machine.group->copy_count)
            break; /* The rest are older still. */
    }
}

/* A GPU may read images through a cache that its writes pass by. So OpenCL C asks
 * for a fence even between one work-item's write and its own read. */
static void check_own_pixel(const Touch *touch)
{
    Stamp write = history_walk(touch->shadow, HISTORY_WRITES, touch->cell).stamp;

    if (stamp_same_item(write, touch->stamp) && !is_before_group_barrier(write, SPACE_IMAGE) &&
        write >= machine.item->sub_group->fenced[SPACE_IMAGE] &&
        stamp_epoch(write) >= machine.item->image_fence)
        report(FAULT_RACE, touch, write, HISTORY_WRITES);
}

void races_read(const Access *access)
{
    for (Touch touch = first_touch(access, HISTORY_READS); touch.cell < touch.end; touch.cell++) {
        check_against(&touch, HISTORY_WRITES);
        check_against(&touch, HISTORY_ATOMIC_WRITES);
        if (touch.space == SPACE_IMAGE)
            check_own_pixel(&touch);
        history_add(touch.shadow, HISTORY_READS, touch.cell, touch.stamp, touch.space);
    }
}

static void write_cell(const Touch *touch, bool changes_nothing)
{
    HistoryWalk writes = history_walk(touch->shadow, HISTORY_WRITES, touch->cell);
    Stamp first = writes.stamp;
    Stamp stamp = touch->stamp;
    bool is_own = stamp_same_item(first, stamp) && !is_before_group_barrier(first, touch->space) &&
                  first >= machine.item->sub_group->fenced[touch->space];

    if (is_own && (!changes_nothing || stamp_mark(first) == MARK_VARIED))
        stamp = stamp_marked(stamp, MARK_VARIED);

    if (changes_nothing) {
        check_pair(stamp_mark(first) == MARK_VARIED ? FAULT_RACE : FAULT_EQUAL_STORES, touch, first,
                   HISTORY_WRITES);
    } else {
        check_against(touch, HISTORY_WRITES);
        history_drop_rest(touch->shadow, HISTORY_WRITES, touch->cell);
        if (first)
            touch->shadow->histories[HISTORY_WRITES].first[touch->cell] = 0;
    }
    history_add(touch->shadow, HISTORY_WRITES, touch->cell, stamp, touch->space);

    /* Whatever follows this write follows these too, unless it is an equal store. */
    for (HistoryKind kind = HISTORY_READS; kind < HISTORY_COUNT; kind++) {
        check_against(touch, kind);
        if (touch->shadow->keeps_crowds)
            history_drop_rest(touch->shadow, kind, touch->cell);
    }
}

void races_write(const Access *access, const void *bits)
{
    for (Touch touch = first_touch(access, HISTORY_WRITES); touch.cell < touch.end; touch.cell++) {
        size_t offset = offset_of(&touch);
        write_cell(&touch, memcmp(access->object->bytes + offset,
                                  (const uint8_t *)bits + (offset - access->offset),
                                  1U << touch.shadow->shift) == 0);
    }
}

/* Two atomics race only if the scope of one leaves the other out. A hot counter has a great many,
 * so only the first and the newest are looked at. Returns the newest. */
static Stamp check_scopes(const Touch *touch, HistoryKind kind)
{
    HistoryWalk walk = history_walk(touch->shadow, kind, touch->cell);
    Stamp newest = 0;

    for (int i = 0; i < 2 && walk.stamp; i++, history_step(&walk)) {
        Scope narrower = LESSER(stamp_mark(walk.stamp), stamp_mark(touch->stamp));
        if (narrower != SCOPE_DEVICE && narrower < scope_between(walk.stamp, touch->stamp))
            check_pair(FAULT_RACE, touch, walk.stamp, kind);
        if (touch->space != SPACE_LOCAL || stamp_group(walk.stamp) == machine.group->number)
            newest = stamp_same_item(walk.stamp, touch->stamp) ? newest : walk.stamp;
    }
    return newest;
}

Stamp races_atomic(const Access *access, Scope scope, bool stores)
{
    Touch touch = first_touch(access, stores ? HISTORY_ATOMIC_WRITES : HISTORY_ATOMIC_READS);
    Stamp last_write = 0;

    touch.stamp = stamp_marked(touch.stamp, scope);
    touch.shadow->has_narrow_atomics |= scope != SCOPE_DEVICE;
    for (; touch.cell < touch.end; touch.cell++) {
        check_against(&touch, HISTORY_WRITES);
        last_write = check_scopes(&touch, HISTORY_ATOMIC_WRITES);
        if (stores) {
            check_against(&touch, HISTORY_READS);
            check_scopes(&touch, HISTORY_ATOMIC_READS);
        }
        history_add(touch.shadow, touch.kind, touch.cell, touch.stamp, touch.space);
    }
    return last_write;
}
