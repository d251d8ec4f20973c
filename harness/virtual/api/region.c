/* Moves bytes, and their unwritten bits along with them. */
#include "api/memory.h"

enum {
    PAGE = 4096
};

Region linear_region(cl_mem memory, const void *start, size_t size)
{
    return (Region){
        .memory = memory,
        .start = (uint8_t *)start,
        .width = size,
        .rows = 1,
        .slices = 1,
        .row_pitch = size,
        .slice_pitch = size,
    };
}

size_t region_span(const Region *region)
{
    size_t to_last_slice = capped_product(region->slices - 1, region->slice_pitch);
    size_t to_last_row = capped_product(region->rows - 1, region->row_pitch);

    return capped_sum(capped_sum(to_last_slice, to_last_row), region->width);
}

cl_int buffer_region(cl_mem buffer, size_t offset, size_t size, Region *region)
{
    REQUIRE_IN_DETAIL(capped_sum(offset, size) <= buffer->size, CL_INVALID_VALUE,
                      "the region reaches past the end of the buffer",
                      "%zu bytes from byte %zu on, of %zu", size, offset, buffer->size);
    *region = linear_region(buffer, buffer->bytes + offset, size);
    return CL_SUCCESS;
}

cl_int place_on_host(Region *region)
{
    cl_mem shared = shared_memory_at(region->start);

    REQUIRE(region->start, CL_INVALID_VALUE, "the pointer is null");
    REQUIRE(region_span(region) <= UINTPTR_MAX - (uintptr_t)region->start, CL_INVALID_VALUE,
            "the region reaches past the end of the host's memory");
    if (shared)
        REQUIRE(region_span(region) <= shared->size - offset_in_storage(shared, region->start),
                CL_INVALID_VALUE, "the region reaches past the end of the shared memory");
    region->memory = shared;
    return CL_SUCCESS;
}

size_t row_count(const Region *region)
{
    return region->rows * region->slices;
}

uint8_t *row_at(const Region *region, size_t index)
{
    return region->start + index / region->rows * region->slice_pitch +
           index % region->rows * region->row_pitch;
}

bool regions_overlap(const Region *a, const Region *b)
{
    if (a->start + region_span(a) <= b->start || b->start + region_span(b) <= a->start)
        return false;

    size_t in_a = 0, in_b = 0;
    while (in_a < row_count(a) && in_b < row_count(b)) {
        if (row_at(a, in_a) + a->width <= row_at(b, in_b))
            in_a++;
        else if (row_at(b, in_b) + b->width <= row_at(a, in_a))
            in_b++;
        else
            return true;
    }
    return false;
}

/* NULL for the application's own memory, which counts as written. */
static uint8_t *unwritten_at(const Region *region, size_t row)
{
    if (!region->memory)
        return NULL;
    return storage_of(region->memory)->unwritten +
           offset_in_storage(region->memory, row_at(region, row));
}

bool is_all_unwritten(const Region *region)
{
    if (region->memory->owner->is_blank)
        return region->width;
    for (size_t row = 0; row < row_count(region); row++) {
        const uint8_t *unwritten = unwritten_at(region, row);
        for (size_t i = 0; i < region->width; i++) {
            if (unwritten[i] != UINT8_MAX)
                return false;
        }
    }
    return region->width;
}

const uint8_t *first_difference(const Region *a, const Region *b)
{
    for (size_t row = 0; row < row_count(a); row++) {
        const uint8_t *in_a = row_at(a, row), *in_b = row_at(b, row);
        if (memcmp(in_a, in_b, a->width) == 0)
            continue;
        for (size_t i = 0; i < a->width; i++) {
            if (in_a[i] != in_b[i])
                return in_a + i;
        }
    }
    return NULL;
}

/* Copies bits, or clears them if `from` is NULL. A page that stays as it is is not stored to, so
 * the bits of a buffer that has always been written take no memory. */
static void set_unwritten(uint8_t *to, const uint8_t *from, size_t size)
{
    static const uint8_t zeros[PAGE];

    for (size_t done = 0; done < size; done += PAGE) {
        const uint8_t *page = from ? from + done : zeros;
        size_t part = LESSER(size - done, PAGE);
        if (memcmp(to + done, page, part) != 0)
            memmove(to + done, page, part);
    }
}

/* A new buffer is usually overwritten whole, and then its bits need never be set. */
static void prepare_to_overwrite(const Region *region)
{
    cl_mem owner = region->memory->owner;

    if (region->width * row_count(region) == owner->storage.size)
        owner->is_blank = false;
}

void mark_written(const Region *region)
{
    if (!region->memory)
        return;

    bool was_blank = region->memory->owner->is_blank;
    prepare_to_overwrite(region);
    if (was_blank && !region->memory->owner->is_blank)
        return;
    for (size_t row = 0; row < row_count(region); row++)
        set_unwritten(unwritten_at(region, row), NULL, region->width);
}

void copy_region(const Region *to, const Region *from)
{
    for (size_t row = 0; row < row_count(to); row++)
        memmove(row_at(to, row), row_at(from, row), to->width);

    if (!to->memory || !from->memory) {
        mark_written(to);
        return;
    }
    storage_of(from->memory);
    prepare_to_overwrite(to);
    for (size_t row = 0; row < row_count(to); row++)
        set_unwritten(unwritten_at(to, row), unwritten_at(from, row), to->width);
}

void fill_region(const Region *region, const void *pattern, size_t pattern_size)
{
    if (!region->width)
        return;

    for (size_t row = 0; row < row_count(region); row++) {
        uint8_t *bytes = row_at(region, row);
        memcpy(bytes, pattern, pattern_size);
        for (size_t done = pattern_size; done < region->width; done *= 2)
            memcpy(bytes + done, bytes, LESSER(done, region->width - done));
    }
    mark_written(region);
}
