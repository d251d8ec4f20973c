/* What a work-item knows to have happened, through atomics.
 *
 * A vector clock would need an entry for each work-item. So knowledge is a graph that only grows:
 * a node is a fact, or the union of two others. Releases and acquires cost one node, and the graph
 * is searched only when two accesses would otherwise race. */
#pragma once

#include "machine/state.h"

/* A node. 0 is no knowledge. */
typedef uint32_t Knowledge;

Knowledge knowledge_join(Knowledge a, Knowledge b);

/* Adds the fact that all accesses before `stamp`'s epoch have happened: those of its item, or of
 * the sub-group or the group that this item is in. */
Knowledge knowledge_add(Knowledge known, Stamp stamp, Scope of);

bool knowledge_covers(Knowledge known, Stamp access);

void knowledge_end_launch(void);
