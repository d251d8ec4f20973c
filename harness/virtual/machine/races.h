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

/* The next two do the same as races_read() and races_write() in the commonest cases: an access to
 * one whole cell that plainly races with nothing. Otherwise they do nothing, and return false. */

static inline bool is_one_cell(const Shadow *shadow, size_t start, size_t size)
{
    return shadow->is_simple && size == 1U << shadow->shift && start % size == 0;
}

static inline bool races_read_quickly(unsigned site, const Object *object, size_t offset,
                                      size_t size)
{
    const Shadow *shadow = object->shadow;
    const History *writes = &shadow->histories[HISTORY_WRITES];
    const History *reads = &shadow->histories[HISTORY_READS];
    size_t start = object->start + offset;
    size_t cell = start / size;
    Stamp stamp = machine.item->stamp | site;

    if (!is_one_cell(shadow, start, size) || !reads->first ||
        (writes->first && !is_plainly_ordered(writes->first[cell], object->space)))
        return false;
    if (is_plainly_ordered(reads->first[cell], object->space)) {
        reads->first[cell] = stamp;
        return true;
    }
    /* A sub-group's barrier or a copy would make the choice of whom to keep less plain. */
    if (!reads->rest || machine.group->has_narrow_order)
        return false;
    if (is_plainly_ordered(reads->rest[cell], object->space) ||
        is_further(reads->first[cell], reads->rest[cell], stamp))
        reads->rest[cell] = stamp;
    return true;
}

static inline bool races_write_quickly(unsigned site, const Object *object, size_t offset,
                                       size_t size)
{
    const Shadow *shadow = object->shadow;
    const History *writes = &shadow->histories[HISTORY_WRITES];
    const History *reads = &shadow->histories[HISTORY_READS];
    size_t start = object->start + offset;
    size_t cell = start / size;

    if (!is_one_cell(shadow, start, size) || !writes->first ||
        !is_before_group_barrier(writes->first[cell], object->space) ||
        (reads->first && !is_plainly_ordered(reads->first[cell], object->space)) ||
        (reads->rest && !is_plainly_ordered(reads->rest[cell], object->space)))
        return false;
    writes->first[cell] = machine.item->stamp | site;
    return true;
}
