#include "specification/pixels.h"

#include "core/random.h"
#include "specification/function.h"

#include <math.h>

#define READ_ULPS 1.5    /* of a normalized integer */
#define WRITE_ERROR 0.6L /* likewise, in steps of the integer */

static const ChannelOrder orders[] = {
    {"r", CL_R, "r", "0zzu"},
    {"a", CL_A, "a", "zzz0"},
    {"rg", CL_RG, "rg", "01zu"},
    {"ra", CL_RA, "ra", "0zz1"},
    {"rgba", CL_RGBA, "rgba", "0123"},
    {"bgra", CL_BGRA, "bgra", "2103"},
    {"argb", CL_ARGB, "argb", "1230"},
    {"intensity", CL_INTENSITY, "r", "0000"},
    {"luminance", CL_LUMINANCE, "r", "000u"},
    {"srgba", ORDER_SRGBA, "rgba", "0123"},
};

static const ChannelType channels[] = {
    {"unorm8", CL_UNORM_INT8, &type_uchar, true}, {"unorm16", CL_UNORM_INT16, &type_ushort, true},
    {"snorm8", CL_SNORM_INT8, &type_char, true},  {"snorm16", CL_SNORM_INT16, &type_short, true},
    {"half", CL_HALF_FLOAT, &type_half},          {"float", CL_FLOAT, &type_float},
    {"int8", CL_SIGNED_INT8, &type_char},         {"int16", CL_SIGNED_INT16, &type_short},
    {"int32", CL_SIGNED_INT32, &type_int},        {"uint8", CL_UNSIGNED_INT8, &type_uchar},
    {"uint16", CL_UNSIGNED_INT16, &type_ushort},  {"uint32", CL_UNSIGNED_INT32, &type_uint},
};

const char *format_find(const ProbeRequest *request, Format *format)
{
    *format = (Format){0};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        if (g_str_equal(orders[i].name, request->order))
            format->order = &orders[i];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(channels); i++) {
        if (g_str_equal(channels[i].name, request->channel))
            format->channel = &channels[i];
    }
    if (!format->order || !format->channel)
        return "there is no such channel order or channel type";

    const Type *type = format->channel->type;
    format->pixel = (VectorType){type, (unsigned)strlen(format->order->stored)};
    format->component = type->kind == TYPE_SIGNED ? &type_int : &type_uint;
    if (type->kind == TYPE_FLOAT || format->channel->normalized)
        format->component = &type_float;
    return NULL;
}

ProbeBuffer image_new(const char *name, cl_mem_object_type kind, const Format *format)
{
    Image image = {kind, {format->order->order, format->channel->channel_type}, {13, 7, 5}};

    if (kind == CL_MEM_OBJECT_IMAGE1D || kind == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        image = (Image){kind, image.format, {37, 1, 1}};
    if (kind == CL_MEM_OBJECT_IMAGE1D_ARRAY || kind == CL_MEM_OBJECT_IMAGE2D)
        image.size[2] = 1;
    return (ProbeBuffer){name, format->pixel, image.size[0] * image.size[1] * image.size[2],
                         .image = image};
}

/* The integer that a normalized channel has for 1. */
static Real scale_of(const Format *format)
{
    return type_to_real(format->channel->type, type_highest(format->channel->type));
}

/* From -1 to 1, and no denormal even as a half. */
static Real draw_share(uint64_t random)
{
    Real share = ldexpl((Real)random, -63) - 1;
    return fabsl(share) < type_least_normal(&type_half) ? 0 : share;
}

void *pixels_draw(Arena *arena, uint64_t seed, const Format *format, uint64_t count)
{
    const Type *type = format->channel->type;
    const uint64_t ends[] = {0, type_lowest(type), type_highest(type)};
    void *pixels = arena_alloc(arena, count * format->pixel.lanes, type->size);

    for (uint64_t k = 0; k < count * format->pixel.lanes; k++) {
        uint64_t bits = random_at(seed, k);
        uint64_t choice = random_mix(bits) % 16;
        if (type->kind == TYPE_FLOAT)
            bits = type_from_real(type, draw_share(bits));
        else if (choice < G_N_ELEMENTS(ends))
            bits = ends[choice];
        type_store(type, pixels, k, bits);
    }
    return pixels;
}

static bool is_srgb(const Format *format, unsigned component)
{
    return format->order->order == ORDER_SRGBA && component < 3;
}

static Real from_srgb(Real share)
{
    return share <= 0.04045L ? share / 12.92L : powl((share + 0.055L) / 1.055L, 2.4L);
}

static Real to_srgb(Real share)
{
    return share <= 0.0031308L ? share * 12.92L : 1.055L * powl(share, 1 / 2.4L) - 0.055L;
}

Real pixel_read(const Format *format, const void *pixel, unsigned component)
{
    const Type *type = format->channel->type;
    char channel = format->order->read[component];

    if (channel == 'u')
        return 1;
    if (channel == 'z' || !pixel)
        return 0;
    Real stored = type_to_real(type, type_load(type, pixel, (uint64_t)(channel - '0')));
    if (!format->channel->normalized)
        return stored;
    Real share = fmaxl(stored / scale_of(format), -1);
    return is_srgb(format, component) ? from_srgb(share) : share;
}

Allowed allow_read(const Format *format, unsigned component, Real exact)
{
    const Type *type = format->component;

    /* Converted back, it must be within half a step of the stored integer. */
    if (is_srgb(format, component))
        return allow_within(type, exact,
                            from_srgb(to_srgb(exact) + 0.5L / scale_of(format)) - exact);
    if (format->channel->normalized && exact != 0 && fabsl(exact) != 1)
        return allow_ulps(type, exact, READ_ULPS);
    return allow_within(type, exact, 0);
}

void *colors_draw(Arena *arena, uint64_t seed, const Format *format, uint64_t count)
{
    static const Real ends[] = {0, 1, -1, 0.5L, 3, -3, 1e4L, -1e4L};
    const Type *type = format->component;
    void *colors = arena_alloc(arena, count * COMPONENTS, type->size);

    for (uint64_t k = 0; k < count * COMPONENTS; k++) {
        uint64_t random = random_at(seed, k);
        uint64_t choice = random_mix(random) % 32;
        Real real = choice < G_N_ELEMENTS(ends) ? ends[choice] : draw_share(random);
        uint64_t whole = draw_operand((Draw){seed, k, .attempt = 1}, type, 0);
        type_store(type, colors, k, type == &type_float ? type_from_real(type, real) : whole);
    }
    return colors;
}

static Allowed allow_channel(const Format *format, Real value)
{
    const Type *type = format->channel->type;
    Real scale = scale_of(format);

    /* Below -1, a signed channel may saturate at either of the two integers that stand for -1. */
    if (format->channel->normalized) {
        Allowed allowed = allow_within(type, value * scale, WRITE_ERROR);
        allow_also(&allowed, allow_within(type, fmaxl(value, -1) * scale, 0));
        return allowed;
    }
    Allowed allowed = allow_within(type, value, 0);
    if (type == &type_half)
        allow_also(&allowed, allow_bits(type, round_to_type(type, value, ROUND_TO_ZERO)));
    return allowed;
}

void allow_write(const Format *format, const void *color, Allowed *allowed)
{
    static const char components[] = "rgba";

    for (unsigned lane = 0; lane < format->pixel.lanes; lane++) {
        ptrdiff_t component = strchr(components, format->order->stored[lane]) - components;
        uint64_t bits = type_load(format->component, color, (uint64_t)component);
        allowed[lane] = allow_channel(format, type_to_real(format->component, bits));
    }
}
