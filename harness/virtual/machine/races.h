/* Finds data races: two accesses to one byte, one of them a write, that nothing orders. */
#pragma once

#include "machine/history.h"
#include "machine/ordering.h"

/* An access by the running work-item, to an object that has a shadow. */
typedef struct {
    unsigned site;
    const Object *object;
    size_t offset, size;
} Access;

void races_read(const Access *access);

/* It comes before the store, and `bits` is what will be stored. */
void races_write(const Access *access, const void *bits);

/* Returns the atomic write whose value it reads, as far as that is known. */
Stamp races_atomic(const Access *access, Scope scope, bool stores);

/* The rest do the same in the commonest case: an access to one whole cell that plainly races with
 * nothing. Otherwise they do nothing, and return false. Their `size` is a constant. */

INLINE bool is_one_cell(const Shadow *shadow, size_t start, size_t size)
{
    return shadow->shift == (unsigned)__builtin_ctzll(size) && start % size == 0;
}

/* Whether all accesses of that kind are plainly ordered before this one. */
INLINE bool is_settled(const Shadow *shadow, HistoryKind kind, size_t cell, VirtualSpace space)
{
    const History *history = &shadow->histories[kind];

    if (!history->first)
        return true;
    if (!is_plainly_ordered(history->first[cell], space))
        return false;
    return !history->rest || !history->rest[cell] ||
           (!shadow->keeps_crowds && is_plainly_ordered(history->rest[cell], space));
}

INLINE bool history_add_quickly(const Shadow *shadow, HistoryKind kind, size_t cell, Stamp stamp,
                                VirtualSpace space)
{
    const History *history = &shadow->histories[kind];

    if (!history->first)
        return false;
    Stamp first = history->first[cell];
    if (is_plainly_ordered(first, space)) {
        history->first[cell] = stamp;
        return true;
    }
    /* A sub-group's barrier or a copy would make the choice of whom to keep less plain. */
    if (!history->rest || shadow->keeps_crowds || machine.group->has_narrow_order)
        return false;
    if (is_plainly_ordered(history->rest[cell], space) ||
        is_further(first, history->rest[cell], stamp))
        history->rest[cell] = stamp;
    return true;
}

/* Of the sizes that come here, only 16 can be that of a pixel. */
INLINE bool races_read_quickly(unsigned site, const Object *object, size_t offset, size_t size)
{
    const Shadow *shadow = object->shadow;
    size_t start = object->start + offset;
    size_t cell = start / size;

    return is_one_cell(shadow, start, size) && (size < 16 || !object->image) &&
           is_settled(shadow, HISTORY_WRITES, cell, object->space) &&
           is_settled(shadow, HISTORY_ATOMIC_WRITES, cell, object->space) &&
           history_add_quickly(shadow, HISTORY_READS, cell, machine.item->stamp | site,
                               object->space);
}

INLINE bool races_write_quickly(unsigned site, const Object *object, size_t offset, size_t size)
{
    const Shadow *shadow = object->shadow;
    const History *writes = &shadow->histories[HISTORY_WRITES];
    size_t start = object->start + offset;
    size_t cell = start / size;

    if (!is_one_cell(shadow, start, size) || !writes->first ||
        !is_before_group_barrier(writes->first[cell], object->space) ||
        (writes->rest && writes->rest[cell]) ||
        !is_settled(shadow, HISTORY_READS, cell, object->space) ||
        !is_settled(shadow, HISTORY_ATOMIC_WRITES, cell, object->space) ||
        !is_settled(shadow, HISTORY_ATOMIC_READS, cell, object->space))
        return false;
    writes->first[cell] = machine.item->stamp | site;
    return true;
}

/* For an atomic that stores, with the scope of the device. */
INLINE bool races_atomic_quickly(unsigned site, const Object *object, size_t offset, size_t size)
{
    const Shadow *shadow = object->shadow;
    size_t start = object->start + offset;
    size_t cell = start / size;

    return is_one_cell(shadow, start, size) && !shadow->has_narrow_atomics &&
           is_settled(shadow, HISTORY_WRITES, cell, object->space) &&
           is_settled(shadow, HISTORY_READS, cell, object->space) &&
           history_add_quickly(shadow, HISTORY_ATOMIC_WRITES, cell,
                               stamp_marked(machine.item->stamp | site, SCOPE_DEVICE),
                               object->space);
}
