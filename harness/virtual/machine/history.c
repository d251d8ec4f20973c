#include "machine/history.h"

#include "machine/findings.h"
#include "machine/ordering.h"

#include <sys/mman.h>

enum {
    LARGEST_SHIFT = 4,
    MOST_MEMBERS = 1 << 28,

    /* From this size on, an array is mapped, so that it costs only where it is touched. */
    MAPPED_BYTES = 1 << 20,
};

/* A crowd is a list, with the newest member first. Member 0 is its end. */
typedef struct {
    Stamp stamp;
    uint64_t next;
} Member;

static struct {
    LIST(Member) members;
    uint64_t unused;
} crowds;

static size_t array_bytes(size_t size, unsigned shift)
{
    return ((size >> shift) + 1) * sizeof(Stamp);
}

static uint64_t *array_new(size_t bytes)
{
    if (bytes < MAPPED_BYTES)
        return allocate(bytes, 1);

    void *array = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (array == MAP_FAILED)
        report_unsupported(0, "buffers this large, for want of memory on the host");
    madvise(array, bytes, MADV_HUGEPAGE);
    return array;
}

static void array_free(uint64_t *array, size_t bytes)
{
    if (bytes < MAPPED_BYTES)
        free(array);
    else if (array)
        munmap(array, bytes);
}

Shadow *shadow_new(size_t size, VirtualSpace space)
{
    Shadow *shadow = NEW(Shadow, 1);

    shadow->size = size;
    shadow->shift = LARGEST_SHIFT;
    shadow->keeps_crowds = (int)space < HANDED_SPACES && machine.kernel->may_hand_over[space];
    return shadow;
}

void shadow_free(Shadow *shadow)
{
    for (HistoryKind kind = 0; kind < HISTORY_COUNT; kind++) {
        array_free(shadow->histories[kind].first, array_bytes(shadow->size, shadow->shift));
        array_free(shadow->histories[kind].rest, array_bytes(shadow->size, shadow->shift));
    }
    free(shadow);
}

static uint64_t member_new(Stamp stamp, uint64_t next)
{
    uint64_t member = crowds.unused;

    if (member) {
        crowds.unused = crowds.members.at[member].next;
        crowds.members.at[member] = (Member){stamp, next};
        return member;
    }
    if (crowds.members.count == MOST_MEMBERS)
        report_unsupported(0, "so many accesses in a kernel that hands data over through atomics");
    if (!crowds.members.count)
        APPEND(crowds.members, (Member){0});
    APPEND(crowds.members, (Member){stamp, next});
    return crowds.members.count - 1;
}

/* Returns the next. */
static uint64_t member_free(uint64_t member)
{
    uint64_t next = crowds.members.at[member].next;

    crowds.members.at[member].next = crowds.unused;
    crowds.unused = member;
    return next;
}

static uint64_t crowd_copy(uint64_t crowd)
{
    uint64_t head = 0;
    uint64_t tail = 0;

    for (; crowd; crowd = crowds.members.at[crowd].next) {
        uint64_t copy = member_new(crowds.members.at[crowd].stamp, 0);
        if (tail)
            crowds.members.at[tail].next = copy;
        else
            head = copy;
        tail = copy;
    }
    return head;
}

void crowds_end_launch(void)
{
    free(crowds.members.at);
    memset(&crowds, 0, sizeof crowds);
}

static uint64_t *split_cells(const Shadow *shadow, const uint64_t *cells, unsigned shift,
                             bool are_crowds)
{
    if (!cells)
        return NULL;

    uint64_t *split = array_new(array_bytes(shadow->size, shift));
    size_t parts = 1U << (shadow->shift - shift);
    for (size_t cell = 0; cell < shadow->size >> shadow->shift; cell++) {
        for (size_t part = 0; cells[cell] && part < parts; part++)
            split[cell * parts + part] = are_crowds && part ? crowd_copy(cells[cell]) : cells[cell];
    }
    return split;
}

void shadow_refine(Shadow *shadow, size_t start, size_t size)
{
    unsigned shift = __builtin_ctzll(start | size);
    History split[HISTORY_COUNT];

    if (shift >= shadow->shift)
        return;
    for (HistoryKind kind = 0; kind < HISTORY_COUNT; kind++) {
        const History *history = &shadow->histories[kind];
        split[kind].first = split_cells(shadow, history->first, shift, false);
        split[kind].rest = split_cells(shadow, history->rest, shift, shadow->keeps_crowds);
    }
    for (HistoryKind kind = 0; kind < HISTORY_COUNT; kind++) {
        array_free(shadow->histories[kind].first, array_bytes(shadow->size, shadow->shift));
        array_free(shadow->histories[kind].rest, array_bytes(shadow->size, shadow->shift));
        shadow->histories[kind] = split[kind];
    }
    shadow->shift = shift;
}

void history_add(Shadow *shadow, HistoryKind kind, size_t cell, Stamp stamp, VirtualSpace space)
{
    History *history = &shadow->histories[kind];

    if (!history->first)
        history->first = array_new(array_bytes(shadow->size, shadow->shift));
    Stamp first = history->first[cell];
    if (is_ordered_by_barrier(first, space)) {
        history->first[cell] = stamp;
        return;
    }

    if (!history->rest)
        history->rest = array_new(array_bytes(shadow->size, shadow->shift));
    uint64_t *rest = &history->rest[cell];
    if (shadow->keeps_crowds) {
        while (*rest && is_ordered_by_barrier(crowds.members.at[*rest].stamp, space))
            *rest = member_free(*rest);
        *rest = member_new(stamp, *rest);
    } else if (is_ordered_by_barrier(*rest, space) || is_further(first, *rest, stamp)) {
        *rest = stamp;
    } else if (stamp_is_copy(stamp)) {
        /* No barrier orders a copy, so no other access can stand for it. */
        if (is_further(stamp, first, *rest))
            history->first[cell] = *rest;
        *rest = stamp;
    }
}

void history_drop_rest(Shadow *shadow, HistoryKind kind, size_t cell)
{
    uint64_t *rest = shadow->histories[kind].rest;

    while (rest && rest[cell])
        rest[cell] = shadow->keeps_crowds ? member_free(rest[cell]) : 0;
}

HistoryWalk history_walk(const Shadow *shadow, HistoryKind kind, size_t cell)
{
    const History *history = &shadow->histories[kind];

    return (HistoryWalk){.stamp = history->first ? history->first[cell] : 0,
                         .next = history->rest ? history->rest[cell] : 0,
                         .is_crowd = shadow->keeps_crowds};
}

void history_step(HistoryWalk *walk)
{
    Member member = {.stamp = walk->next};

    if (walk->is_crowd && walk->next)
        member = crowds.members.at[walk->next];
    walk->stamp = member.stamp;
    walk->next = member.next;
}
