#include "api/check/ranges.h"

Touched touch_of_region(const Region *region, bool writes)
{
    Touched touch = {.writes = writes};

    for (size_t row = 0; region->width && row < row_count(region); row++) {
        const uintptr_t start = (uintptr_t)row_at(region, row);
        if (row && touch.ranges.at[touch.ranges.count - 1].end == start)
            touch.ranges.at[touch.ranges.count - 1].end += region->width;
        else
            APPEND(touch.ranges, (ByteRange){start, start + region->width});
    }
    return touch;
}

static ByteRange bounds_of(const Touched *touch)
{
    if (!touch->ranges.count)
        return (ByteRange){0};
    return (ByteRange){touch->ranges.at[0].start, touch->ranges.at[touch->ranges.count - 1].end};
}

ByteRange first_common_bytes(const Touched *a, const Touched *b)
{
    size_t in_a = 0, in_b = 0;

    if (is_empty(common_range(bounds_of(a), bounds_of(b))))
        return (ByteRange){0};
    while (in_a < a->ranges.count && in_b < b->ranges.count) {
        const ByteRange common = common_range(a->ranges.at[in_a], b->ranges.at[in_b]);
        if (!is_empty(common))
            return common;
        if (a->ranges.at[in_a].end < b->ranges.at[in_b].end)
            in_a++;
        else
            in_b++;
    }
    return (ByteRange){0};
}

static LogBytes describe_part(ByteRange bytes, cl_mem owner)
{
    MemorySort sort = owner->type == CL_MEM_OBJECT_BUFFER ? MEMORY_BUFFER : MEMORY_IMAGE;

    return (LogBytes){.sort = owner->is_shared ? MEMORY_SHARED : sort,
                      .offset = bytes.start - (uintptr_t)owner->bytes,
                      .size = bytes.end - bytes.start,
                      .total = owner->size};
}

LogBytes describe_bytes(ByteRange bytes, const Claims *claims)
{
    cl_mem shared = shared_memory_at((const void *)bytes.start);

    if (shared)
        return describe_part(bytes, shared);
    for (const Claim *claim = claims->at; claim < claims->at + claims->count; claim++) {
        if (claim->is_indirect || is_empty(common_range(claim->bytes, bytes)))
            continue;
        if (claim->memory)
            return describe_part(bytes, claim->memory->owner);
        return (LogBytes){.sort = MEMORY_OF_HOST, .size = bytes.end - bytes.start};
    }
    return (LogBytes){.sort = MEMORY_VARIABLE, .size = bytes.end - bytes.start};
}
