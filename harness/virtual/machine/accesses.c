/* Loads, stores, copies and atomics. Each goes through the checks for bounds, races and unwritten
 * bits, in that order. */
#include "machine/findings.h"
#include "machine/hand_offs.h"
#include "machine/lock_step.h"
#include "machine/races.h"
#include "machine/scheduler.h"
#include "machine/unwritten.h"

/* The index of the first byte with an unwritten bit that is no padding, or `size`. */
static size_t first_unwritten(const uint8_t *unwritten, size_t size, const uint8_t *padding)
{
    size_t at = 0;

    for (uint64_t word = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, unwritten + at, sizeof word);
        if (word)
            break;
    }
    while (at < size && (!unwritten[at] || (padding && padding[at])))
        at++;
    return at;
}

static Span begin_read(unsigned site, Pointer from, size_t size, size_t alignment)
{
    const Site *about = &machine.kernel->sites.at[site];
    Span span = bounds_check(site, from, size, alignment, ACTION_READ);
    Access access = {site, span.object, span.offset, size};

    if (!span.object)
        return span;
    if (span.object->shadow && about->is_seed)
        races_atomic(&access, SCOPE_DEVICE, false);
    else if (span.object->shadow)
        races_read(&access);

    size_t at = first_unwritten(span.unwritten, size, about->padding);
    if (at < size)
        unwritten_was_read(site, span.object, span.offset + at);
    return span;
}

static void write_fully(unsigned site, Pointer to, size_t size, size_t alignment, const void *bits,
                        const void *unwritten)
{
    Span span = bounds_check(site, to, size, alignment, ACTION_WRITE);

    if (!span.object)
        size = bounds_salvage(to, size, true, &span);
    if (!size)
        return;
    if (span.object->shadow)
        races_write(&(Access){site, span.object, span.offset, size}, bits);

    bool is_unwritten =
        first_unwritten(unwritten, size, machine.kernel->sites.at[site].padding) < size;
    memmove(span.bytes, bits, size);
    memmove(span.unwritten, unwritten, size);
    if (!is_unwritten)
        return;
    unwritten_was_stored(site, span.object, span.offset, size);

    /* That was a finding, and one is enough. */
    if (span.object->space == SPACE_GLOBAL || span.object->space == SPACE_IMAGE)
        memset(span.unwritten, 0, size);
}

static void read_fully(unsigned site, Pointer from, size_t size, size_t alignment, void *bits,
                       void *unwritten)
{
    Span span = begin_read(site, from, size, alignment);

    if (span.object) {
        memcpy(bits, span.bytes, size);
        memcpy(unwritten, span.unwritten, size);
    } else {
        memset(bits, 0, size);
        memset(unwritten, 0, size);
        size = bounds_salvage(from, size, false, &span);
        if (size)
            memcpy(bits, span.bytes, size);
    }
}

/* The object of an access that is plainly in bounds and not private, or NULL. */
INLINE const Object *plain_object(Pointer pointer, size_t size, size_t alignment, bool writes)
{
    size_t number = pointer >> OBJECT_SHIFT;
    if (number >= machine.quick_count || (pointer & (alignment - 1)))
        return NULL;

    const Object *object = &machine.objects[number];
    int64_t end = (int64_t)(pointer - pointer_to(number) + size);
    return end <= (writes ? object->writable : object->readable) && object->bytes ? object : NULL;
}

INLINE bool is_all_written(const void *unwritten, size_t size)
{
    static const uint8_t zeros[16];
    return memcmp(unwritten, zeros, size) == 0;
}

/* These two are for a size that is a constant, and do only the commonest case. */
INLINE bool read_quickly(unsigned site, Pointer from, size_t size, size_t alignment, void *bits)
{
    const Object *object = plain_object(from, size, alignment, false);
    size_t offset = from & (pointer_to(1) - 1);

    if (!object || !is_all_written(object->unwritten + offset, size) ||
        (object->shadow && !races_read_quickly(site, object, offset, size)))
        return false;
    memcpy(bits, object->bytes + offset, size);
    return true;
}

INLINE bool write_quickly(unsigned site, Pointer to, size_t size, size_t alignment,
                          const void *bits, const void *unwritten)
{
    const Object *object = plain_object(to, size, alignment, true);
    size_t offset = to & (pointer_to(1) - 1);

    if (!object || !is_all_written(unwritten, size) ||
        (object->shadow && !races_write_quickly(site, object, offset, size)))
        return false;
    memcpy(object->bytes + offset, bits, size);
    /* Pages of zeros that are never stored to cost no memory. */
    if (!is_all_written(object->unwritten + offset, size))
        memset(object->unwritten + offset, 0, size);
    return true;
}

static __attribute__((noinline)) Word load_fully(unsigned site, Pointer from, size_t alignment,
                                                 size_t size)
{
    Word word = {0};
    read_fully(site, from, size, alignment, &word.bits, &word.unwritten);
    return word;
}

static __attribute__((noinline)) void store_fully(unsigned site, Pointer to, size_t alignment,
                                                  uint64_t bits, uint64_t unwritten, size_t size)
{
    write_fully(site, to, size, alignment, &bits, &unwritten);
}

