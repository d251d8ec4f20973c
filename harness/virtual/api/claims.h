/* What a command may touch, as far as that is known before it runs. */
#pragma once

#include "api/memory.h"
#include "machine/footprint.h"

typedef struct {
    ByteRange bytes;
    bool writes;
    bool is_indirect; /* it stands for whatever pointers in memory lead to */
    cl_mem memory;    /* that the command holds; may be NULL */
} Claim;

typedef LIST(Claim) Claims;

static inline Claim claim_of_region(const Region *region, bool writes)
{
    const uintptr_t start = (uintptr_t)region->start;
    return (Claim){
        .bytes = {start, start + region_span(region)}, .writes = writes, .memory = region->memory};
}

/* Nothing holds an allocation that a command only has a pointer to. */
static inline Claim claim_of_shared(cl_mem shared, bool writes)
{
    const Region whole = linear_region(NULL, shared->bytes, shared->size);
    return claim_of_region(&whole, writes);
}

static inline bool claims_conflict(const Claim *a, const Claim *b)
{
    return (a->writes || b->writes) && a->bytes.start < b->bytes.end &&
           b->bytes.start < a->bytes.end;
}
