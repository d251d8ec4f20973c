#include "core/image_transfer.h"

#include <stdlib.h>

/* One side of the transfer, in pixels. */
typedef struct {
    cl_mem memory;
    cl_mem_object_type kind;
    size_t origin[3], region[3];
} ImageBox;

static ImageBox image_box(const Memory *memory, size_t offset, const Transfer *t)
{
    const Image *image = &memory->start->image;
    const size_t *size = image->size;

    if (!image->kind)
        return (ImageBox){.memory = memory->inner};
    size_t pixel_size = memory->start->bytes / (size[0] * size[1] * size[2]);
    size_t first = offset / pixel_size;
    return (ImageBox){
        memory->inner, image->kind,
        .origin = {first % size[0], first / size[0] % size[1], first / size[0] / size[1]},
        .region = {t->unit / pixel_size, t->rows, t->size / t->unit / t->rows}};
}

/* The layers of a 1D array are rows of the box, but OpenCL gives them the pitch of a slice. */
static size_t slice_pitch_of(const ImageBox *box, size_t row_pitch)
{
    if (box->kind == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        return row_pitch;
    bool has_slices =
        box->kind == CL_MEM_OBJECT_IMAGE3D || box->kind == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return has_slices ? row_pitch * (box->region[1] + 1) : 0;
}

/* The host's copy has gaps after each row and each slice. */
static cl_int move_image_by_host(cl_command_queue queue, const ImageBox *from, const ImageBox *to,
                                 const Transfer *t)
{
    size_t pitch = t->unit / from->region[0] * (from->region[0] + 3);
    void *bytes = allocate((t->rows + 1) * from->region[2], pitch);
    cl_int code = clEnqueueReadImage(queue, from->memory, CL_TRUE, from->origin, from->region,
                                     pitch, slice_pitch_of(from, pitch), bytes, 0, NULL, NULL);

    if (code == CL_SUCCESS)
        code = clEnqueueWriteImage(queue, to->memory, CL_TRUE, to->origin, to->region, pitch,
                                   slice_pitch_of(to, pitch), bytes, 0, NULL, NULL);
    free(bytes);
    return code;
}

typedef struct {
    char *bytes;
    size_t row_pitch, slice_pitch;
} MappedBox;

static MappedBox map_box(cl_command_queue queue, const ImageBox *box, cl_map_flags flags,
                         cl_int *code)
{
    MappedBox mapped = {0};

    mapped.bytes = clEnqueueMapImage(queue, box->memory, CL_TRUE, flags, box->origin, box->region,
                                     &mapped.row_pitch, &mapped.slice_pitch, 0, NULL, NULL, code);
    if (box->kind == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        mapped.row_pitch = mapped.slice_pitch;
    return mapped;
}

static char *mapped_row(const MappedBox *mapped, size_t row, const Transfer *t)
{
    return mapped->bytes + row / t->rows * mapped->slice_pitch + row % t->rows * mapped->row_pitch;
}

static cl_int move_image_by_map(cl_command_queue queue, const ImageBox *from, const ImageBox *to,
                                const Transfer *t)
{
    cl_int code = CL_SUCCESS;
    MappedBox source = map_box(queue, from, CL_MAP_READ, &code);

    if (!source.bytes)
        return code;
    MappedBox target = map_box(queue, to, CL_MAP_WRITE, &code);
    for (size_t row = 0; target.bytes && row < t->size / t->unit; row++)
        memcpy(mapped_row(&target, row, t), mapped_row(&source, row, t), t->unit);
    if (target.bytes)
        code = clEnqueueUnmapMemObject(queue, to->memory, target.bytes, 0, NULL, NULL);
    cl_int unmapped = clEnqueueUnmapMemObject(queue, from->memory, source.bytes, 0, NULL, NULL);
    return code == CL_SUCCESS ? unmapped : code;
}

cl_int image_transfer(const Executor *on, const Transfer *t)
{
    ImageBox from = image_box(&on->memory[t->from], t->from_offset, t);
    ImageBox to = image_box(&on->memory[t->to], t->to_offset, t);

    if (t->method == TRANSFER_FILL)
        return clEnqueueFillImage(on->queue, to.memory, on->memory[t->from].start->data, to.origin,
                                  to.region, 0, NULL, NULL);
    if (!to.kind)
        return clEnqueueCopyImageToBuffer(on->queue, from.memory, to.memory, from.origin,
                                          from.region, t->to_offset, 0, NULL, NULL);
    if (!from.kind)
        return clEnqueueCopyBufferToImage(on->queue, from.memory, to.memory, t->from_offset,
                                          to.origin, to.region, 0, NULL, NULL);
    if (t->method == TRANSFER_HOST)
        return move_image_by_host(on->queue, &from, &to, t);
    if (t->method == TRANSFER_MAP)
        return move_image_by_map(on->queue, &from, &to, t);
    return clEnqueueCopyImage(on->queue, from.memory, to.memory, from.origin, to.origin, to.region,
                              0, NULL, NULL);
}
