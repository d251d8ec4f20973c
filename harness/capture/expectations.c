#include "capture/expectations.h"

#include "capture/float_parts.h"
#include "plan/rounding.h"

#include <math.h>

/* A buffer's elements as scalars of one type. */
typedef struct {
    const Captured *memory;
    const Replays *replays;
    const Type *type;
    uint64_t count;
} Scalars;

static uint64_t scalar_in(const Scalars *scalars, GBytes *bytes, uint64_t i)
{
    return type_load(scalars->type, g_bytes_get_data(bytes, NULL), i);
}

static bool has_type(const Scalars *scalars, uint64_t i)
{
    const Captured *memory = scalars->memory;
    const Type *type = scalars->type;
    uint8_t role = memory->roles ? memory->roles[i * type->size] : ROLE_OWN;

    if (type != memory->buffer.type)
        return role == type->size;
    return role == ROLE_OWN && (!memory->buffer.padded || i % 4 != 3);
}

static bool is_unwritten(const Scalars *scalars, uint64_t i)
{
    const Captured *memory = scalars->memory;
    const Replays *replays = scalars->replays;
    uint64_t at = i * scalars->type->size;

    if (at < memory->written_to && at + scalars->type->size > memory->written_from)
        return false;
    if (replays->count < 2)
        return scalar_in(scalars, memory->after, i) == scalar_in(scalars, memory->before, i);
    return scalar_in(scalars, replays->results[0], i) == 0 &&
           scalar_in(scalars, replays->results[1], i) != 0;
}

static bool is_steady(const Scalars *scalars, uint64_t i, const Tolerance *tolerance)
{
    uint64_t recorded = scalar_in(scalars, scalars->memory->after, i);

    for (size_t run = 0; run < scalars->replays->count; run++) {
        if (!tolerance_allows(tolerance, scalars->type, recorded,
                              scalar_in(scalars, scalars->replays->results[run], i)))
            return false;
    }
    return !is_unwritten(scalars, i);
}

static bool is_normalized(const Image *image)
{
    cl_channel_type type = image->format.image_channel_data_type;
    return image->kind && (type == CL_UNORM_INT8 || type == CL_SNORM_INT8 ||
                           type == CL_UNORM_INT16 || type == CL_SNORM_INT16);
}

/* OpenCL lets a write round a channel either way. If that would allow an image of zeros, though,
 * nothing would be checked. */
static Tolerance tolerance_of_pixels(const Scalars *scalars)
{
    double steps = scalars->type->size == 1 ? 1 : 2;

    for (uint64_t i = 0; i < scalars->count; i++) {
        if (fabsl(type_to_real(scalars->type, scalar_in(scalars, scalars->memory->after, i))) >
            steps)
            return (Tolerance){.absolute = steps};
    }
    return (Tolerance){0};
}

static double typical_input(const Recorded *recorded)
{
    double typical = 0;

    for (size_t i = 0; i < recorded->memory_count; i++) {
        const Captured *memory = &recorded->memory[i];
        const Type *type = memory->buffer.type;
        const char *before = g_bytes_get_data(memory->before, NULL);
        uint64_t first = memory->written_from / type->size;
        uint64_t count = memory->written_to / type->size - first;
        typical = fmax(typical, typical_magnitude(type, before + first * type->size, NULL, count));
    }
    return typical;
}

/* Only the elements that are judged may widen the tolerance. */
static Tolerance tolerance_of(const Scalars *scalars, const Recorded *recorded)
{
    const Captured *memory = scalars->memory;

    if (is_normalized(&memory->buffer.image))
        return tolerance_of_pixels(scalars);
    if (scalars->type->kind != TYPE_FLOAT)
        return (Tolerance){0};

    const Tolerance narrow = tolerance_for_rounding(scalars->type, NULL, NULL, 0, 0);
    g_autofree uint8_t *ignored = g_malloc(scalars->count);
    for (uint64_t i = 0; i < scalars->count; i++)
        ignored[i] = !has_type(scalars, i) || !is_steady(scalars, i, &narrow);
    return tolerance_for_rounding(scalars->type, g_bytes_get_data(memory->after, NULL), ignored,
                                  scalars->count, typical_input(recorded));
}

static Expectation expect(Recording *recording, const Scalars *scalars, const Recorded *recorded)
{
    const Type *type = scalars->type;
    Expectation expectation = {type, .tolerance = tolerance_of(scalars, recorded)};
    char *expected = g_malloc0_n(scalars->count, type->size);
    g_autofree uint8_t *ignored = g_malloc(scalars->count);

    for (uint64_t i = 0; i < scalars->count; i++) {
        ignored[i] = !has_type(scalars, i) || !is_steady(scalars, i, &expectation.tolerance);
        expectation.judged += !ignored[i];
        expectation.unsteady += ignored[i] && has_type(scalars, i);
        if (!ignored[i])
            type_store(type, expected, i, scalar_in(scalars, scalars->memory->after, i));
    }
    expectation.expected =
        recording_keep(recording, g_bytes_new_take(expected, scalars->count * type->size));
    if (expectation.judged < scalars->count)
        expectation.ignored = recording_keep(recording, g_bytes_new(ignored, scalars->count));
    return expectation;
}

void expectations_make(Recording *recording, const Recorded *recorded, Captured *memory,
                       const Replays *replays)
{
    const Type *const types[MOST_EXPECTATIONS] = {memory->buffer.type, &type_half, &type_float,
                                                  &type_double};

    if (memory->expectation_count)
        return;
    if (!memory->after && replays->count)
        memory->after = recording_keep(recording, g_bytes_ref(replays->results[0]));
    for (size_t i = 0; memory->after && i < MOST_EXPECTATIONS; i++) {
        const Scalars scalars = {memory, replays, types[i], memory->size / types[i]->size};
        if (i == 0 || (memory->roles && memchr(memory->roles, (int)types[i]->size, memory->size)))
            memory->expectations[memory->expectation_count++] =
                expect(recording, &scalars, recorded);
    }
}
