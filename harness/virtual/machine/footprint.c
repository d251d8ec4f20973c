#include "machine/footprint.h"

#include "machine/findings.h"

enum {
    WORD_BITS = 64,
    WAY_WRITES = 1,
    WAY_ATOMIC = 2,
    WAYS = 4,
};

/* A bit for each byte of an object. */
typedef struct {
    uint64_t *words;  /* NULL until one is set */
    size_t low, high; /* the bytes outside are untouched */
    uintptr_t address;
    const char *name;
} Marks;

static Marks *all_marks; /* by object, and then by way */

static size_t marks_count(void)
{
    return (machine.object_count + machine.launch->shared_count) * WAYS;
}

static unsigned way_of(VirtualAction action)
{
    if (action == ACTION_ATOMIC_WRITE)
        return WAY_ATOMIC | WAY_WRITES;
    if (action == ACTION_ATOMIC_READ)
        return WAY_ATOMIC;
    return action == ACTION_WRITE ? WAY_WRITES : 0;
}

static void begin_marks(Marks *marks, const Object *object)
{
    *marks = (Marks){.words = calloc(object->size / WORD_BITS + 1, sizeof(uint64_t)),
                     .low = object->size,
                     .address = (uintptr_t)object->bytes,
                     .name = object->variable->name};
    if (!marks->words)
        report_unsupported(0, "buffers this large, for want of memory on the host");
}

void footprint_add(size_t object, size_t offset, size_t size, VirtualAction action)
{
    const VirtualSpace space = machine.objects[object].space;
    const size_t end = offset + size;

    if (space == SPACE_LOCAL || space == SPACE_PRIVATE)
        return;
    if (!all_marks)
        all_marks = NEW(Marks, marks_count());

    Marks *marks = &all_marks[object * WAYS + way_of(action)];
    if (!marks->words)
        begin_marks(marks, &machine.objects[object]);
    marks->low = LESSER(marks->low, offset);
    marks->high = GREATER(marks->high, end);
    for (size_t at = offset; at < end;) {
        size_t count = LESSER(end - at, WORD_BITS - at % WORD_BITS);
        marks->words[at / WORD_BITS] |= UINT64_MAX >> (WORD_BITS - count) << at % WORD_BITS;
        at += count;
    }
}

/* The first byte from `at` on that is marked, or that is not. `high` if there is none. */
static size_t next_byte(const Marks *marks, size_t at, bool is_marked)
{
    while (at < marks->high) {
        uint64_t word = marks->words[at / WORD_BITS];
        uint64_t rest = (is_marked ? word : ~word) >> at % WORD_BITS;
        if (rest)
            return LESSER(at + __builtin_ctzll(rest), marks->high);
        at = round_up(at + 1, WORD_BITS);
    }
    return marks->high;
}

static Touched touch_of(const Marks *marks, unsigned way)
{
    Touched touch = {.writes = way & WAY_WRITES,
                     .is_atomic = way & WAY_ATOMIC,
                     .name = format_text("%s", marks->name)};

    for (size_t start = marks->low; start < marks->high;) {
        size_t end = next_byte(marks, start, false);
        APPEND(touch.ranges, (ByteRange){marks->address + start, marks->address + end});
        start = next_byte(marks, end, true);
    }
    return touch;
}

void footprint_end_launch(void)
{
    for (size_t i = 0; all_marks && i < marks_count(); i++) {
        if (all_marks[i].words)
            APPEND(*machine.launch->footprint, touch_of(&all_marks[i], i % WAYS));
        free(all_marks[i].words);
    }
    free(all_marks);
    all_marks = NULL;
}

void footprint_clear(Footprint *footprint)
{
    for (size_t i = 0; i < footprint->count; i++) {
        free(footprint->at[i].name);
        free(footprint->at[i].ranges.at);
    }
    free(footprint->at);
    *footprint = (Footprint){0};
}

bool kernel_may_write(const Kernel *kernel, unsigned parameter)
{
    return parameter < kernel->slots.count &&
           kernel->variables.at[kernel->slots.at[parameter].object].may_be_written;
}
