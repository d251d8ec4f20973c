/* The formats of images. */
#include "api/memory.h"
#include "base/half.h"

#include <math.h>

/* Sets of channel types. */
#define TYPE(type) (1u << ((type)-CL_SNORM_INT8))
enum {
    BYTES =
        TYPE(CL_UNORM_INT8) | TYPE(CL_SNORM_INT8) | TYPE(CL_SIGNED_INT8) | TYPE(CL_UNSIGNED_INT8),
    REALS = TYPE(CL_UNORM_INT8) | TYPE(CL_SNORM_INT8) | TYPE(CL_UNORM_INT16) |
            TYPE(CL_SNORM_INT16) | TYPE(CL_HALF_FLOAT) | TYPE(CL_FLOAT),
    PLAIN = BYTES | REALS | TYPE(CL_SIGNED_INT16) | TYPE(CL_UNSIGNED_INT16) |
            TYPE(CL_SIGNED_INT32) | TYPE(CL_UNSIGNED_INT32),
    PACKED = TYPE(CL_UNORM_SHORT_565) | TYPE(CL_UNORM_SHORT_555) | TYPE(CL_UNORM_INT_101010),
    DEPTHS = TYPE(CL_UNORM_INT16) | TYPE(CL_FLOAT),
};

typedef struct {
    cl_channel_order order;
    const char *channels;      /* as they lie in memory */
    unsigned valid, supported; /* the types that OpenCL allows with it, and those that we have */
} ChannelOrder;

static const ChannelOrder orders[] = {
    {CL_R, "r", PLAIN, PLAIN},
    {CL_A, "a", PLAIN, PLAIN},
    {CL_RG, "rg", PLAIN, PLAIN},
    {CL_RA, "ra", PLAIN, PLAIN},
    {CL_RGBA, "rgba", PLAIN | TYPE(CL_UNORM_INT_101010_2), PLAIN},
    {CL_BGRA, "bgra", BYTES, BYTES},
    {CL_ARGB, "argb", BYTES, BYTES},
    {CL_ABGR, "abgr", BYTES, BYTES},
    {CL_INTENSITY, "r", REALS, REALS},
    {CL_LUMINANCE, "r", REALS, REALS},
    {CL_DEPTH, "r", DEPTHS, DEPTHS},
    {CL_sRGBA, "rgba", TYPE(CL_UNORM_INT8), TYPE(CL_UNORM_INT8)},
    {CL_sBGRA, "bgra", TYPE(CL_UNORM_INT8), TYPE(CL_UNORM_INT8)},
    {CL_sRGB, "rgb", TYPE(CL_UNORM_INT8), 0},
    {CL_sRGBx, "rgbx", TYPE(CL_UNORM_INT8), 0},
    {CL_Rx, "rx", PLAIN, 0},
    {CL_RGx, "rgx", PLAIN, 0},
    {CL_RGB, "rgb", PACKED, 0},
    {CL_RGBx, "rgbx", PACKED, 0},
};

/* NULL if OpenCL has no such format. */
static const ChannelOrder *order_of(const cl_image_format *format)
{
    const cl_channel_type type = format->image_channel_data_type;

    if (type < CL_SNORM_INT8 || type > CL_UNORM_INT_101010_2)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i].order == format->image_channel_order && orders[i].valid & TYPE(type))
            return &orders[i];
    }
    return NULL;
}

static size_t channel_size(cl_channel_type type)
{
    if (TYPE(type) & BYTES)
        return 1;
    return type == CL_SIGNED_INT32 || type == CL_UNSIGNED_INT32 || type == CL_FLOAT ? 4 : 2;
}

size_t pixel_size_of(const cl_image_format *format)
{
    const ChannelOrder *order = order_of(format);
    const cl_channel_type type = format->image_channel_data_type;

    if (!order)
        return 0;
    if (TYPE(type) & PLAIN)
        return strlen(order->channels) * channel_size(type);
    return type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555 ? 2 : 4;
}

static bool is_srgb(const cl_image_format *format)
{
    return format->image_channel_order == CL_sRGBA || format->image_channel_order == CL_sBGRA;
}

bool is_image_type(cl_mem_object_type type)
{
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

bool is_supported_format(const cl_image_format *format, cl_mem_object_type type, cl_mem_flags flags)
{
    const ChannelOrder *order = order_of(format);

    if (!order || !(order->supported & TYPE(format->image_channel_data_type)))
        return false;
    if (order->order == CL_DEPTH)
        return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;

    /* Writing sRGB is an extension. */
    return !is_srgb(format) || !(flags & (CL_MEM_WRITE_ONLY | CL_MEM_KERNEL_READ_AND_WRITE));
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format *formats, cl_uint *count_out)
{
    cl_uint count = 0;

    ENTER();
    TRY(check_handle(context, KIND_CONTEXT));
    TRY(check_memory_flags(flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE));
    REQUIRE(is_image_type(type), CL_INVALID_VALUE, "OpenCL has no such type of image");
    REQUIRE(room || !formats, CL_INVALID_VALUE, "the answer has no room");

    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        for (cl_channel_type channel = CL_SNORM_INT8; channel <= CL_FLOAT; channel++) {
            cl_image_format format = {orders[i].order, channel};
            if (!is_supported_format(&format, type, flags))
                continue;
            if (formats && count < room)
                formats[count] = format;
            count++;
        }
    }
    if (count_out)
        *count_out = count;
    return CL_SUCCESS;
}

typedef union {
    cl_float real;
    cl_int integer;
    cl_uint bits;
} Channel;

static cl_uint normalize(float real, float least, float most)
{
    return isnan(real) ? 0 : (cl_uint)lrintf(fminf(fmaxf(real, least), 1) * most);
}

static cl_uint encode_channel(cl_channel_type type, Channel value)
{
    switch (type) {
    case CL_UNORM_INT8:
        return normalize(value.real, 0, UINT8_MAX);
    case CL_UNORM_INT16:
        return normalize(value.real, 0, UINT16_MAX);
    case CL_SNORM_INT8:
        return normalize(value.real, -1, INT8_MAX);
    case CL_SNORM_INT16:
        return normalize(value.real, -1, INT16_MAX);
    case CL_UNSIGNED_INT8:
        return LESSER(value.bits, UINT8_MAX);
    case CL_UNSIGNED_INT16:
        return LESSER(value.bits, UINT16_MAX);
    case CL_SIGNED_INT8:
        return (cl_uint)GREATER(LESSER(value.integer, INT8_MAX), INT8_MIN);
    case CL_SIGNED_INT16:
        return (cl_uint)GREATER(LESSER(value.integer, INT16_MAX), INT16_MIN);
    case CL_HALF_FLOAT:
        return half_from_double(value.real);
    default:
        return value.bits;
    }
}

static float srgb_from_linear(float linear)
{
    return linear < 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

void encode_fill_color(const cl_image_format *format, const void *color, uint8_t *pixel)
{
    static const char rgba[] = "rgba";
    const cl_channel_type type = format->image_channel_data_type;

    for (const char *name = order_of(format)->channels; *name; name++) {
        Channel value;
        memcpy(&value, (const Channel *)color + (strchr(rgba, *name) - rgba), sizeof value);
        if (is_srgb(format) && *name != 'a')
            value.real = srgb_from_linear(value.real);

        cl_uint bits = encode_channel(type, value);
        memcpy(pixel, &bits, channel_size(type));
        pixel += channel_size(type);
    }
}
