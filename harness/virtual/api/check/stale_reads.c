#include "api/check/stale_reads.h"

#include "api/check/mirror.h"
#include "api/check/snares.h"

/* Commands go by the numbers of their traces. */
struct StaleReads {
    uint64_t last_pending, last_run; /* of those that may write the object */

    /* The host's first read while one of them was pending, and the last that then was. */
    uintptr_t address;
    Origin read;
    uint64_t read_before;
};

static void report(cl_mem owner, const Origin *read)
{
    report_host(&(HostFinding){.fault = HOST_USE_WITHOUT_MAP,
                               .parties = {{.origin = read}, {.origin = mirror_origin(owner)}}});
}

/* After a write the memory may well be another's, and unmapped-write judges the rest. */
static bool see_access(void *object, const Access *access)
{
    cl_mem owner = object;
    StaleReads *reads = owner->stale_reads;

    if (access->writes)
        return false;
    if (mirror_is_stale_at(owner, access->address)) {
        const Origin read = origin_of_access(access->handler);
        report(owner, &read);
        return false;
    }
    if (reads->last_pending <= reads->last_run)
        return true;
    reads->address = access->address;
    reads->read = origin_of_access(access->handler);
    reads->read_before = reads->last_pending;
    return false;
}

static void set_snare(cl_mem owner, const Trace *trace)
{
    const uintptr_t start = (uintptr_t)owner->host_pointer;

    snares_remove(owner);
    if (owner->map_count || owner->stale_reads->read_before)
        return;
    snare_set(&(Snare){.bytes = {start, start + owner->size},
                       .owner = owner,
                       .see = see_access,
                       .is_fleeting = true},
              &trace->origin);
}

static bool changes_object(const Command *command, const Claim *claim)
{
    return claim->writes && command->work != WORK_MAP && command->work != WORK_UNMAP;
}

void stale_reads_expect(const Command *command, const Claims *claims, const Trace *trace)
{
    for (const Claim *claim = claims->at; claim < claims->at + claims->count; claim++) {
        if (!claim->memory || !mirror_is_applications(claim->memory) ||
            !changes_object(command, claim))
            continue;
        cl_mem owner = claim->memory->owner;
        if (!owner->stale_reads)
            owner->stale_reads = NEW(StaleReads, 1);
        owner->stale_reads->last_pending = GREATER(owner->stale_reads->last_pending, trace->number);
        set_snare(owner, trace);
    }
}

static void see_change(cl_mem owner, const Trace *trace)
{
    StaleReads *reads = owner->stale_reads;

    if (trace->number <= reads->read_before && mirror_is_stale_at(owner, reads->address)) {
        report(owner, &reads->read);
        reads->read_before = 0;
    }
    if (trace->number >= reads->read_before)
        reads->read_before = 0;
    reads->last_run = GREATER(reads->last_run, trace->number);
    set_snare(owner, trace);
}

void stale_reads_see_run(const Command *command, const Claims *claims, const Trace *trace)
{
    for (const Claim *claim = claims->at; claim < claims->at + claims->count; claim++) {
        if (!claim->memory || !claim->memory->owner->stale_reads)
            continue;
        cl_mem owner = claim->memory->owner;
        const Region host = linear_region(NULL, owner->host_pointer, owner->size);
        if (changes_object(command, claim))
            see_change(owner, trace);
        else if (command->work == WORK_MAP ||
                 (command->work == WORK_COPY && regions_overlap(&command->to, &host)))
            snares_remove(owner);
    }
}

void stale_reads_forget(cl_mem memory)
{
    snares_remove(memory);
    free(memory->stale_reads);
}
