#include "core/host_buffer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>

bool host_buffer_allocate(HostBuffer *buffer)
{
    char *block = malloc(buffer->bytes + 2 * buffer->guard + 1);
    size_t skipped = -(uintptr_t)block % 4096;

    /* Faulting a large buffer in page by page takes longer than filling it. */
    if (block && buffer->bytes >> 22)
        madvise(block + skipped, buffer->bytes - skipped, MADV_HUGEPAGE);
    buffer->data = block ? block + buffer->guard : NULL;
    return block;
}

void host_buffers_free(HostBuffer *buffers)
{
    for (size_t i = 0; buffers && buffers[i].name; i++) {
        if (buffers[i].data)
            free(buffers[i].data - buffers[i].guard);
    }
    free(buffers);
}

/* The byte, counted from `data`, at which element `i` of the two guard zones together lies. */
static int64_t guard_byte(const HostBuffer *buffer, size_t i)
{
    size_t at = i * buffer->type->size;
    return (int64_t)(at < buffer->guard ? at : at + buffer->bytes) - (int64_t)buffer->guard;
}

void host_buffer_write_guards(HostBuffer *buffer)
{
    const Type *type = buffer->type;
    for (size_t i = 0; i < 2 * buffer->guard / type->size; i++)
        type_store(type, buffer->data + guard_byte(buffer, i), 0,
                   poison_guard_at(type, buffer->index, i));
}

void host_buffer_write_poison(HostBuffer *buffer, Poison *poison, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        type_store(buffer->type, buffer->data, i, poison(buffer->type, buffer->index, i));
}

void host_buffer_check_guards(const HostBuffer *before, const HostBuffer *after, Outcome *outcome)
{
    const Type *type = before->type;
    size_t guard = before->guard;
    char *rows = NULL;
    size_t count = 0;

    if (!memcmp(after->data - guard, before->data - guard, guard) &&
        !memcmp(after->data + before->bytes, before->data + before->bytes, guard))
        return;
    for (size_t i = 0; i < 2 * guard / type->size; i++) {
        int64_t at = guard_byte(before, i);
        uint64_t got = type_load(type, after->data + at, 0);
        if (got != type_load(type, before->data + at, 0) && count++ < 4)
            text_append(&rows, "%s%s[%" PRId64 "] was set to %s", rows ? "\n" : "", before->name,
                        at / type->size, type_format(type, got).text);
    }
    Facts facts = {.object = before->name,
                   .count = (int64_t)count,
                   .total = (int64_t)(before->bytes / type->size)};
    if (count)
        outcome_add(outcome, RULE_CHANGED_GUARD, facts)->detail = rows;
}
