#include "api/check/snares.h"

#include "api/call.h"
#include "api/check/guard.h"
#include "api/check/overreads.h"
#include "api/check/progress.h"
#include "api/check/sleepers.h"

/* A step takes some microseconds. Each new place in the application brings steps of its own, so
 * that a busy loop does not leave the rest unwatched. */
enum {
    FIRST_STEPS = 100000,
    STEPS_PER_PLACE = 2000,
    STEPS_PER_SNARE = 1,
    LEAST_STEPS = 500, /* for a stretch to start */
};

/* For so long signals and callbacks may have to wait. */
enum {
    MOST_NANOSECONDS = 500000000,
    NANOSECONDS_BEFORE_CALLBACK = 2000000,
};

static Snare snares[MOST_STRETCH_SPANS];
static size_t snare_count;
static int64_t allowance = FIRST_STEPS;

void snare_set(const Snare *snare, const Origin *origin)
{
    static Map places;
    const uint64_t place = hash_of_bytes(0, origin->stack, sizeof origin->stack) | 1;

    if (snare->bytes.start >= snare->bytes.end || snare_count == COUNT_OF(snares))
        return;
    overreads_prepare();
    allowance += map_get(&places, place) ? STEPS_PER_SNARE : STEPS_PER_PLACE;
    map_set(&places, place, true);
    snares[snare_count++] = *snare;
}

static void remove_at(size_t index)
{
    snares[index] = snares[--snare_count];
}

void snares_remove(const void *owner)
{
    for (size_t i = snare_count; i-- > 0;) {
        if (snares[i].owner == owner)
            remove_at(i);
    }
}

bool snares_are_set(void)
{
    return snare_count;
}

static void remove_fleeting(void)
{
    for (size_t i = snare_count; i-- > 0;) {
        if (snares[i].is_fleeting)
            remove_at(i);
    }
}

static bool has_span(const Stretch *stretch, ByteRange pages)
{
    for (size_t i = 0; i < stretch->span_count; i++) {
        if (stretch->spans[i].start == pages.start && stretch->spans[i].end == pages.end)
            return true;
    }
    return false;
}

static bool plan(Stretch *stretch)
{
    const size_t page = page_size();
    int64_t steps = 1;

    *stretch = (Stretch){.steps = allowance / 2, .nanoseconds = MOST_NANOSECONDS};
    if (!snare_count || allowance < LEAST_STEPS) {
        remove_fleeting();
        return false;
    }
    if (callbacks_are_awaited())
        stretch->nanoseconds = NANOSECONDS_BEFORE_CALLBACK;
    for (size_t i = 0; i < snare_count; i++) {
        const ByteRange bytes = snares[i].bytes;
        const ByteRange pages = {bytes.start / page * page, round_up(bytes.end, page)};
        if (!has_span(stretch, pages) && stepping_may_close(pages))
            stretch->spans[stretch->span_count++] = pages;
    }

    const bool is_safe =
        stretch->span_count && others_are_asleep(stretch, napping_thread(), &steps);
    allowance -= steps + (int64_t)stretch->span_count;
    if (!is_safe)
        remove_fleeting();
    return is_safe;
}

static bool holds(const Snare *snare, uintptr_t address)
{
    return address >= snare->bytes.start && address < snare->bytes.end;
}

static bool is_watched(uintptr_t address)
{
    for (size_t i = 0; i < snare_count; i++) {
        if (holds(&snares[i], address))
            return true;
    }
    return false;
}

static bool see(const Access *access)
{
    if (!access->writes && may_overread(access->instruction))
        return true;
    for (size_t i = snare_count; i-- > 0;) {
        if (holds(&snares[i], access->address) && !snares[i].see(snares[i].owner, access))
            remove_at(i);
    }
    return snare_count;
}

static void end(int64_t steps, bool is_in_sight)
{
    allowance -= steps;
    if (!is_in_sight)
        remove_fleeting();
}

bool snares_arm(void)
{
    static const Stepper stepper = {.plan = plan, .is_watched = is_watched, .see = see, .end = end};

    return snare_count && !is_exiting() && stepping_start(&stepper);
}
