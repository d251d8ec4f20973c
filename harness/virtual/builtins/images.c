/* The functions that read, write and describe images. */
#include "builtins/sampling.h"

#include <math.h>

/* The lanes of the operand that stand for the image's axes. Returns false if one is unwritten. */
static bool read_coordinates(const Grid *grid, const Value *values, unsigned index, double *at)
{
    Type type = grid->call->types[index];
    bool is_written = true;

    for (unsigned axis = 0; axis < grid->axis_count; axis++) {
        Word word = get_lane(&values[index], type, axis);
        at[axis] = real_of(word.bits, type);
        is_written &= !word.unwritten;
    }
    return is_written;
}

/* For a call without a sampler. Returns false after a finding. */
static bool pixel_operand(const Grid *grid, const Value *values, VirtualAction action,
                          Pointer *pixel)
{
    double coordinates[3] = {0};

    if (!read_coordinates(grid, values, 2, coordinates)) {
        machine_use_unwritten(grid->call->site, ACTION_ADDRESS);
        return false;
    }
    int64_t at[] = {(int64_t)coordinates[0], (int64_t)coordinates[1], (int64_t)coordinates[2]};
    return find_pixel(grid, at, action, pixel);
}

/* The variant of a read or a write is the kind of its colour. */
static const char *wrong_channel_type(const Grid *grid)
{
    static const char *const reads[] = {
        [KIND_FLOAT] = "a read of integers from an image that needs read_imagef()",
        [KIND_SIGNED] = "a read of another type from an image that needs read_imagei()",
        [KIND_UNSIGNED] = "a read of another type from an image that needs read_imageui()",
    };
    Kind kind = colour_kind(grid->image);

    return kind == grid->call->variant ? NULL : reads[kind];
}

static bool is_outside(const Grid *grid, unsigned sampler, const double *at)
{
    for (unsigned axis = 0; axis < grid->filtered_count; axis++) {
        double end = sampler & SAMPLER_NORMALIZED ? 1 : (double)grid->sizes[axis];
        if (at[axis] < 0 || at[axis] > end)
            return true;
    }
    return false;
}

static const char *wrong_sampler(const Grid *grid, unsigned sampler, const double *at)
{
    unsigned addressing = sampler & SAMPLER_ADDRESS_MASK;
    bool repeats = addressing == SAMPLER_REPEAT || addressing == SAMPLER_MIRRORED_REPEAT;
    bool is_linear = sampler & SAMPLER_LINEAR, is_normalized = sampler & SAMPLER_NORMALIZED;

    if (grid->call->types[3].kind != KIND_FLOAT && (is_linear || is_normalized))
        return "a read at integer coordinates with a sampler that is linear or normalized";
    if (is_linear && grid->call->variant != KIND_FLOAT)
        return "a read of integers with a linear sampler";
    if (repeats && !is_normalized)
        return "a read with a sampler that repeats but is not normalized";
    if (is_linear && addressing == SAMPLER_ADDRESS_NONE && is_outside(grid, sampler, at))
        return "a linear read outside the image with CLK_ADDRESS_NONE";
    return NULL;
}

/* `fault` is NULL, or says why OpenCL does not specify the colour. */
static void give_colour(const Builtin *call, Value *values, const Colour *colour, const char *fault)
{
    Type type = call->types[0];

    if (fault)
        machine_unspecified(call->site, fault);
    for (unsigned i = 0; i < LESSER(type.lanes, 4); i++) {
        bool is_number = type.kind == KIND_FLOAT || fabs(colour->at[i]) <= UINT32_MAX;
        uint64_t bits = is_number ? bits_of(colour->at[i], type) : 0;
        set_lane(values, type, i, whole(bits, fault || colour->is_unwritten[i]));
    }
}

static void read_plainly(const Builtin *call, Value *values)
{
    Grid grid;
    Pointer pixel;

    if (!grid_operand(call, values, &grid) || !pixel_operand(&grid, values, ACTION_READ, &pixel)) {
        set_result(call, values, (Word){0});
        return;
    }
    Colour colour = read_pixel(call->site, grid.image, pixel);
    give_colour(call, values, &colour, wrong_channel_type(&grid));
}

