#include "api/check/inspection.h"

#include "api/check/early_runs.h"
#include "api/check/mappings.h"
#include "api/check/mirror.h"
#include "api/check/progress.h"
#include "api/check/ranges.h"
#include "api/check/shared_pages.h"
#include "api/check/stale_reads.h"
#include "api/check/transfers.h"

struct Inspection {
    Command *command;
    LogProcess *process;
    Claims claims;
    Watches watches;
    Trace *trace;
    LIST(Trace *) unordered; /* held; of the commands that ran while it was pending */
};

/* ---- What a command touches ---- */

static bool is_map_or_unmap(const Command *command)
{
    return command->work == WORK_MAP || command->work == WORK_UNMAP;
}

/* The regions of any command but a launch. Returns how many there are. */
static size_t regions_of(const Command *command, const Region *regions[2], bool writes[2])
{
    const Mapping *mapping = &command->mapping;
    size_t count = 0;

    if (command->work == WORK_COPY ||
        (command->work == WORK_MAP && mapping->flags != CL_MAP_WRITE_INVALIDATE_REGION) ||
        (command->work == WORK_UNMAP && !(mapping->flags & MAP_TO_WRITE))) {
        regions[count] = is_map_or_unmap(command) ? &mapping->region : &command->from;
        writes[count++] = false;
    }
    if (command->work == WORK_COPY || command->work == WORK_FILL || mapping->flags & MAP_TO_WRITE) {
        regions[count] = is_map_or_unmap(command) ? &mapping->region : &command->to;
        writes[count++] = true;
    }
    return count;
}

static Claims claims_of(const Command *command)
{
    const Region *regions[2];
    bool writes[2];
    const size_t count = regions_of(command, regions, writes);
    Claims claims = command->launch ? claims_of_launch(command->launch) : (Claims){0};

    for (size_t i = 0; i < count; i++)
        APPEND(claims, claim_of_region(regions[i], writes[i]));
    for (cl_uint i = 0; i < command->freeing.pointer_count; i++) {
        cl_mem shared = shared_memory_at(command->freeing.pointers[i]);
        if (shared)
            APPEND(claims, claim_of_shared(shared, true));
    }
    return claims;
}

/* A launch gathers its own. */
static void add_regions(const Inspection *inspection, Footprint *footprint)
{
    const Region *regions[2];
    bool writes[2];
    const size_t count = regions_of(inspection->command, regions, writes);

    for (size_t i = 0; i < count; i++)
        APPEND(*footprint, touch_of_region(regions[i], writes[i]));
    for (size_t i = 0; inspection->command->work == WORK_FREE && i < inspection->claims.count;
         i++) {
        Touched freed = {.writes = true};
        APPEND(freed.ranges, inspection->claims.at[i].bytes);
        APPEND(*footprint, freed);
    }
}

/* ---- Its life ---- */

Inspection *inspection_new(Command *command)
{
    Inspection *inspection = NEW(Inspection, 1);

    *inspection = (Inspection){.command = command,
                               .process = log_process(),
                               .claims = claims_of(command),
                               .trace = trace_of_call()};
    inspection->process->unfinished_launches += command->launch != NULL;
    early_runs_check(inspection->trace, command, &inspection->claims);
    return inspection;
}

void inspection_free(Inspection *inspection)
{
    if (inspection->command->launch && !inspection_is_inherited(inspection))
        inspection->process->unfinished_launches--;
    for (size_t i = 0; i < inspection->unordered.count; i++)
        trace_let_go(inspection->unordered.at[i]);
    trace_let_go(inspection->trace);
    watch_free(inspection->watches.source);
    watch_free(inspection->watches.destination);
    free(inspection->unordered.at);
    free(inspection->claims.at);
    free(inspection);
}

bool inspection_is_inherited(const Inspection *inspection)
{
    return inspection->process != log_process();
}

bool inspection_delays_destructor(const Inspection *inspection)
{
    for (size_t i = 0; i < inspection->claims.count; i++) {
        for (cl_mem memory = inspection->claims.at[i].memory; memory; memory = memory->parent) {
            if (awaits_destructor(memory))
                return true;
        }
    }
    return false;
}

void inspection_begin_wait(Inspection *inspection)
{
    inspection->watches = watch_host_side(inspection->command, &inspection->trace->origin);
    stale_reads_expect(inspection->command, &inspection->claims, inspection->trace);
}

void inspection_see_early_run(const Inspection *inspection)
{
    early_runs_add(inspection->trace, inspection->command->request.queue, &inspection->claims);
}

/* ---- Running it ---- */

/* Returns whether any rival has taken it. */
static bool leave_trace(const Inspection *inspection, const Nodes *rivals)
{
    for (size_t i = 0; i < rivals->count; i++) {
        Inspection *rival = rivals->at[i]->inspection;
        if (may_race(&inspection->claims, &rival->claims)) {
            APPEND(rival->unordered, inspection->trace);
            inspection->trace->holds++;
        }
    }
    return inspection->trace->holds > 1;
}

