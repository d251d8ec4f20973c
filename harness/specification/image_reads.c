/* Reads an image through a sampler, or without one. */
#include "core/random.h"
#include "specification/images.h"

#include <math.h>

enum {
    READS = 256,
    EIGHTHS = 8, /* coordinates are multiples of an eighth of a pixel */
};

/* OpenCL sets no precision for a linear filter, and GPUs have weights of 8 bits. A wrong pixel or
 * a wrong weight is off by far more than this. */
#define FILTER_ERROR (1.0L / 32)

typedef struct {
    const Format *format;
    const ImageKind *kind;
    const ProbeBuffer *image;
    Sampler sampler;
    bool whole_numbers;
} Reader;

/* ---- Coordinates ---- */

static Real draw_layer(const Reader *reader, int64_t layers, uint64_t random)
{
    if (reader->sampler.addressing == CL_ADDRESS_NONE)
        return (Real)(random % (uint64_t)layers);
    if (reader->whole_numbers)
        return (Real)(random % (uint64_t)(layers + 4)) - 2;
    return (Real)(random % (uint64_t)(4 * (layers + 4))) / 4 - 2;
}

/* In pixels. Normalized coordinates have no set precision, so they keep off a pixel's edge. */
static Real draw_position(const Reader *reader, int64_t size, uint64_t random)
{
    bool is_linear = reader->sampler.filter == CL_FILTER_LINEAR;
    uint64_t region = random % 4;
    uint64_t eighths = random / 4 % EIGHTHS;
    int64_t pixel = (int64_t)(random / 32 % (uint64_t)size);

    if (reader->whole_numbers)
        eighths = 0;
    else if (reader->sampler.normalized || is_linear)
        eighths |= 1;
    Real position = (Real)pixel + (Real)eighths / EIGHTHS;
    if (reader->sampler.addressing == CL_ADDRESS_NONE)
        return is_linear ? fminl(fmaxl(position, 0.625L), (Real)size - 0.625L) : position;
    if (region == 0) /* next to an edge */
        return (Real)(pixel % 2 * size - pixel / 2 % 2) + (Real)eighths / EIGHTHS;
    if (region == 1) /* up to two widths outside */
        return position + (Real)size * ((Real)(random_mix(random) % 5) - 2);
    return position;
}

/* ---- What they are read as ---- */

/* The pixel that `index` stands for along an axis, or -1 for the border. */
static int64_t address(cl_addressing_mode addressing, int64_t index, int64_t size)
{
    int64_t turn = (index % (2 * size) + 2 * size) % (2 * size);

    switch (addressing) {
    case CL_ADDRESS_CLAMP_TO_EDGE:
        return CLAMP(index, 0, size - 1);
    case CL_ADDRESS_REPEAT:
        return turn % size;
    case CL_ADDRESS_MIRRORED_REPEAT:
        return turn < size ? turn : 2 * size - 1 - turn;
    default:
        return index >= 0 && index < size ? index : -1;
    }
}

static Real read_at(const Reader *reader, const int64_t indices[3], unsigned component)
{
    const size_t *size = reader->image->image.size;
    VectorType pixel = reader->format->pixel;
    int64_t place = 0;

    for (unsigned axis = 3; axis-- > 0;) {
        cl_addressing_mode addressing =
            axis < reader->kind->axes ? reader->sampler.addressing : CL_ADDRESS_CLAMP_TO_EDGE;
        int64_t index = address(addressing, indices[axis], (int64_t)size[axis]);
        if (index < 0)
            return pixel_read(reader->format, NULL, component);
        place = place * (int64_t)size[axis] + index;
    }
    return pixel_read(
        reader->format,
        (const char *)reader->image->elements + (size_t)place * vector_type_size(pixel), component);
}

static Allowed allow_sample(const Reader *reader, const Real positions[3], unsigned component)
{
    unsigned axes = reader->kind->axes;
    int64_t indices[3];
    Real sum = 0;

    for (unsigned axis = 0; axis < 3; axis++)
        indices[axis] = (int64_t)(axis < axes ? floorl(positions[axis]) : rintl(positions[axis]));
    if (reader->sampler.filter == CL_FILTER_NEAREST)
        return allow_read(reader->format, component, read_at(reader, indices, component));

    for (unsigned corner = 0; corner < 1U << axes; corner++) {
        Real weight = 1;
        for (unsigned axis = 0; axis < axes; axis++) {
            Real center = positions[axis] - 0.5L;
            indices[axis] = (int64_t)floorl(center) + (corner >> axis & 1);
            weight *= 1 - fabsl(center - (Real)indices[axis]);
        }
        sum += weight * read_at(reader, indices, component);
    }
    return allow_within(&type_float, sum, FILTER_ERROR);
}

