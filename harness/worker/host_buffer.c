#include "worker/host_buffer.h"

#include "core/poison.h"

#include <inttypes.h>
#include <sys/mman.h>

enum {
    SHOWN = 4,
    HUGE_PAGE = 2 << 20
};

/* Faulting a large image in page by page takes longer than filling it. */
static void ask_for_huge_pages(const HostBuffer *image)
{
    size_t skipped = -(uintptr_t)image->block % HUGE_PAGE;
    if (image->bytes >= skipped + HUGE_PAGE)
        madvise(image->block + skipped, image->bytes - skipped, MADV_HUGEPAGE);
}

HostBuffer *host_buffer_new(const char *name, const Type *type, size_t bytes, size_t guard)
{
    HostBuffer image = {name, type, guard, bytes, g_try_malloc(bytes + 2 * guard)};
    if (!image.block)
        return NULL;
    ask_for_huge_pages(&image);
    return g_memdup2(&image, sizeof image);
}

void host_buffer_free(HostBuffer *image)
{
    if (image)
        g_free(image->block);
    g_free(image);
}

/* The place in the block of element `i` of the two guard zones together. */
static uint64_t guard_place(const HostBuffer *image, uint64_t i)
{
    return i < image->guard / image->type->size ? i : i + image->bytes / image->type->size;
}

void host_buffer_write_guards(HostBuffer *image, size_t buffer)
{
    for (uint64_t i = 0; i < 2 * image->guard / image->type->size; i++)
        type_store(image->type, image->block, guard_place(image, i),
                   poison_guard_at(image->type, buffer, i));
}

void host_buffer_write_poison(HostBuffer *image, size_t buffer)
{
    for (uint64_t i = 0; i < image->bytes / image->type->size; i++)
        type_store(image->type, host_buffer_data(image), i, poison_at(image->type, buffer, i));
}

void host_buffer_check_guards(const HostBuffer *before, const HostBuffer *after, Outcome *outcome)
{
    const Type *type = before->type;
    size_t end = before->guard + before->bytes;
    if (memcmp(before->block, after->block, before->guard) == 0 &&
        memcmp(before->block + end, after->block + end, before->guard) == 0)
        return;

    g_autoptr(GString) rows = g_string_new(NULL);
    uint64_t count = 0;
    for (uint64_t i = 0; i < 2 * before->guard / type->size; i++) {
        uint64_t place = guard_place(before, i);
        uint64_t got = type_load(type, after->block, place);
        if (got == type_load(type, before->block, place) || count++ >= SHOWN)
            continue;
        g_autofree char *text = type_format(type, got);
        g_string_append_printf(rows, "%s%s[%" PRId64 "] was set to %s", rows->len ? "\n" : "",
                               before->name, (int64_t)(place - before->guard / type->size), text);
    }
    Finding *finding = outcome_add(
        outcome, KIND_OUT_OF_BOUNDS, "'%s' has %zu elements, and %" PRIu64 " outside it %s written",
        before->name, before->bytes / type->size, count, count == 1 ? "was" : "were");
    finding->detail = g_strdup(rows->str);
}