#define DEFINE_WORD_ACCESSES(size)                                                                 \
    Word machine_load_##size(unsigned site, Pointer from, size_t alignment)                        \
    {                                                                                              \
        uint64_t bits = 0;                                                                         \
        if (read_quickly(site, from, size, alignment, &bits))                                      \
            return (Word){bits, 0};                                                                \
        return load_fully(site, from, alignment, size);                                            \
    }                                                                                              \
                                                                                                   \
    void machine_store_##size(unsigned site, Pointer to, size_t alignment, uint64_t bits,          \
                              uint64_t unwritten)                                                  \
    {                                                                                              \
        if (!write_quickly(site, to, size, alignment, &bits, &unwritten))                          \
            store_fully(site, to, alignment, bits, unwritten, size);                               \
    }

DEFINE_WORD_ACCESSES(1)
DEFINE_WORD_ACCESSES(2)
DEFINE_WORD_ACCESSES(4)
DEFINE_WORD_ACCESSES(8)

void machine_read(unsigned site, Pointer from, size_t size, size_t alignment, void *bits,
                  void *unwritten)
{
    if (size == 16 && read_quickly(site, from, 16, alignment, bits))
        memset(unwritten, 0, 16);
    else if (size)
        read_fully(site, from, size, alignment, bits, unwritten);
}

void machine_write(unsigned site, Pointer to, size_t size, size_t alignment, const void *bits,
                   const void *unwritten)
{
    if (size && (size != 16 || !write_quickly(site, to, 16, alignment, bits, unwritten)))
        write_fully(site, to, size, alignment, bits, unwritten);
}

void machine_load_seed(unsigned site, Pointer from, size_t size, size_t alignment, void *bits,
                       void *unwritten)
{
    read_fully(site, from, size, alignment, bits, unwritten);
    scheduler_see_atomic(&(AtomicEvent){.site = site, .pointer = from});
}

void machine_copy(unsigned site, Pointer to, Pointer from, size_t size, size_t to_alignment,
                  size_t from_alignment)
{
    Span source = size ? begin_read(site, from, size, from_alignment) : (Span){0};

    if (source.object)
        write_fully(site, to, size, to_alignment, source.bytes, source.unwritten);
    else
        machine_fill(site, to, size, 0);
}

void machine_fill(unsigned site, Pointer to, size_t size, unsigned byte)
{
    Span span = size ? bounds_check(site, to, size, 1, ACTION_WRITE) : (Span){0};

    if (!span.object)
        return;
    if (span.object->shadow) {
        void *bits = memset(allocate(size, 1), (int)byte, size);
        races_write(&(Access){site, span.object, span.offset, size}, bits);
        free(bits);
    }
    memset(span.bytes, (int)byte, size);
    memset(span.unwritten, 0, size);
}

Word machine_atomic(unsigned site, const Atomic *atomic)
{
    if (machine.launch->settings.schedule == SCHEDULE_LOCK_STEP)
        lock_step_reach_atomic(site);

    VirtualAction action = atomic->update ? ACTION_ATOMIC_WRITE : ACTION_ATOMIC_READ;
    Span span = bounds_check(site, atomic->pointer, atomic->size, atomic->size, action);
    Word old = {0};

    if (!span.object)
        return old;
    if (atomic->reads && !span.object->readable)
        bounds_check(site, atomic->pointer, atomic->size, atomic->size, ACTION_ATOMIC_READ);
    memcpy(&old.bits, span.bytes, atomic->size);
    memcpy(&old.unwritten, span.unwritten, atomic->size);
    if (old.unwritten && atomic->reads)
        unwritten_was_read(site, span.object, span.offset);

    Word word = old;
    bool stores = atomic->update && atomic->update(atomic, &word);
    Stamp last_write = 0;
    if (span.object->shadow)
        last_write = races_atomic(&(Access){site, span.object, span.offset, atomic->size},
                                  atomic->scope, stores);
    if (span.object->space <= SPACE_GLOBAL)
        hand_off_at_atomic(site, atomic, span.bytes, span.object->space, stores, last_write);

    bool changes = stores && memcmp(span.bytes, &word.bits, atomic->size) != 0;
    if (stores) {
        memcpy(span.bytes, &word.bits, atomic->size);
        memcpy(span.unwritten, &word.unwritten, atomic->size);
        if (first_unwritten(span.unwritten, atomic->size, NULL) < atomic->size)
            unwritten_was_stored(site, span.object, span.offset, atomic->size);
    }
    scheduler_see_atomic(
        &(AtomicEvent){.site = site,
                       .pointer = atomic->pointer,
                       .space = span.object->space,
                       .value = old.bits,
                       .is_poll = atomic->reads && atomic->heeds_result && !changes,
                       .has_changed = changes});
    return old;
}

bool machine_count(unsigned site, Pointer counter, uint32_t amount)
{
    const size_t size = sizeof amount;
    const Object *object = plain_object(counter, size, size, true);
    size_t offset = pointer_offset(counter);
    uint32_t count = 0;

    if (!object || !object->readable || !is_all_written(object->unwritten + offset, size) ||
        (object->shadow && !races_atomic_quickly(site, object, offset, size)))
        return false;
    memcpy(&count, object->bytes + offset, size);
    count += amount;
    memcpy(object->bytes + offset, &count, size);
    return true;
}
