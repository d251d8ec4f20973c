#include "builtins/pixels.h"

#include "builtins/special.h"

typedef struct {
    Kind kind;
    unsigned size; /* of a channel, or of a packed pixel */
    bool is_normalized;
    struct {
        unsigned shift, width;
    } fields[4]; /* the channels of a packed pixel */
} ChannelType;

#define TYPE(name) [(name)-CL_SNORM_INT8]
static const ChannelType channel_types[] = {
    TYPE(CL_SNORM_INT8) = {KIND_SIGNED, 1, true},
    TYPE(CL_SNORM_INT16) = {KIND_SIGNED, 2, true},
    TYPE(CL_UNORM_INT8) = {KIND_UNSIGNED, 1, true},
    TYPE(CL_UNORM_INT16) = {KIND_UNSIGNED, 2, true},
    TYPE(CL_UNORM_SHORT_565) = {KIND_UNSIGNED, 2, true, {{11, 5}, {5, 6}, {0, 5}}},
    TYPE(CL_UNORM_SHORT_555) = {KIND_UNSIGNED, 2, true, {{10, 5}, {5, 5}, {0, 5}}},
    TYPE(CL_UNORM_INT_101010) = {KIND_UNSIGNED, 4, true, {{20, 10}, {10, 10}, {0, 10}}},
    TYPE(CL_UNORM_INT_101010_2) = {KIND_UNSIGNED, 4, true, {{22, 10}, {12, 10}, {2, 10}, {0, 2}}},
    TYPE(CL_SIGNED_INT8) = {KIND_SIGNED, 1},
    TYPE(CL_SIGNED_INT16) = {KIND_SIGNED, 2},
    TYPE(CL_SIGNED_INT32) = {KIND_SIGNED, 4},
    TYPE(CL_UNSIGNED_INT8) = {KIND_UNSIGNED, 1},
    TYPE(CL_UNSIGNED_INT16) = {KIND_UNSIGNED, 2},
    TYPE(CL_UNSIGNED_INT32) = {KIND_UNSIGNED, 4},
    TYPE(CL_HALF_FLOAT) = {KIND_FLOAT, 2},
    TYPE(CL_FLOAT) = {KIND_FLOAT, 4},
};

enum {
    NONE = -1
};

typedef struct {
    int channels[4]; /* where red, green, blue and alpha lie in a pixel */
    bool has_clear_border;
    bool is_srgb;
} ChannelOrder;

#define ORDER(name) [(name)-CL_R]
static const ChannelOrder channel_orders[] = {
    ORDER(CL_R) = {{0, NONE, NONE, NONE}},
    ORDER(CL_Rx) = {{0, NONE, NONE, NONE}, .has_clear_border = true},
    ORDER(CL_DEPTH) = {{0, NONE, NONE, NONE}},
    ORDER(CL_A) = {{NONE, NONE, NONE, 0}, .has_clear_border = true},
    ORDER(CL_INTENSITY) = {{0, 0, 0, 0}, .has_clear_border = true},
    ORDER(CL_LUMINANCE) = {{0, 0, 0, NONE}},
    ORDER(CL_RG) = {{0, 1, NONE, NONE}},
    ORDER(CL_RGx) = {{0, 1, NONE, NONE}, .has_clear_border = true},
    ORDER(CL_RA) = {{0, NONE, NONE, 1}, .has_clear_border = true},
    ORDER(CL_RGB) = {{0, 1, 2, NONE}},
    ORDER(CL_RGBx) = {{0, 1, 2, NONE}, .has_clear_border = true},
    ORDER(CL_RGBA) = {{0, 1, 2, 3}, .has_clear_border = true},
    ORDER(CL_BGRA) = {{2, 1, 0, 3}, .has_clear_border = true},
    ORDER(CL_ARGB) = {{1, 2, 3, 0}, .has_clear_border = true},
    ORDER(CL_ABGR) = {{3, 2, 1, 0}, .has_clear_border = true},
    ORDER(CL_sRGB) = {{0, 1, 2, NONE}, .is_srgb = true},
    ORDER(CL_sRGBx) = {{0, 1, 2, NONE}, .has_clear_border = true, .is_srgb = true},
    ORDER(CL_sRGBA) = {{0, 1, 2, 3}, .has_clear_border = true, .is_srgb = true},
    ORDER(CL_sBGRA) = {{2, 1, 0, 3}, .has_clear_border = true, .is_srgb = true},
};

