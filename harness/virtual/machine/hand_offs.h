/* The memory model: how atomics and fences hand data from one work-item to another. */
#pragma once

#include "machine/knowledge.h"

/* How far a release or an acquire reaches, and where it stands. */
typedef struct {
    Scope scope; /* SCOPE_ITEM if there is none */
    unsigned site;
} Reach;

/* The last time that a work-item saw another's atomic write. It explains a race, and no more. */
typedef struct {
    Stamp write;
    unsigned read_site;
    Reach release[HANDED_SPACES], acquire[HANDED_SPACES];
} Observation;

/* One work-item's part. Each array is by space first. */
struct HandOffs {
    Knowledge known[HANDED_SPACES];

    /* By scope: what its release fences have made ready for a later atomic to send, and what its
     * atomics have received for a later acquire fence to take. */
    Knowledge released[HANDED_SPACES][SCOPE_COUNT];
    Knowledge received[HANDED_SPACES][SCOPE_COUNT];

    Reach last_fence[HANDED_SPACES];
    Observation observed;
};

/* An atomic of the running work-item, on the word at this host address. `last_write` is the atomic
 * write whose value it reads, or 0. */
void hand_off_at_atomic(unsigned site, const Atomic *atomic, const void *word, VirtualSpace of_word,
                        bool has_stored, Stamp last_write);

/* After order_by_barrier(), with the same work-items. */
void hand_off_at_barrier(unsigned site, Item *items, unsigned count, Scope among, unsigned flags,
                         Scope scope);

bool is_handed_over(Stamp earlier, VirtualSpace space);

/* If the running work-item seems to rely on a hand-off from the earlier access, says what is wrong
 * with it and where, and returns true. */
bool explain_hand_off(Stamp earlier, VirtualSpace space, VirtualFinding *race);

void hand_offs_end_launch(void);
