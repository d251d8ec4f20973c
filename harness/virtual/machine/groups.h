/* Sets up work-groups and their work-items. */
#pragma once

#include "machine/state.h"

/* Of a work-item in the group that starts as number `group`. */
Position position_of(uint64_t group, unsigned item);

void group_begin(Group *group, uint64_t number);
void group_free(Group *group);