static const ChannelType *channel_type(const Image *image)
{
    return &channel_types[image->format.image_channel_data_type - CL_SNORM_INT8];
}

static const ChannelOrder *channel_order(const Image *image)
{
    return &channel_orders[image->format.image_channel_order - CL_R];
}

/* Where a channel lies: in which lane of the pixel, and in which bits of that lane. */
typedef struct {
    Type type;
    unsigned lane, shift;
    uint64_t mask;
    double one; /* the number that stands for 1.0, if it is normalized */
} Channel;

static Channel find_channel(const ChannelType *type, unsigned index)
{
    bool is_packed = type->fields[0].width;
    unsigned width = is_packed ? type->fields[index].width : 8 * type->size;

    return (Channel){
        .type = {.kind = type->kind, .lanes = 4, .size = type->size},
        .lane = is_packed ? 0 : index,
        .shift = type->fields[index].shift,
        .mask = low_bits(width),
        .one = (double)low_bits(width - (type->kind == KIND_SIGNED)),
    };
}

static double from_srgb(double level)
{
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

static double to_srgb(double level)
{
    return level < 0.0031308 ? level * 12.92 : 1.055 * pow(level, 1 / 2.4) - 0.055;
}

Kind colour_kind(const Image *image)
{
    const ChannelType *type = channel_type(image);
    return type->is_normalized ? KIND_FLOAT : type->kind;
}

Colour border_colour(const Image *image)
{
    return (Colour){.at[ALPHA] = channel_order(image)->has_clear_border ? 0 : 1};
}

Colour read_pixel(unsigned site, const Image *image, Pointer pixel)
{
    const ChannelType *type = channel_type(image);
    const ChannelOrder *order = channel_order(image);
    Colour colour = {.at[ALPHA] = 1};
    Value bytes;

    machine_read(site, pixel, image->pixel_size, 1, bytes.bits, bytes.unwritten);
    for (unsigned i = 0; i < 4; i++) {
        if (order->channels[i] == NONE)
            continue;

        Channel channel = find_channel(type, order->channels[i]);
        Word word = get_lane(&bytes, channel.type, channel.lane);
        double level = real_of(word.bits >> channel.shift & channel.mask, channel.type);
        if (type->is_normalized)
            level = larger(level / channel.one, -1);
        colour.at[i] = order->is_srgb && i != ALPHA ? from_srgb(level) : level;
        colour.is_unwritten[i] = word.unwritten >> channel.shift & channel.mask;
    }
    return colour;
}

static uint64_t encode(double level, const Channel *channel, bool is_normalized)
{
    if (channel->type.kind == KIND_FLOAT)
        return bits_of(level, channel->type);
    if (is_normalized && isnan(level))
        return 0;
    if (is_normalized)
        level = rint(level * channel->one);
    level = smaller(larger(level, (double)lowest(channel->type)), channel->one);
    return bits_of(level, channel->type) & channel->mask;
}

void encode_pixel(const Image *image, const Colour *colour, Value *bytes)
{
    const ChannelType *type = channel_type(image);
    const ChannelOrder *order = channel_order(image);

    memset(bytes->bits, 0, image->pixel_size);
    memset(bytes->unwritten, 0, image->pixel_size);
    for (unsigned i = 0; i < 4; i++) {
        /* An intensity or a luminance is taken from red. */
        if (order->channels[i] == NONE || (i > 0 && order->channels[i] == order->channels[0]))
            continue;

        Channel channel = find_channel(type, order->channels[i]);
        double level = order->is_srgb && i != ALPHA ? to_srgb(colour->at[i]) : colour->at[i];
        Word word = get_lane(bytes, channel.type, channel.lane);
        word.bits |= encode(level, &channel, type->is_normalized) << channel.shift;
        if (colour->is_unwritten[i])
            word.unwritten |= channel.mask << channel.shift;
        set_lane(bytes, channel.type, channel.lane, word);
    }
}
