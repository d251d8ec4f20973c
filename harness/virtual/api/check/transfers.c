#include "api/check/transfers.h"

#include "api/check/guard.h"
#include "api/check/mappings.h"
#include "api/check/mirror.h"
#include "api/check/progress.h"
#include "api/order.h"

static LIST(LogRecord *) unawaited;

static bool is_on_host(const Region *region)
{
    return region->start && !region->memory;
}

static LogRecord *report(HostFault fault, const Origin *origin)
{
    return report_host(&(HostFinding){.fault = fault, .parties = {{.origin = origin}}});
}

static Watches watch_transfer(const Command *command, const Origin *origin)
{
    const Region *to = &command->to, *from = &command->from;
    Watches watches = {0};

    if (is_on_host(from)) {
        add_to_backlog(region_span(from));
        watches.source = watch_new(from);
    }
    if (is_on_host(to)) {
        add_to_backlog(region_span(to));
        watches.destination = watch_new(to);
        watch_forbid_use(watches.destination, origin);
    }
    return watches;
}

static void guard_if_unmapped(cl_mem memory, const Origin *unmap)
{
    if (!memory->owner->map_count && !mappings_are_held(memory))
        mirror_guard(memory, HOST_USE_AFTER_UNMAP, unmap);
}

/* The application's own memory has no guard, so the unmap takes what that holds now. */
static Watches watch_unmap(const Mapping *mapping, const Origin *origin)
{
    const Region host = mirror_region(&mapping->region);
    cl_mem memory = mapping->region.memory;

    mapping_give_up(mapping);
    guard_if_unmapped(memory, origin);
    if (mirror_is_applications(memory) && mapping->flags & MAP_TO_WRITE)
        return (Watches){.source = watch_new(&host)};
    return (Watches){0};
}

Watches watch_host_side(const Command *command, const Origin *origin)
{
    cl_mem mapped = command->mapping.region.memory;

    if (command->request.blocks)
        return (Watches){0};
    if (command->work == WORK_UNMAP)
        return watch_unmap(&command->mapping, origin);
    if (command->work == WORK_MAP && mapped->owner->map_count == 1 && !mappings_are_held(mapped))
        mirror_guard(mapped, HOST_EARLY_USE, origin);
    return watch_transfer(command, origin);
}

static void run_unmap(const Mapping *mapping, const Origin *origin, const Watch *source)
{
    const Region contents = source ? watch_copy(source) : mirror_region(&mapping->region);

    guards_lift(contents.start, region_span(&contents));
    mapping_close(mapping, &contents);
    guard_if_unmapped(mapping->region.memory, origin);
    if (source)
        see_host_memory_change();
}

/* A destination that has changed may have been freed, and is left alone. */
static bool may_write_destination(const Origin *origin, const Watch *destination)
{
    const bool has_changed = watch_has_changed(destination);

    if (is_exiting())
        APPEND(unawaited, report(HOST_UNAWAITED_READ, origin));
    else if (has_changed)
        report(HOST_CHANGED_DESTINATION, origin);
    return !has_changed;
}

static void run_transfer(const Command *command, const Origin *origin, const Watches *watches)
{
    Command safe = *command;

    if (watches->source) {
        /* At the exit the sources on the stack have gone, and nothing will see the result. */
        if (!is_exiting() && watch_has_changed(watches->source))
            report(HOST_CHANGED_SOURCE, origin);
        safe.from = watch_copy(watches->source);
    } else if (is_on_host(&safe.from)) {
        guards_lift(safe.from.start, region_span(&safe.from));
    }
    if (!is_on_host(&safe.to)) {
        command_run(&safe, NULL);
        return;
    }
    if (watches->destination && !may_write_destination(origin, watches->destination))
        return;
    if (safe.from.memory && is_all_unwritten(&safe.from))
        report(HOST_UNWRITTEN_READ, origin);
    guards_lift(safe.to.start, region_span(&safe.to));
    command_run(&safe, NULL);
    watches_follow(&safe.to);
    mappings_see_transfer(&safe.to);
    see_host_memory_change();
}

cl_int run_with_host_side(Command *command, const Origin *origin, const Watches *watches,
                          Footprint *footprint)
{
    if (command->work == WORK_MAP)
        mapping_open(&command->mapping, origin);
    else if (command->work == WORK_UNMAP)
        run_unmap(&command->mapping, origin, watches->source);
    else if (command->work == WORK_COPY || command->work == WORK_FILL)
        run_transfer(command, origin, watches);
    else
        return command_run(command, footprint);
    return CL_COMPLETE;
}

void excuse_unawaited_reads(void)
{
    while (unawaited.count)
        log_count(unawaited.at[--unawaited.count], -1);
}
