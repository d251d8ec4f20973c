#include "api/check/mirror.h"

#include "api/check/guard.h"
#include "api/check/shared_pages.h"
#include "api/check/watch.h"

#include <sys/mman.h>

enum {
    COMPARED_AT_ONCE = 4096
};

struct Mirror {
    uint8_t *bytes;
    size_t size;

    /* The rest is for the application's own memory. */
    uint8_t *seen; /* what that held when it was last in step */
    bool has_gone;
    uint64_t clean_in; /* the last call in which it was found unchanged */
    Origin origin;
    LogRecord *unfetched;
};

void mirror_adopt(cl_mem memory, void *host_pointer)
{
    Mirror *mirror = NEW(Mirror, 1);

    *mirror = (Mirror){.bytes = host_pointer,
                       .size = memory->size,
                       .seen = NEW(uint8_t, memory->size),
                       .origin = origin_of_call()};
    memcpy(mirror->seen, host_pointer, memory->size);
    memcpy(memory->bytes, host_pointer, memory->size);
    memory->mirror = mirror;
}

void mirror_free(Mirror *mirror)
{
    if (!mirror)
        return;
    if (!mirror->seen) {
        guards_lift(mirror->bytes, mirror->size);
        munmap(mirror->bytes, mirror->size);
    }
    free(mirror->seen);
    free(mirror);
}

/* Without the memory for one, the host gets the object's own bytes. */
static Mirror *new_mirror(size_t size)
{
    Mirror mirror = {.size = round_up(size, page_size())};

    mirror.bytes = mmap(NULL, mirror.size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return mirror.bytes == MAP_FAILED ? NULL : memcpy(NEW(Mirror, 1), &mirror, sizeof mirror);
}

static Region moved_to(const Region *region, uint8_t *base)
{
    Region moved = *region;

    moved.memory = NULL;
    moved.start = base + offset_in_storage(region->memory, region->start);
    return moved;
}

Region mirror_region(const Region *region)
{
    cl_mem owner = region->memory->owner;

    if (!owner->mirror && !owner->is_shared && !owner->map_count)
        owner->mirror = new_mirror(owner->size);
    return moved_to(region, owner->mirror ? owner->mirror->bytes : owner->bytes);
}

bool mirror_is_applications(cl_mem memory)
{
    return memory->owner->mirror && memory->owner->mirror->seen;
}

const Origin *mirror_origin(cl_mem memory)
{
    return &memory->owner->mirror->origin;
}

static bool has_strayed_at(cl_mem owner, size_t at)
{
    const Mirror *mirror = owner->mirror;
    return mirror->has_gone || mirror->bytes[at] != mirror->seen[at];
}

bool mirror_has_strayed(cl_mem memory)
{
    cl_mem owner = memory->owner;
    Mirror *mirror = owner->mirror;
    bool has_strayed = false;

    if (!mirror_is_applications(memory) || mirror->clean_in == host_memory_epoch())
        return false;
    mirror->has_gone = !reach_host_memory(mirror->bytes, mirror->size);
    if (mirror->has_gone)
        return true;

    for (size_t start = 0; start < mirror->size; start += COMPARED_AT_ONCE) {
        const size_t end = LESSER(start + COMPARED_AT_ONCE, mirror->size);
        if (memcmp(mirror->bytes + start, mirror->seen + start, end - start) == 0)
            continue;
        /* A read into the object's own memory brings the two into step. */
        for (size_t at = start; at < end; at++) {
            if (mirror->bytes[at] == owner->bytes[at])
                mirror->seen[at] = mirror->bytes[at];
            has_strayed |= has_strayed_at(owner, at);
        }
    }
    if (!has_strayed)
        mirror->clean_in = host_memory_epoch();
    return has_strayed;
}

bool mirror_is_stale_at(cl_mem memory, uintptr_t address)
{
    cl_mem owner = memory->owner;
    const Mirror *mirror = owner->mirror;
    const size_t at = address - (uintptr_t)mirror->bytes;

    /* The low bytes of floats are often equal, so it takes the widest scalar that can lie here. */
    size_t size = sizeof(cl_double);
    while (address % size || size > mirror->size - at)
        size /= 2;
    return memcmp(owner->bytes + at, mirror->seen + at, size) != 0 &&
           reach_host_memory(mirror->bytes + at, size) &&
           memcmp(mirror->bytes + at, mirror->seen + at, size) == 0;
}

/* The part of a range that lies in the owner, as offsets. */
static ByteRange offsets_of(cl_mem owner, ByteRange range)
{
    const uintptr_t base = (uintptr_t)owner->bytes;

    if (range.end <= base || range.start >= base + owner->size)
        return (ByteRange){0};
    return (ByteRange){GREATER(range.start, base) - base, LESSER(range.end - base, owner->size)};
}

ByteRange mirror_strayed_within(cl_mem memory, const Touched *touch)
{
    cl_mem owner = memory->owner;

    for (size_t i = 0; i < touch->ranges.count; i++) {
        ByteRange part = offsets_of(owner, touch->ranges.at[i]);
        while (part.start < part.end && !has_strayed_at(owner, part.start))
            part.start++;
        while (part.start < part.end && !has_strayed_at(owner, part.end - 1))
            part.end--;
        if (part.start < part.end)
            return (ByteRange){(uintptr_t)owner->bytes + part.start,
                               (uintptr_t)owner->bytes + part.end};
    }
    return (ByteRange){0};
}

void mirror_forgive(cl_mem memory, const Touched *touch)
{
    const Mirror *mirror = memory->owner->mirror;

    for (size_t i = 0; i < touch->ranges.count && !mirror->has_gone; i++) {
        const ByteRange part = offsets_of(memory->owner, touch->ranges.at[i]);
        memcpy(mirror->seen + part.start, mirror->bytes + part.start, part.end - part.start);
    }
}

static void see(const Region *region, const Region *contents)
{
    if (mirror_is_applications(region->memory)) {
        const Region seen = moved_to(region, region->memory->owner->mirror->seen);
        copy_region(&seen, contents);
    }
}

void mirror_fetch(const Region *region)
{
    const Region host = mirror_region(region);

    /* The application's memory may be constant, and is then the same. */
    if (!reach_host_memory(host.start, region_span(&host)))
        return;
    if (first_difference(&host, region))
        copy_region(&host, region);
    watches_follow(&host);
    see(region, region);
}

void mirror_store(const Region *region, const Region *from)
{
    copy_region(region, from);
    see(region, from);
}

void mirror_guard(cl_mem memory, HostFault fault, const Origin *command)
{
    const Mirror *mirror = memory->owner->mirror;

    if (memory->owner->is_shared)
        shared_pages_withhold(memory->owner->shared_pages, fault, command);
    else if (mirror && !mirror->seen)
        guard_raise(mirror->bytes, mirror->size, fault, command);
}

void mirror_see_use(cl_mem memory, bool has_results)
{
    Mirror *mirror = memory->owner->mirror;

    if (!mirror_is_applications(memory) || has_results == (mirror->unfetched != NULL))
        return;
    if (has_results) {
        mirror->unfetched = report_host(&(HostFinding){.fault = HOST_UNFETCHED});
    } else {
        log_count(mirror->unfetched, -1);
        mirror->unfetched = NULL;
    }
}
