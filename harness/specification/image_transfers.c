/* Fills a box inside an image, or moves one by a command of the host. */
#include "core/random.h"
#include "specification/images.h"

typedef struct {
    const char *name;
    TransferMethod method;
    bool from_image, to_image;
} Operation;

static const Operation operations[] = {
    {"fill_image", TRANSFER_FILL, false, true},
    {"copy_image", TRANSFER_COPY, true, true},
    {"copy_image_to_buffer", TRANSFER_COPY, true, false},
    {"copy_buffer_to_image", TRANSFER_COPY, false, true},
    {"host_image", TRANSFER_HOST, true, true},
    {"map_image", TRANSFER_MAP, true, true},
};

/* Where a box lies in one side. Everything counts pixels. */
typedef struct {
    size_t first, row, slice;
} Side;

/* A buffer holds the box packed. In an image it starts at `origin`, as far as there is room. */
static Side side_of(const ProbeBuffer *buffer, const size_t box[3], const size_t origin[3])
{
    const size_t *size = buffer->image.kind ? buffer->image.size : box;
    Side side = {origin[0], size[0], size[0] * size[1]};

    side.first += MIN(origin[1], size[1] - box[1]) * side.row;
    side.first += MIN(origin[2], size[2] - box[2]) * side.slice;
    return side;
}

static size_t pixel_in(Side side, const size_t box[3], size_t k)
{
    return side.first + k % box[0] + k / box[0] % box[1] * side.row +
           k / box[0] / box[1] * side.slice;
}

/* Images of two kinds share one slice, or one row if the rows of either are layers. */
static void choose_box(const Image *from, const Image *to, size_t box[3])
{
    bool has_layered_rows =
        from->kind == CL_MEM_OBJECT_IMAGE1D_ARRAY || to->kind == CL_MEM_OBJECT_IMAGE1D_ARRAY;

    box[0] = 7;
    box[1] = MIN(4, MIN(from->size[1], to->size[1]));
    box[2] = MIN(2, MIN(from->size[2], to->size[2]));
    if (from->kind != to->kind)
        box[2] = 1;
    if (from->kind != to->kind && has_layered_rows)
        box[1] = 1;
}

static void allow_pixel(const Format *format, const ProbeBuffer *buffer, size_t pixel,
                        Allowed *allowed)
{
    const Type *type = format->pixel.scalar;
    for (unsigned lane = 0; lane < format->pixel.lanes; lane++)
        allowed[lane] =
            allow_bits(type, type_load(type, buffer->elements, pixel * format->pixel.lanes + lane));
}

const char *probe_image_transfer(const ProbeRequest *request, const Format *format, Probe *probe)
{
    const Operation *operation = operations;
    Arena *arena = request->arena;
    size_t pixel_size = vector_type_size(format->pixel);
    ProbeBuffer from = image_new("source", request->image, format);
    ProbeBuffer to = image_new(request->name, request->other_image, format);
    size_t box[3];

    while (!g_str_equal(operation->name, request->name)) {
        if (++operation == operations + G_N_ELEMENTS(operations))
            return "there is no such operation on images";
    }
    choose_box(&from.image, &to.image, box);
    from.elements = pixels_draw(arena, request->seed, format, from.count);
    to.elements = pixels_draw(arena, random_mix(request->seed), format, to.count);
    from.image = operation->from_image ? from.image : (Image){0};
    to.image = operation->to_image ? to.image : (Image){0};

    size_t pixels = box[0] * box[1] * box[2];
    Side source = side_of(&from, box, (size_t[]){3, 1, 2});
    Side target = side_of(&to, box, (size_t[]){5, 2, 1});
    bool fills = operation->method == TRANSFER_FILL;
    if (fills)
        from = (ProbeBuffer){"color",
                             {format->component, COMPONENTS},
                             1,
                             colors_draw(arena, request->seed, format, 1)};

    *probe = (Probe){
        .transfer = {operation->method, .from_offset = fills ? 0 : source.first * pixel_size,
                     .to_offset = target.first * pixel_size, .size = pixels * pixel_size,
                     .unit = box[0] * pixel_size, .rows = box[1]},
        .inputs = {from},
        .input_count = 1,
        .operand_count = fills ? 1 : 0,
        .output = to,
        .allowed = ARENA_NEW(arena, Allowed, to.count * format->pixel.lanes),
    };
    for (size_t pixel = 0; pixel < to.count; pixel++)
        allow_pixel(format, &to, pixel, &probe->allowed[pixel * format->pixel.lanes]);
    for (size_t k = 0; k < pixels; k++) {
        Allowed *allowed = &probe->allowed[pixel_in(target, box, k) * format->pixel.lanes];
        if (fills)
            allow_write(format, from.elements, allowed);
        else
            allow_pixel(format, &from, pixel_in(source, box, k), allowed);
    }
    return NULL;
}