/* A transfer may take mapped shared memory as it takes any pointer of the host's. */
static bool may_use_mapped_region(const Inspection *inspection)
{
    const Command *command = inspection->command;
    const bool has_pointer = (command->to.memory && command->to.memory->is_shared) ||
                             (command->from.memory && command->from.memory->is_shared);

    return !is_map_or_unmap(command) && command->work != WORK_FREE && !has_pointer &&
           mappings_are_in_reach(&inspection->claims);
}

typedef LIST(cl_mem) Objects;

/* Those whose memory the host has changed by itself. At the exit, that memory may well have gone.
 */
static Objects find_strays(const Inspection *inspection)
{
    const Command *command = inspection->command;
    Objects strays = {0};

    for (size_t i = 0; i < inspection->claims.count && !is_exiting(); i++) {
        cl_mem memory = inspection->claims.at[i].memory;
        if (!memory || command->work == WORK_UNMAP ||
            (command->work == WORK_MAP && memory->owner->map_count > 1))
            continue;
        if (mirror_has_strayed(memory))
            APPEND(strays, memory);
    }
    return strays;
}

static void check_stray(const Inspection *inspection, cl_mem memory)
{
    const Trace *trace = inspection->trace;

    for (size_t i = 0; i < trace->footprint.count; i++) {
        const Touched *touch = &trace->footprint.at[i];
        if (touch->writes && !touch->is_atomic)
            continue;
        const ByteRange bytes = mirror_strayed_within(memory, touch);
        if (is_empty(bytes))
            continue;
        report_host(&(HostFinding){
            .fault = HOST_UNMAPPED_WRITE,
            .parties = {{&trace->origin, touch->name, false}, {.origin = mirror_origin(memory)}},
            .bytes = describe_bytes(bytes, &inspection->claims)});
        return;
    }
}

static void check_strays(const Inspection *inspection, const Objects *strays)
{
    for (size_t i = 0; i < strays->count; i++)
        check_stray(inspection, strays->at[i]);
}

static void forgive_strays(const Footprint *footprint, const Objects *strays)
{
    for (size_t i = 0; i < strays->count; i++) {
        for (size_t k = 0; k < footprint->count; k++) {
            if (footprint->at[k].writes)
                mirror_forgive(strays->at[i], &footprint->at[k]);
        }
    }
}

/* One mistake often breaks several rules, so the first that is broken speaks for it. */
static void check_footprint(const Inspection *inspection, bool may_be_mapped, const Objects *strays)
{
    const Trace *trace = inspection->trace;
    bool is_at_fault = false;

    for (size_t i = 0; i < inspection->unordered.count; i++)
        is_at_fault |= check_for_race(inspection->unordered.at[i], trace, &inspection->claims);
    for (size_t i = 0; may_be_mapped && !is_at_fault && i < trace->footprint.count; i++)
        is_at_fault = mappings_check(&trace->footprint.at[i], &trace->origin, &inspection->claims);
    if (!is_at_fault)
        check_strays(inspection, strays);
}

cl_int inspection_run(Inspection *inspection, const Nodes *rivals)
{
    Command *command = inspection->command;
    Trace *trace = inspection->trace;
    const bool may_be_mapped = may_use_mapped_region(inspection);
    const Objects strays = find_strays(inspection);
    const bool is_traced = leave_trace(inspection, rivals) || inspection->unordered.count ||
                           may_be_mapped || strays.count;

    /* Only a launch must run to have a footprint, and the others change what is looked at. */
    if (is_traced && !command->launch) {
        add_regions(inspection, &trace->footprint);
        check_footprint(inspection, may_be_mapped, &strays);
    }
    shared_pages_open_all();
    cl_int status = run_with_host_side(command, &trace->origin, &inspection->watches,
                                       is_traced ? &trace->footprint : NULL);
    if (is_traced && command->launch)
        check_footprint(inspection, may_be_mapped, &strays);

    forgive_strays(&trace->footprint, &strays);
    free(strays.at);
    stale_reads_see_run(command, &inspection->claims, trace);
    for (size_t i = 0; i < inspection->claims.count; i++) {
        const Claim *claim = &inspection->claims.at[i];
        if (claim->memory)
            mirror_see_use(claim->memory, command->launch && claim->writes);
    }
    return status;
}

/* ---- Freeing shared memory ---- */

static bool has_memory(const Inspection *inspection, cl_mem shared)
{
    const Claim whole = claim_of_shared(shared, true);

    /* An unmap that nobody waits for does no harm. */
    for (size_t i = 0; i < inspection->claims.count && inspection->command->work != WORK_UNMAP;
         i++) {
        const Claim *claim = &inspection->claims.at[i];
        if (!claim->is_indirect && claims_conflict(claim, &whole))
            return true;
    }
    return false;
}

void check_free_of(cl_mem shared)
{
    const Nodes *pending = pending_commands();
    bool is_in_use = false;

    for (size_t i = 0; i < pending->count; i++) {
        const Inspection *user = pending->at[i]->inspection;
        if (!has_memory(user, shared))
            continue;
        const Origin origin = origin_of_call();
        report_host(
            &(HostFinding){.fault = HOST_FREED_IN_USE,
                           .parties = {{.origin = &origin}, {.origin = &user->trace->origin}}});
        is_in_use = true;
    }
    if (is_in_use)
        run_all_commands();
}
