/* A stamp says who made an access, when and where:
 *
 *      63                                        0
 *     [  group  |  epoch  |  item  | mark | site ]
 *
 * The widths are chosen for each launch. Groups are numbered in the order in which they start. An
 * epoch is a reading of the group's clock, which starts at 1 and ticks at each barrier and release.
 * So 0 is no stamp, and one comparison tells whether an access lies before a barrier. */
#pragma once

#include "base/support.h"

typedef uint64_t Stamp;

enum {
    MARK_BITS = 2,

    /* Asynchronous copies take turns with this many items past the group's last. */
    COPY_ITEMS = 8,
};

typedef struct {
    unsigned mark_shift, item_shift, epoch_shift, group_shift;
    Stamp who; /* the bits of the group and the item */
    uint64_t last_epoch;
} StampLayout;

extern StampLayout stamp_layout;

static inline uint64_t stamp_bits(Stamp stamp, unsigned low, unsigned high)
{
    return (stamp & ((1ULL << high) - 1)) >> low;
}

static inline unsigned stamp_site(Stamp stamp)
{
    return stamp_bits(stamp, 0, stamp_layout.mark_shift);
}

/* What a mark means depends on the kind of access. */
static inline unsigned stamp_mark(Stamp stamp)
{
    return stamp_bits(stamp, stamp_layout.mark_shift, stamp_layout.item_shift);
}

static inline unsigned stamp_item(Stamp stamp)
{
    return stamp_bits(stamp, stamp_layout.item_shift, stamp_layout.epoch_shift);
}

static inline uint64_t stamp_epoch(Stamp stamp)
{
    return stamp_bits(stamp, stamp_layout.epoch_shift, stamp_layout.group_shift);
}

static inline uint64_t stamp_group(Stamp stamp)
{
    return stamp >> stamp_layout.group_shift;
}

static inline Stamp stamp_of(uint64_t group, uint64_t epoch, unsigned item)
{
    return group << stamp_layout.group_shift | epoch << stamp_layout.epoch_shift |
           (Stamp)item << stamp_layout.item_shift;
}

static inline Stamp stamp_marked(Stamp stamp, unsigned mark)
{
    return stamp | (Stamp)mark << stamp_layout.mark_shift;
}

static inline bool stamp_same_item(Stamp a, Stamp b)
{
    return !((a ^ b) & stamp_layout.who);
}
