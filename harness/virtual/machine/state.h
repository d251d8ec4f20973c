/* The state of the launch that is running. Only machine/ sees it. */
#pragma once

#include "machine/kernel.h"
#include "machine/stamp.h"

enum {
    SHARED_SPACES = SPACE_IMAGE + 1,  /* those that a barrier can order */
    HANDED_SPACES = SPACE_GLOBAL + 1, /* those that an atomic can */
    SCOPE_COUNT = SCOPE_DEVICE + 1,
    POLLS_REMEMBERED = 4,
};

typedef struct Shadow Shadow;
typedef struct HandOffs HandOffs;

/* Where the last unwritten value that was stored in an object came from. */
typedef struct {
    unsigned site;
    int64_t start, end;
} Taint;

/* A variable as one group sees it. */
typedef struct {
    uint8_t *bytes, *unwritten; /* NULL for a private one */
    int64_t readable, writable; /* its size, or 0 if that access is forbidden */
    Shadow *shadow;             /* NULL if nothing can race in it */
    size_t start;               /* within the shadow */
    VirtualSpace space;
    size_t size;
    const Variable *variable;
    const Image *image;
    Taint taint;
} Object;

typedef enum {
    ITEM_NEW,
    ITEM_READY,
    ITEM_PAUSED, /* it lets the others have a turn */
    ITEM_WAITING,
    ITEM_ENDED,
} ItemState;

typedef struct {
    unsigned first, count;       /* of its items */
    Stamp fenced[SHARED_SPACES]; /* its accesses with a lower stamp lie before a barrier */
} SubGroup;

typedef struct {
    Stamp stamp; /* with no site and no mark */
    ItemState state;
    unsigned site; /* at which it waits or has paused */
    void *context; /* of its fiber */
    uint8_t *stack;
    const Meeting *meeting;
    uint64_t turns;       /* a hash of those of the loops around the meeting */
    uint64_t arguments;   /* a hash of those that all at the meeting must agree on */
    uint64_t image_fence; /* the epoch of its last fence for images */
    SubGroup *sub_group;
    ItemView view;

    HandOffs *hand_offs; /* NULL unless the kernel heeds atomics */
    uint64_t polls[POLLS_REMEMBERED];
    unsigned wait_loop;  /* in which it last waited; see lock_step.h */
    uint64_t wait_turns; /* a hash of those of the loops around that */
    unsigned pauses;     /* that the schedule has made it take */
    bool has_polled;     /* since it last ran out of turns */
} Item;

/* An asynchronous copy that has not been waited for. */
typedef struct {
    Stamp stamp;
    uint64_t event;
} PendingCopy;

/* A place for a group in flight. */
typedef struct {
    bool is_running;
    uint64_t number, clock;
    unsigned turns; /* that it has had */

    /* By space: a stamp that is less than `span` above `floor` lies before a barrier. For local
     * memory that takes in the groups that had this place earlier. Nothing orders constant memory.
     */
    struct {
        Stamp floor, span;
    } fenced[SPACE_CONSTANT + 1];
    uint64_t last_barrier; /* its epoch, whatever its flags */
    bool has_narrow_order; /* it has had a copy, or a barrier of a sub-group */

    Object *objects;
    Item *items;
    unsigned item_count;
    SubGroup *sub_groups;
    unsigned sub_group_count;

    LIST(PendingCopy) copies;
    uint64_t copy_count;
    const Item *last_observer; /* of another group's atomic */
} Group;

typedef struct {
    Item *item;
    Group *group;
    Object *objects; /* that group's */
    size_t object_count;
    size_t quick_count; /* the same, or 0 if every access must go through bounds_check() */

    const Launch *launch;
    Kernel *kernel;
    uint8_t *arguments;
    Readable *readable;
    uint64_t group_counts[3], group_total;
    unsigned group_size; /* of a whole group */
} Machine;

extern Machine machine;

/* The narrowest scope that has both. */
static inline Scope scope_between(Stamp a, Stamp b)
{
    unsigned width = machine.launch->sub_group_size;

    if (stamp_group(a) != stamp_group(b))
        return SCOPE_DEVICE;
    if (stamp_item(a) == stamp_item(b))
        return SCOPE_ITEM;
    return stamp_item(a) / width == stamp_item(b) / width ? SCOPE_SUB_GROUP : SCOPE_GROUP;
}

static inline bool stamp_is_copy(Stamp stamp)
{
    return stamp_item(stamp) >= machine.group_size;
}

/* Whether the kernel is of OpenCL C 1.x, which has no memory model. */
static inline bool is_legacy(void)
{
    return machine.kernel->language < 200;
}
