/* This follows the chapter "Image Addressing and Filtering" of the OpenCL C specification. */
#include "builtins/sampling.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void add_axis(Grid *grid, size_t size, size_t pitch)
{
    grid->sizes[grid->axis_count] = (int64_t)size;
    grid->pitches[grid->axis_count++] = pitch;
}

bool grid_operand(const Builtin *call, const Value *values, Grid *grid)
{
    Word handle = operand(call, values, 1);
    const Image *image =
        check_address(call, handle) ? machine_image(call->site, handle.bits) : NULL;
    if (!image)
        return false;

    cl_mem_object_type type = image->type;
    *grid = (Grid){.call = call, .image = image, .first = handle.bits};
    add_axis(grid, image->width, image->pixel_size);
    if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
        type == CL_MEM_OBJECT_IMAGE3D)
        add_axis(grid, image->height, image->row_pitch);
    if (type == CL_MEM_OBJECT_IMAGE3D)
        add_axis(grid, image->depth, image->slice_pitch);
    grid->filtered_count = grid->axis_count;
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        add_axis(grid, image->layers, image->slice_pitch);
    return true;
}

static bool locate(const Grid *grid, const int64_t *at, Pointer *pixel)
{
    *pixel = grid->first;
    for (unsigned axis = 0; axis < grid->axis_count; axis++) {
        if (at[axis] < 0 || at[axis] >= grid->sizes[axis])
            return false;
        *pixel += at[axis] * grid->pitches[axis];
    }
    return true;
}

enum {
    LIST_ROOM = 80
};

static void join(char *text, const int64_t *numbers, unsigned count, const char *between)
{
    for (unsigned i = 0; i < count; i++) {
        size_t used = i ? strlen(text) : 0;
        snprintf(text + used, LIST_ROOM - used, "%s%" PRId64, i ? between : "", numbers[i]);
    }
}

bool find_pixel(const Grid *grid, const int64_t *at, VirtualAction action, Pointer *pixel)
{
    char place[LIST_ROOM], size[LIST_ROOM];

    if (locate(grid, at, pixel))
        return true;
    join(place, at, grid->axis_count, ", ");
    join(size, grid->sizes, grid->axis_count, " x ");
    machine_report(grid->call->site, FAULT_OUTSIDE_IMAGE, action, grid->first,
                   "pixel (%s) of an image of %s", place, size);
    for (unsigned axis = 0; axis < grid->axis_count; axis++)
        machine_extend(grid->call->site, FAULT_OUTSIDE_IMAGE, at[axis] + 1);
    return false;
}

/* The two pixels along an axis that a sample lies between. */
typedef struct {
    int64_t at[2];
    double weights[2];
} Taps;

static int64_t clamp_index(int64_t index, int64_t size)
{
    return LESSER(GREATER(index, 0), size - 1);
}

static int64_t index_of(double whole_number)
{
    return (int64_t)LESSER(GREATER(whole_number, INT32_MIN), INT32_MAX);
}

/* Devices scale in float. That decides the pixel where a coordinate such as 0.7f is on an edge. */
static double in_pixels(unsigned sampler, double coordinate, int64_t size)
{
    if (!(sampler & SAMPLER_NORMALIZED))
        return coordinate;

    float s = (float)coordinate;
    if ((sampler & SAMPLER_ADDRESS_MASK) == SAMPLER_REPEAT)
        s -= floorf(s);
    else if ((sampler & SAMPLER_ADDRESS_MASK) == SAMPLER_MIRRORED_REPEAT)
        s = fabsf(s - 2 * rintf(s / 2));
    return s * (float)size;
}

static Taps find_taps(unsigned sampler, double coordinate, int64_t size)
{
    unsigned addressing = sampler & SAMPLER_ADDRESS_MASK;
    double u = in_pixels(sampler, coordinate, size) - (sampler & SAMPLER_LINEAR ? 0.5 : 0);
    double share = sampler & SAMPLER_LINEAR && isfinite(u) ? u - floor(u) : 0;
    int64_t first = index_of(floor(u));
    Taps taps = {.at = {first, first + 1}, .weights = {1 - share, share}};

    for (unsigned i = 0; i < 2; i++) {
        if (addressing == SAMPLER_REPEAT)
            taps.at[i] = (taps.at[i] % size + size) % size;
        else if (addressing == SAMPLER_CLAMP_TO_EDGE || addressing == SAMPLER_MIRRORED_REPEAT)
            taps.at[i] = clamp_index(taps.at[i], size);
    }
    return taps;
}

static Colour read_tap(const Grid *grid, unsigned sampler, const int64_t *at)
{
    bool must_be_inside =
        (sampler & SAMPLER_ADDRESS_MASK) == SAMPLER_ADDRESS_NONE && !(sampler & SAMPLER_LINEAR);
    Pointer pixel;

    if (must_be_inside ? find_pixel(grid, at, ACTION_READ, &pixel) : locate(grid, at, &pixel))
        return read_pixel(grid->call->site, grid->image, pixel);
    return border_colour(grid->image);
}

Colour sample(const Grid *grid, unsigned sampler, const double *coordinates)
{
    unsigned count = grid->filtered_count;
    Taps taps[3];
    int64_t at[3];

    for (unsigned axis = 0; axis < count; axis++) {
        taps[axis] = find_taps(sampler, coordinates[axis], grid->sizes[axis]);
        at[axis] = taps[axis].at[0];
    }
    if (count < grid->axis_count)
        at[count] = clamp_index(index_of(rint(coordinates[count])), grid->sizes[count]);
    if (!(sampler & SAMPLER_LINEAR))
        return read_tap(grid, sampler, at);

    /* Each bit of `corner` picks the tap along one axis. A pixel of no weight is not read. */
    Colour sum = {0};
    for (unsigned corner = 0; corner < 1U << count; corner++) {
        double weight = 1;
        for (unsigned axis = 0; axis < count; axis++) {
            at[axis] = taps[axis].at[corner >> axis & 1];
            weight *= taps[axis].weights[corner >> axis & 1];
        }
        if (weight == 0)
            continue;

        Colour tap = read_tap(grid, sampler, at);
        for (unsigned i = 0; i < 4; i++) {
            sum.at[i] += weight * tap.at[i];
            sum.is_unwritten[i] |= tap.is_unwritten[i];
        }
    }
    return sum;
}