static void draw_reads(const Reader *reader, uint64_t seed, const Type *type, void *coordinates,
                       Allowed *allowed)
{
    const ImageKind *kind = reader->kind;
    const size_t *size = reader->image->image.size;

    for (uint64_t i = 0; i < READS; i++) {
        Real positions[3] = {0};
        for (unsigned axis = 0; axis < kind->axes + kind->is_array; axis++) {
            uint64_t random = random_at(random_at(seed, i), axis);
            bool is_layer = axis == kind->axes;
            Real unit = reader->sampler.normalized && !is_layer ? (Real)size[axis] : 1;

            positions[axis] = is_layer ? draw_layer(reader, (int64_t)size[axis], random)
                                       : draw_position(reader, (int64_t)size[axis], random);
            type_store(type, coordinates, i * COMPONENTS + axis,
                       round_to_type(type, positions[axis] / unit, ROUND_NEAREST));
        }
        for (unsigned component = 0; component < COMPONENTS; component++)
            allowed[i * COMPONENTS + component] = allow_sample(reader, positions, component);
    }
}

/* ---- The kernel ---- */

static char *kernel_of(const ProbeRequest *request, const Reader *reader, const Type *coordinate)
{
    static const char *const modes[] = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT",
                                        "MIRRORED_REPEAT"};
    const Sampler *sampler = &reader->sampler;
    bool has_sampler = request->coordinates != COORDINATES_WITHOUT_SAMPLER;
    GString *out = g_string_new(NULL);

    if (has_sampler && request->literal)
        g_string_printf(out,
                        "constant sampler_t sampler = CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%s | "
                        "CLK_FILTER_%s;\n\n",
                        sampler->normalized ? "TRUE" : "FALSE",
                        modes[sampler->addressing - CL_ADDRESS_NONE],
                        sampler->filter == CL_FILTER_LINEAR ? "LINEAR" : "NEAREST");
    g_string_append_printf(out,
                           "kernel void " PROBE_KERNEL
                           "(global const %s4 *at, read_only %s image, global %s4 *colors%s)\n"
                           "{\n"
                           "    size_t i = get_global_id(0);\n"
                           "    colors[i] = %s(image, %sat[i].%s);\n"
                           "}\n",
                           coordinate->name, reader->kind->type_name,
                           reader->format->component->name,
                           has_sampler && !request->literal ? ", sampler_t sampler" : "",
                           request->name, has_sampler ? "sampler, " : "", reader->kind->lanes);
    return g_string_free(out, FALSE);
}

static const char *check_request(const ProbeRequest *request, const Format *format)
{
    const Sampler *sampler = &request->sampler;
    bool is_linear = sampler->filter == CL_FILTER_LINEAR;
    bool has_sampler = request->coordinates != COORDINATES_WITHOUT_SAMPLER;

    if (!g_str_equal(request->name + strlen("read_image"), format_suffix(format)))
        return "this function does not read that channel type";
    if (is_linear && format->component != &type_float)
        return "only floats can be filtered";
    if (request->coordinates != COORDINATES_FLOAT && (is_linear || sampler->normalized))
        return "whole coordinates are neither normalized nor filtered";
    if (!has_sampler && sampler->addressing != CL_ADDRESS_NONE)
        return "a read without a sampler has no addressing mode";
    if (has_sampler && request->image == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return "an image over a buffer takes no sampler";
    return NULL;
}

const char *probe_image_read(const ProbeRequest *request, const Format *format, Probe *probe)
{
    Arena *arena = request->arena;
    ProbeBuffer image = image_new("image", request->image, format);
    Reader reader = {format, image_kind(request->image), &image, request->sampler,
                     request->coordinates != COORDINATES_FLOAT};
    const Type *coordinate = reader.whole_numbers ? &type_int : &type_float;
    void *coordinates = arena_alloc(arena, (size_t)READS * COMPONENTS, coordinate->size);
    const char *mistake = check_request(request, format);

    if (mistake)
        return mistake;
    image.access = CL_MEM_READ_ONLY;
    image.elements = pixels_draw(arena, request->seed, format, image.count);
    *probe = (Probe){
        .source = arena_keep(arena, kernel_of(request, &reader, coordinate)),
        .range = probe_range(READS),
        .inputs = {{"at", {coordinate, COMPONENTS}, READS, coordinates}, image},
        .input_count = 2,
        .operand_count = 1,
        .output = {request->name, {format->component, COMPONENTS}, READS},
        .has_sampler = request->coordinates != COORDINATES_WITHOUT_SAMPLER && !request->literal,
        .sampler = request->sampler,
        .allowed = ARENA_NEW(arena, Allowed, (size_t)READS * COMPONENTS),
    };
    draw_reads(&reader, random_mix(request->seed), coordinate, coordinates, probe->allowed);
    return NULL;
}
