/* Reads, writes, copies and fills of images. */
#include "api/command.h"

static cl_int pixels_of(const Command *command, cl_mem image, const size_t *origin,
                        const size_t *extent, Region *region)
{
    TRY(check_image(image, context_of(command)));
    return image_region(image, origin, extent, region);
}

/* As many bytes of a buffer as `pixels` has, with no gaps between its rows. */
static cl_int packed_pixels(const Command *command, cl_mem buffer, size_t offset,
                            const Region *pixels, Region *region)
{
    TRY(check_buffer(buffer, context_of(command)));
    REQUIRE(pixels->memory->parent != buffer, CL_INVALID_MEM_OBJECT,
            "the image was made from this buffer");
    TRY(buffer_region(buffer, offset, pixels->width * pixels->rows * pixels->slices, region));
    region->width = pixels->width;
    region->rows = pixels->rows;
    region->slices = pixels->slices;
    region->row_pitch = pixels->width;
    region->slice_pitch = pixels->width * pixels->rows;
    return CL_SUCCESS;
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                          const size_t *origin, const size_t *extent, size_t row_pitch,
                          size_t slice_pitch, void *to, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_READ_IMAGE);
    command.request.blocks = blocks;
    TRY(check_command(&command));
    TRY(pixels_of(&command, image, origin, extent, &command.from));
    TRY(check_host_access(image, true, false));
    TRY(host_image_region(&command.from, to, row_pitch, slice_pitch, &command.to));
    return submit_copy(&command);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                           const size_t *origin, const size_t *extent, size_t row_pitch,
                           size_t slice_pitch, const void *from, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_WRITE_IMAGE);
    command.request.blocks = blocks;
    TRY(check_command(&command));
    TRY(pixels_of(&command, image, origin, extent, &command.to));
    TRY(check_host_access(image, false, true));
    TRY(host_image_region(&command.to, from, row_pitch, slice_pitch, &command.from));
    return submit_copy(&command);
}

/* The layers of a 1D array are slices, but may be copied to and from the rows of another image. */
static void make_slices_rows(Region *region)
{
    if (region->rows > 1)
        return;
    region->rows = region->slices;
    region->row_pitch = region->slice_pitch;
    region->slices = 1;
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                          const size_t *to_origin, const size_t *extent, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_COPY_IMAGE);
    TRY(check_command(&command));
    TRY(pixels_of(&command, from, from_origin, extent, &command.from));
    TRY(pixels_of(&command, to, to_origin, extent, &command.to));
    REQUIRE(memcmp(&from->image.format, &to->image.format, sizeof(cl_image_format)) == 0,
            CL_IMAGE_FORMAT_MISMATCH, "the images have different formats");
    make_slices_rows(&command.from);
    make_slices_rows(&command.to);
    return submit_disjoint_copy(&command);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                  const size_t *origin, const size_t *extent, size_t offset,
                                  EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_COPY_IMAGE_TO_BUFFER);
    TRY(check_command(&command));
    TRY(pixels_of(&command, image, origin, extent, &command.from));
    TRY(packed_pixels(&command, buffer, offset, &command.from, &command.to));
    return submit_disjoint_copy(&command);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t *origin, const size_t *extent,
                                  EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_COPY_BUFFER_TO_IMAGE);
    TRY(check_command(&command));
    TRY(pixels_of(&command, image, origin, extent, &command.to));
    TRY(packed_pixels(&command, buffer, offset, &command.to, &command.from));
    return submit_disjoint_copy(&command);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color,
                          const size_t *origin, const size_t *extent, EVENT_PARAMETERS)
{
    uint8_t pixel[sizeof(cl_float4)];

    ENTER();
    NEW_COMMAND(command, CL_COMMAND_FILL_IMAGE);
    TRY(check_command(&command));
    TRY(pixels_of(&command, image, origin, extent, &command.to));
    REQUIRE(color, CL_INVALID_VALUE, "the color is null");
    encode_fill_color(&image->image, color, pixel);
    TRY(set_pattern(&command, pixel, image->image.pixel_size));
    return submit(&command);
}
