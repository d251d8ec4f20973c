#include "machine/unwritten.h"

#include "machine/findings.h"

#include <stdio.h>

enum {
    MOST_HOPS = 8 /* through memory */
};

/* The last time that unwritten bits entered at a site. */
typedef struct {
    uint64_t time;
    Stamp stamp;
    const Object *object; /* that was read, or NULL */
    size_t offset;
    const char *operation; /* whose result is unspecified, or NULL */
} Sighting;

static struct {
    Sighting *at; /* by site */
    uint64_t time;
} sightings;

static void add_sighting(unsigned site, Sighting sighting)
{
    if (!sightings.at)
        sightings.at = NEW(Sighting, machine.kernel->sites.count);
    sighting.time = ++sightings.time;
    sighting.stamp = stamp_here(site);
    sightings.at[site] = sighting;
}

void unwritten_was_read(unsigned site, const Object *object, size_t offset)
{
    add_sighting(site, (Sighting){.object = object, .offset = offset});
}

void machine_unspecified(unsigned site, const char *what)
{
    add_sighting(site, (Sighting){.operation = what});
}

void machine_saw_unwritten(unsigned site, Pointer from)
{
    Target target = target_of(from);
    const uint8_t *unwritten =
        machine.item->view.frame + machine.kernel->frame_bytes + target.object->variable->offset;

    /* It may be a later lane or member that is unwritten. */
    while (!unwritten[target.offset])
        target.offset++;
    unwritten_was_read(site, target.object, target.offset);
}

/* Of the sites that lead to a use, the one that saw unwritten bits last, or else the nearest
 * declaration. Returns 0 if there is neither. */
static unsigned likeliest_source(unsigned site, VirtualAction use, bool is_of_this_item)
{
    SiteList sources = machine.kernel->trace(machine.kernel, site, use);
    unsigned declaration = 0;
    unsigned latest = 0;
    unsigned latest_own = 0;

    for (size_t i = 0; i < sources.count; i++) {
        unsigned source = sources.at[i];
        if (!declaration && machine.kernel->sites.at[source].is_declaration)
            declaration = source;
        if (!sightings.at || !sightings.at[source].time)
            continue;
        if (sightings.at[source].time > sightings.at[latest].time)
            latest = source;
        if (stamp_same_item(sightings.at[source].stamp, machine.item->stamp) &&
            sightings.at[source].time > sightings.at[latest_own].time)
            latest_own = source;
    }
    free(sources.at);
    if (is_of_this_item && latest_own)
        return latest_own;
    return declaration && (is_of_this_item || !latest) ? declaration : latest;
}

/* If what was read had been stored there unwritten, the site of that store. */
static unsigned tainting_store(unsigned source)
{
    const Sighting *sighting = sightings.at ? &sightings.at[source] : NULL;
    if (!sighting || !sighting->object)
        return 0;

    Taint taint = sighting->object->taint;
    int64_t offset = (int64_t)sighting->offset;
    return offset >= taint.start && offset < taint.end ? taint.site : 0;
}

static unsigned find_origin(unsigned site, VirtualAction use)
{
    unsigned origin = likeliest_source(site, use, true);

    for (int hop = 0; hop < MOST_HOPS && tainting_store(origin); hop++) {
        unsigned earlier = likeliest_source(tainting_store(origin), ACTION_WRITE, false);
        if (!earlier)
            break;
        origin = earlier;
    }
    return origin;
}

static void describe_origin(VirtualFinding *finding, unsigned origin)
{
    const Site *site = &machine.kernel->sites.at[origin];

    if (site->is_folded_fault) {
        finding->fault = FAULT_UNSPECIFIED_VALUE;
        finding_set_place(&finding->places[1], stamp_here(origin), ACTION_COMPUTE);
        snprintf(finding->what, sizeof finding->what, "a division or conversion of constants");
    } else if (site->is_declaration || site->is_result) {
        finding_set_site(&finding->places[1], origin, ACTION_DECLARE);
        finding->space = SPACE_PRIVATE;
        if (site->is_result)
            finding->fault = FAULT_MISSING_RETURN;
        snprintf(finding->object, sizeof finding->object, "%s", site->name);
    } else if (sightings.at[origin].operation) {
        finding->fault = FAULT_UNSPECIFIED_VALUE;
        finding_set_place(&finding->places[1], sightings.at[origin].stamp, ACTION_COMPUTE);
        snprintf(finding->what, sizeof finding->what, "%s", sightings.at[origin].operation);
    } else {
        const Sighting *read = &sightings.at[origin];
        finding_set_place(&finding->places[1], read->stamp, ACTION_READ);
        finding_set_object(finding, read->object, (int64_t)read->offset);
    }
}

void machine_use_unwritten(unsigned site, VirtualAction action)
{
    VirtualFinding *finding = finding_begin(FAULT_UNWRITTEN, stamp_here(site), action, 0);
    if (!finding)
        return;

    unsigned origin = find_origin(site, action);
    finding->offset = -1;
    if (origin)
        describe_origin(finding, origin);
    finding_end();
}

void unwritten_was_stored(unsigned site, Object *object, size_t offset, size_t size)
{
    Taint *taint = &object->taint;

    if (object->space == SPACE_GLOBAL || object->space == SPACE_IMAGE) {
        machine_use_unwritten(site, ACTION_WRITE);
        return;
    }
    if (taint->site != site)
        *taint = (Taint){.site = site, .start = INT64_MAX};
    taint->start = LESSER(taint->start, (int64_t)offset);
    taint->end = GREATER(taint->end, (int64_t)(offset + size));
}

void machine_stored_unwritten(unsigned site, Pointer to, size_t size)
{
    Target target = target_of(to);

    /* A store that strays has been reported, and was not made. */
    if (target.object && target.object->space == SPACE_PRIVATE)
        unwritten_was_stored(site, target.object, target.offset, size);
}

void unwritten_end_launch(void)
{
    free(sightings.at);
    sightings.at = NULL;
}
