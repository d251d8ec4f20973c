/* Warns of what a group may not mean: a parameter that nothing reads, or having no case at all. */
#pragma once

#include "plan/plan.h"

typedef struct {
    GHashTable *is_read; /* by the parameters' names */
    size_t cases;
} Oversights;

/* Takes in a plan of the group, excluded or not. */
void oversights_add(Oversights *oversights, const Plan *plan);

/* Call it once every case of the group has been added. */
void oversights_warn(const Oversights *oversights, const Group *group);

void oversights_clear(Oversights *oversights);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Oversights, oversights_clear)