static void read_with_sampler(const Builtin *call, Value *values)
{
    unsigned sampler = deciding_operand(call, values, 2);
    double at[3] = {0};
    Grid grid;

    if (!grid_operand(call, values, &grid)) {
        set_result(call, values, (Word){0});
    } else if (!read_coordinates(&grid, values, 3, at)) {
        /* A sampler that clamps or repeats makes any coordinates safe. */
        bool is_safe = (sampler & SAMPLER_ADDRESS_MASK) != SAMPLER_ADDRESS_NONE;
        if (!is_safe)
            machine_use_unwritten(call->site, ACTION_ADDRESS);
        set_result(call, values, whole(0, is_safe));
    } else if (!isfinite(at[0] + at[1] + at[2])) {
        set_result(call, values, unspecified(call, 0, "a read at a coordinate that is not finite"));
    } else {
        const char *fault = wrong_channel_type(&grid);
        Colour colour = sample(&grid, sampler, at);
        give_colour(call, values, &colour, fault ? fault : wrong_sampler(&grid, sampler, at));
    }
}

static void write_image(const Builtin *call, Value *values)
{
    static const char *const suffixes[] = {
        [KIND_FLOAT] = "f", [KIND_SIGNED] = "i", [KIND_UNSIGNED] = "ui"};
    Grid grid;
    Pointer pixel;
    Colour colour;
    Value bytes;

    if (!grid_operand(call, values, &grid) || !pixel_operand(&grid, values, ACTION_WRITE, &pixel))
        return;
    if (wrong_channel_type(&grid)) {
        report_invalid(call, grid.first, "writes to an image that needs write_image%s()",
                       suffixes[colour_kind(grid.image)]);
    }
    for (unsigned i = 0; i < 4; i++) {
        Word word = get_lane(&values[3], call->types[3], i);
        colour.at[i] = real_of(word.bits, call->types[3]);
        colour.is_unwritten[i] = word.unwritten;
    }
    encode_pixel(grid.image, &colour, &bytes);
    machine_write(call->site, pixel, grid.image->pixel_size, 1, bytes.bits, bytes.unwritten);
}

/* The name, and the answer for lane i. */
#define QUERIES(X)                                                                                 \
    X(get_image_width, grid.image->width)                                                          \
    X(get_image_height, grid.image->height)                                                        \
    X(get_image_depth, grid.image->depth)                                                          \
    X(get_image_array_size, grid.image->layers)                                                    \
    X(get_image_dim, i < grid.filtered_count ? grid.sizes[i] : 0)                                  \
    X(get_image_channel_data_type, grid.image->format.image_channel_data_type)                     \
    X(get_image_channel_order, grid.image->format.image_channel_order)

#define DEFINE(name, answer)                                                                       \
    static void name(const Builtin *call, Value *values)                                           \
    {                                                                                              \
        Grid grid;                                                                                 \
        bool is_image = grid_operand(call, values, &grid);                                         \
        for (unsigned i = 0; i < call->types[0].lanes; i++)                                        \
            set_lane(values, call->types[0], i, (Word){.bits = is_image ? (answer) : 0});          \
    }
QUERIES(DEFINE)

static void make_sampler(const Builtin *call, Value *values)
{
    set_result(call, values, operand(call, values, 1));
}

#define ROW(name, answer) {#name, 1, name},
#define READ_AND_WRITE(suffix, kind)                                                               \
    {"read_image" suffix, 2, read_plainly, kind},                                                  \
        {"read_image" suffix, 3, read_with_sampler, kind},                                         \
        {"write_image" suffix, 3, write_image, kind, .effects.written_operands = WRITES(1)},

/* clang-format off */
static const Function functions[] = {
    READ_AND_WRITE("f", KIND_FLOAT)
    READ_AND_WRITE("h", KIND_FLOAT)
    READ_AND_WRITE("i", KIND_SIGNED)
    READ_AND_WRITE("ui", KIND_UNSIGNED)
    QUERIES(ROW)
    {"__translate_sampler_initializer", 1, make_sampler},
};
/* clang-format on */

Builtin *bind_image(const Builtin *draft, const CallSite *site)
{
    /* The device has no images with several samples to a pixel. */
    return strstr(site->symbol, "_msaa_") ? NULL : BIND_FROM(draft, functions);
}
