#include "api/check/mappings.h"

#include "api/check/guard.h"
#include "api/check/mirror.h"
#include "api/check/ranges.h"
#include "api/check/shared_pages.h"

typedef struct {
    Mapping mapping;
    Touched bytes;
    Origin map;
    uint8_t *before; /* of shared virtual memory that is mapped for reading, which has no mirror */
    bool is_given_up;
    bool is_disturbed; /* something else may have made the mirror and the object differ */
} OpenMapping;

static LIST(OpenMapping) all;

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define EACH_MAPPING(open) for (OpenMapping *open = all.at; open < all.at + all.count; open++)

static OpenMapping *find(const Mapping *mapping)
{
    EACH_MAPPING (open) {
        if (open->mapping.number == mapping->number)
            return open;
    }
    return NULL;
}

static void drop(OpenMapping *open)
{
    free(open->bytes.ranges.at);
    free(open->before);
    *open = all.at[--all.count];
}

void mapping_open(const Mapping *mapping, const Origin *map)
{
    const Region *region = &mapping->region;
    OpenMapping added = {.mapping = *mapping,
                         .bytes = touch_of_region(region, mapping->flags & MAP_TO_WRITE),
                         .map = *map};

    /* Mappings that overlap share the mirror, and this one must not undo what another has had. */
    EACH_MAPPING (open) {
        if (!(open->bytes.writes || added.bytes.writes) ||
            is_empty(first_common_bytes(&open->bytes, &added.bytes)))
            continue;
        const Region host = mirror_region(&open->mapping.region);
        if (open->bytes.writes && reach_host_memory(host.start, region_span(&host)))
            mirror_store(&open->mapping.region, &host);
        open->is_disturbed = added.is_disturbed = true;
    }
    if (region->memory->owner->is_shared) {
        const size_t size = region_span(region);
        shared_pages_hand_over(region->memory->owner->shared_pages, region->start, size);
        added.before = added.bytes.writes ? NULL : malloc(size);
        if (added.before)
            memcpy(added.before, region->start, size);
    }
    if (mapping->flags != CL_MAP_WRITE_INVALIDATE_REGION || !mirror_is_applications(region->memory))
        mirror_fetch(region);
    APPEND(all, added);
}

/* The first byte of the object that the host has changed through a mapping for reading, or NULL. */
static const uint8_t *first_change(const OpenMapping *open)
{
    const Region *region = &open->mapping.region;

    if (region->memory->owner->is_shared) {
        const Region before = linear_region(NULL, open->before, region_span(region));
        return open->before && !open->is_given_up ? first_difference(region, &before) : NULL;
    }
    const Region host = mirror_region(region);
    return reach_host_memory(host.start, region_span(&host)) ? first_difference(region, &host)
                                                             : NULL;
}

void mapping_give_up(const Mapping *mapping)
{
    OpenMapping *open = find(mapping);
    if (!open)
        return;

    const uint8_t *changed = open->bytes.writes || open->is_disturbed ? NULL : first_change(open);
    open->is_given_up = true;
    if (!changed)
        return;
    Claim whole = claim_of_region(&mapping->region, true);
    const ByteRange first = {(uintptr_t)changed, (uintptr_t)changed + 1};
    report_host(&(HostFinding){.fault = HOST_WRITE_TO_READ_MAP,
                               .parties = {{.origin = &open->map}},
                               .bytes = describe_bytes(first, &(Claims){&whole, 1, 1})});
}

void mapping_close(const Mapping *mapping, const Region *contents)
{
    OpenMapping *open = find(mapping);

    if (mapping->flags & MAP_TO_WRITE)
        mirror_store(&mapping->region, contents);
    if (open)
        drop(open);
}

bool mappings_are_held(cl_mem memory)
{
    EACH_MAPPING (open) {
        if (open->mapping.region.memory->owner == memory->owner && !open->is_given_up)
            return true;
    }
    return false;
}

void mappings_forget(cl_mem memory)
{
    for (size_t i = all.count; i-- > 0;) {
        if (all.at[i].mapping.region.memory == memory)
            drop(&all.at[i]);
    }
}

void mappings_see_transfer(const Region *written)
{
    EACH_MAPPING (open) {
        const Region host = mirror_region(&open->mapping.region);
        open->is_disturbed |= regions_overlap(&host, written);
    }
}

bool mappings_are_in_reach(const Claims *claims)
{
    EACH_MAPPING (open) {
        const Claim mapped = claim_of_region(&open->mapping.region, open->bytes.writes);
        for (size_t i = 0; i < claims->count; i++) {
            if (claims_conflict(&claims->at[i], &mapped))
                return true;
        }
    }
    return false;
}

bool mappings_check(const Touched *touch, const Origin *command, const Claims *claims)
{
    EACH_MAPPING (open) {
        const ByteRange common = first_common_bytes(touch, &open->bytes);
        if (is_empty(common) || !(touch->writes || open->bytes.writes))
            continue;
        open->is_disturbed = true;
        report_host(&(HostFinding){
            .fault = HOST_MAPPED,
            .parties = {{command, touch->name, touch->writes}, {.origin = &open->map}},
            .bytes = describe_bytes(common, claims)});
        return true;
    }
    return false;
}
