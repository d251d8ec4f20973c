/* The first draft of a launch, from the kernel's code alone. Trials start from it, and it stands
 * where there can be none. */
#pragma once

#include "starter/draft.h"

enum {
    LARGEST_GROUP = 1024 /* of real devices */
};

Draft guess_launch(const Subject *subject);

/* A count with slack, for memory whose use has not been seen in full. */
Amount guess_count(const Draft *draft, const Slot *slot);

/* A bit for each dimension along which the kernel can tell the items of a group apart. */
unsigned guess_sides(const Clues *clues);

/* Whether the name is one that a count of elements would have. */
bool names_a_length(const char *name);
