/* Runs a case at each width of sub-group and under each schedule that it can observe. */
#pragma once

#include "worker/protocol.h"

typedef struct {
    Report (*run)(void *context, Variation variation);
    bool (*may_go_on)(void *context, const Report *report); /* to another schedule */
    void *context;
} Varier;

/* Returns all the runs as one, whose findings each say at which widths and under which schedule
 * they showed. Unless `only_width` is 0, no other width is tried. */
Report variations_run(const Varier *varier, unsigned only_width);
