/* How often each line, branch and loop of a program has run. */
#pragma once

#include "compiler/ir.h"

typedef struct {
    VirtualCoverage about;
    unsigned counters[2];
} Record;

typedef struct Coverage {
    LIST(Record) records; /* sorted by place */
    LIST(char *) files;
    uint64_t *counters;
    unsigned counter_count; /* counter 0 is never added to */
    bool is_touched, is_released, was_taken;
} Coverage;

/* In counters.c. */
Coverage *coverage_instrument(LLVMModuleRef module);

/* One of its kernels is about to run. */
void coverage_touch(Coverage *coverage);

void coverage_release(Coverage *coverage);
