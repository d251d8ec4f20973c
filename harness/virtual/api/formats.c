/* The formats of images. */
#include "api/memory.h"
#include "builtins/pixels.h"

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
    unsigned channels;
    unsigned types; /* that OpenCL allows with it */
    bool is_missing;
} ChannelOrder;

static const ChannelOrder orders[] = {
    {CL_R, 1, PLAIN},
    {CL_A, 1, PLAIN},
    {CL_RG, 2, PLAIN},
    {CL_RA, 2, PLAIN},
    {CL_RGB, 3, PACKED},
    {CL_RGBx, 4, PACKED},
    {CL_RGBA, 4, PLAIN | TYPE(CL_UNORM_INT_101010_2)},
    {CL_BGRA, 4, BYTES},
    {CL_ARGB, 4, BYTES},
    {CL_ABGR, 4, BYTES},
    {CL_INTENSITY, 1, REALS},
    {CL_LUMINANCE, 1, REALS},
    {CL_DEPTH, 1, DEPTHS},
    {CL_sRGBA, 4, TYPE(CL_UNORM_INT8)},
    {CL_sBGRA, 4, TYPE(CL_UNORM_INT8)},
    {CL_sRGB, 3, TYPE(CL_UNORM_INT8), .is_missing = true},
    {CL_sRGBx, 4, TYPE(CL_UNORM_INT8), .is_missing = true},
    {CL_Rx, 2, PLAIN, .is_missing = true},
    {CL_RGx, 3, PLAIN, .is_missing = true},
};

/* NULL if OpenCL has no such format. */
static const ChannelOrder *order_of(const cl_image_format *format)
{
    const cl_channel_type type = format->image_channel_data_type;

    if (type < CL_SNORM_INT8 || type > CL_UNORM_INT_101010_2)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i].order == format->image_channel_order && orders[i].types & TYPE(type))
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
        return order->channels * channel_size(type);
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

    if (!order || order->is_missing)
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
    TRY(check_handle(context, HANDLE_CONTEXT));
    TRY(check_memory_flags(flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE));
    REQUIRE(is_image_type(type), CL_INVALID_VALUE, "OpenCL has no such type of image");
    REQUIRE(room || !formats, CL_INVALID_VALUE, "the answer has no room");

    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        for (cl_uint channel = CL_SNORM_INT8; channel <= CL_UNORM_INT_101010_2; channel++) {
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

void encode_fill_color(const Image *image, const void *color, uint8_t *pixel)
{
    union {
        cl_float reals[4];
        cl_int integers[4];
        cl_uint naturals[4];
    } given = {0};
    Colour colour = {0};
    Value bytes;

    memcpy(&given, color, image->format.image_channel_order == CL_DEPTH ? 4 : sizeof given);
    for (int i = 0; i < 4; i++) {
        if (colour_kind(image) == KIND_FLOAT)
            colour.at[i] = given.reals[i];
        else if (colour_kind(image) == KIND_SIGNED)
            colour.at[i] = given.integers[i];
        else
            colour.at[i] = given.naturals[i];
    }
    encode_pixel(image, &colour, &bytes);
    memcpy(pixel, bytes.bits, image->pixel_size);
}
