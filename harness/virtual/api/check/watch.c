#include "api/check/watch.h"

#include "api/check/guard.h"
#include "api/check/snares.h"

#include <malloc.h>

enum {
    /* malloc() then fills with its complement, which is what new memory has anyway. */
    FREED_BYTE = 0xff
};

struct Watch {
    Region region;
    uint8_t *copy;           /* of its whole span */
    size_t place;            /* among all watches */
    const Origin *forbidder; /* NULL if the host may read the region */
};

static LIST(Watch *) watches;

Watch *watch_new(const Region *region)
{
    const size_t span = region_span(region);
    Watch *watch = NEW(Watch, 1);

    *watch = (Watch){.region = *region, .copy = NEW(uint8_t, span), .place = watches.count};
    APPEND(watches, watch);
    if (reach_host_memory(region->start, span)) {
        const Region copy = watch_copy(watch);
        copy_region(&copy, region);
    }
    return watch;
}

void watch_free(Watch *watch)
{
    if (!watch)
        return;
    /* A command that has failed has not lifted its guard. */
    if (watch->forbidder) {
        guards_lift(watch->region.start, region_span(&watch->region));
        snares_remove(watch);
    }
    watches.at[watch->place] = watches.at[--watches.count];
    watches.at[watch->place]->place = watch->place;
    free(watch->copy);
    free(watch);
}

static bool lies_in_row(const Region *region, uintptr_t address)
{
    size_t offset = address - (uintptr_t)region->start;

    if (region->slices > 1)
        offset %= region->slice_pitch;
    if (region->rows == 1)
        return offset < region->width;
    return offset / region->row_pitch < region->rows && offset % region->row_pitch < region->width;
}

static bool see_access(void *owner, const Access *access)
{
    const Watch *watch = owner;

    if (!lies_in_row(&watch->region, access->address))
        return true;
    const Origin use = origin_of_access(access->handler);
    report_host(&(HostFinding){.fault = HOST_EARLY_USE,
                               .parties = {{.origin = &use}, {.origin = watch->forbidder}}});
    return false;
}

static void set_snare(Watch *watch, uintptr_t start, uintptr_t end)
{
    snare_set(&(Snare){.bytes = {start, end}, .owner = watch, .see = see_access}, watch->forbidder);
}

/* The pages that the region has to itself get a guard, and the rest a snare. */
void watch_forbid_use(Watch *watch, const Origin *command)
{
    const Region *region = &watch->region;
    const size_t span = region_span(region), page = page_size();
    const uintptr_t start = (uintptr_t)region->start, end = start + span;
    const ByteRange own = {round_up(start, page), end / page * page};

    watch->forbidder = command;
    if (own.start >= own.end || span != region->width * row_count(region)) {
        set_snare(watch, start, end);
        return;
    }
    guard_raise(region->start, span, HOST_EARLY_USE, command);
    set_snare(watch, start, own.start);
    set_snare(watch, own.end, end);
}

Region watch_copy(const Watch *watch)
{
    Region copy = watch->region;

    copy.start = watch->copy;
    return copy;
}

bool watch_has_changed(const Watch *watch)
{
    const Region copy = watch_copy(watch);

    return !reach_host_memory(watch->region.start, region_span(&copy)) ||
           first_difference(&watch->region, &copy) != NULL;
}

void watches_follow(const Region *written)
{
    const uint8_t *written_end = written->start + region_span(written);

    for (size_t i = 0; i < watches.count; i++) {
        const Watch *watch = watches.at[i];
        const uint8_t *start = watch->region.start, *end = start + region_span(&watch->region);
        if (written_end <= start || end <= written->start)
            continue;

        for (size_t row = 0; row < row_count(written); row++) {
            const uint8_t *from = GREATER(row_at(written, row), start);
            const uint8_t *to = LESSER(row_at(written, row) + written->width, end);
            if (from < to)
                memcpy(watch->copy + (from - start), from, (size_t)(to - from));
        }
    }
}

void watches_see_frees(bool is_in_application)
{
    static bool is_on;
    const bool is_wanted = is_in_application && watches.count;

    if (is_wanted != is_on)
        mallopt(M_PERTURB, is_wanted ? FREED_BYTE : 0);
    is_on = is_wanted;
}
