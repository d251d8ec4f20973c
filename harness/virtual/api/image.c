#include "api/memory.h"
#include "api/platform.h"

bool has_slices(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static bool has_height(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
}

static bool has_layers(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

cl_int check_image(cl_mem image, cl_context context)
{
    TRY(check_member(image, HANDLE_MEMORY, context));
    REQUIRE(image->type != CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT, "this is no image");
    return CL_SUCCESS;
}

/* All pixels of an image that lies at `start`. */
static Region all_pixels(const Image *image, cl_mem memory, void *start)
{
    return (Region){
        .memory = memory,
        .start = start,
        .width = image->width * image->pixel_size,
        .rows = image->height,
        .slices = image->depth * image->layers,
        .row_pitch = image->row_pitch,
        .slice_pitch = image->slice_pitch,
    };
}

cl_int image_region(cl_mem memory, const size_t *origin, const size_t *extent, Region *region)
{
    const Image *image = &memory->image;

    /* A 1D array has its layer as the second coordinate. */
    const int row = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1, slice = 3 - row;

    REQUIRE(origin && extent, CL_INVALID_VALUE, "the origin or the region is null");
    REQUIRE(extent[0] && extent[1] && extent[2], CL_INVALID_VALUE, "the region is empty");
    *region = all_pixels(image, memory, memory->bytes);
    REQUIRE(capped_sum(origin[0], extent[0]) <= image->width &&
                capped_sum(origin[row], extent[row]) <= region->rows &&
                capped_sum(origin[slice], extent[slice]) <= region->slices,
            CL_INVALID_VALUE, "the region reaches outside the image");

    region->start += origin[0] * image->pixel_size + origin[row] * image->row_pitch +
                     origin[slice] * image->slice_pitch;
    region->width = extent[0] * image->pixel_size;
    region->rows = extent[row];
    region->slices = extent[slice];
    return CL_SUCCESS;
}

cl_int host_image_region(const Region *pixels, const void *start, size_t row_pitch,
                         size_t slice_pitch, Region *region)
{
    *region = *pixels;
    region->start = (uint8_t *)start;
    region->row_pitch = row_pitch ? row_pitch : pixels->width;

    size_t slice = capped_product(region->rows, region->row_pitch);
    region->slice_pitch = slice_pitch && has_slices(pixels->memory->type) ? slice_pitch : slice;
    REQUIRE(region->row_pitch >= region->width, CL_INVALID_VALUE,
            "the row pitch is less than a row");
    REQUIRE(region->slice_pitch >= slice, CL_INVALID_VALUE, "the slice pitch is less than a slice");
    return place_on_host(region);
}

static cl_int read_sizes(const cl_image_desc *description, Image *image)
{
    const cl_mem_object_type type = description->image_type;
    size_t most = MOST_IMAGE_2D;

    if (type == CL_MEM_OBJECT_IMAGE3D)
        most = MOST_IMAGE_3D;
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        most = MOST_IMAGE_BUFFER;

    image->type = type;
    image->width = description->image_width;
    image->height = has_height(type) ? description->image_height : 1;
    image->depth = type == CL_MEM_OBJECT_IMAGE3D ? description->image_depth : 1;
    image->layers = has_layers(type) ? description->image_array_size : 1;
    REQUIRE(image->width && image->height && image->depth && image->layers, CL_INVALID_IMAGE_SIZE,
            "a size is 0");
    REQUIRE(image->width <= most && image->height <= most && image->depth <= most &&
                image->layers <= MOST_IMAGE_LAYERS,
            CL_INVALID_IMAGE_SIZE, "a size is past the device's limit");
    return CL_SUCCESS;
}

/* A pitch of 0 leaves no gaps. */
static cl_int set_pitches(Image *image, size_t row_pitch, size_t slice_pitch)
{
    const size_t row = image->width * image->pixel_size;

    image->row_pitch = row_pitch ? row_pitch : row;
    REQUIRE(image->row_pitch >= row && image->row_pitch % image->pixel_size == 0,
            CL_INVALID_IMAGE_DESCRIPTOR, "the row pitch is less than a row, or splits a pixel");

    const size_t slice = capped_product(image->height, image->row_pitch);
    image->slice_pitch = slice_pitch && has_slices(image->type) ? slice_pitch : slice;
    REQUIRE(image->slice_pitch >= slice && image->slice_pitch % image->row_pitch == 0,
            CL_INVALID_IMAGE_DESCRIPTOR, "the slice pitch is less than a slice, or splits a row");
    return CL_SUCCESS;
}

static size_t bytes_of(const Image *image)
{
    return capped_product(image->slice_pitch, image->depth * image->layers);
}

static cl_int describe(const cl_image_format *format, const cl_image_desc *description,
                       const void *host_pointer, Image *image)
{
    REQUIRE(format && pixel_size_of(format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "OpenCL has no such format");
    REQUIRE(description && is_image_type(description->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
            "OpenCL has no such type of image");
    REQUIRE(!description->num_mip_levels && !description->num_samples, CL_INVALID_IMAGE_DESCRIPTOR,
            "the virtual GPU has no mipmaps or multisampling");
    REQUIRE(host_pointer || description->buffer ||
                (!description->image_row_pitch && !description->image_slice_pitch),
            CL_INVALID_IMAGE_DESCRIPTOR, "there is a pitch, but no memory that it describes");
    REQUIRE(description->buffer || description->image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER,
            CL_INVALID_IMAGE_DESCRIPTOR, "this type of image needs a buffer");

    *image = (Image){.format = *format, .pixel_size = pixel_size_of(format)};
    TRY(read_sizes(description, image));
    return set_pitches(image, description->image_row_pitch, description->image_slice_pitch);
}

static cl_int check_parent(cl_mem parent, cl_context context, Image *image)
{
    TRY(check_handle_as(parent, HANDLE_MEMORY, CL_INVALID_IMAGE_DESCRIPTOR));
    TRY(check_member(parent, HANDLE_MEMORY, context));

    if (parent->type == CL_MEM_OBJECT_BUFFER) {
        REQUIRE(image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER || image->type == CL_MEM_OBJECT_IMAGE2D,
                CL_INVALID_IMAGE_DESCRIPTOR, "this type of image cannot be made from a buffer");
        REQUIRE(bytes_of(image) <= parent->size, CL_INVALID_IMAGE_SIZE,
                "the image is larger than its buffer");
        return CL_SUCCESS;
    }

    const Image *other = &parent->image;
    REQUIRE(image->type == CL_MEM_OBJECT_IMAGE2D && other->type == image->type &&
                other->width == image->width && other->height == image->height,
            CL_INVALID_IMAGE_DESCRIPTOR, "the two images are not both 2D and of one size");
    REQUIRE(other->pixel_size == image->pixel_size &&
                other->format.image_channel_data_type == image->format.image_channel_data_type,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the formats differ in more than their order");
    return set_pitches(image, other->row_pitch, 0);
}

/* Takes the gaps out of `image`, unless it is to lie in the application's memory. */
static cl_mem allocate_image(cl_context context, cl_mem_flags flags, Image *image,
                             void *host_pointer)
{
    const Region given = all_pixels(image, NULL, host_pointer);
    void *in_place = flags & CL_MEM_USE_HOST_PTR ? host_pointer : NULL;

    if (!in_place)
        set_pitches(image, 0, 0);
    REQUIRE_OR_NULL(bytes_of(image) <= largest_allocation(), CL_MEM_OBJECT_ALLOCATION_FAILURE,
                    "the size is past CL_DEVICE_MAX_MEM_ALLOC_SIZE");

    cl_mem memory = new_memory(context, flags, bytes_of(image), the_device()->alignment, in_place);
    if (memory && flags & CL_MEM_COPY_HOST_PTR) {
        Region own = all_pixels(image, memory, memory->bytes);
        copy_region(&own, &given);
    }
    return memory;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *description, void *host_pointer, cl_int *error)
{
    Image image;

    ENTER_WITH(error);
    TRY_OR_NULL(check_handle(context, HANDLE_CONTEXT));
    TRY_OR_NULL(check_memory_flags(flags));
    TRY_OR_NULL(describe(format, description, host_pointer, &image));
    TRY_OR_NULL(check_host_pointer(flags, host_pointer));

    cl_mem parent = description->buffer;
    if (parent) {
        TRY_OR_NULL(check_parent(parent, context, &image));
        TRY_OR_NULL(inherit_flags(parent, &flags));
    }
    REQUIRE_OR_NULL(is_supported_format(format, image.type, flags), CL_IMAGE_FORMAT_NOT_SUPPORTED,
                    "the virtual GPU does not have this format");

    cl_mem memory = parent ? new_view(parent, flags, 0, bytes_of(&image))
                           : allocate_image(context, flags, &image, host_pointer);
    if (memory) {
        memory->type = image.type;
        memory->image = image;
    }
    return memory;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *description, void *host_pointer,
                                   cl_int *error)
{
    ENTER_WITH(error);
    TRY_OR_NULL(check_no_properties(properties));

    cl_mem image = clCreateImage(context, flags, format, description, host_pointer, error);
    if (image)
        image->properties = copy_properties(properties);
    return image;
}

cl_int clGetImageInfo(cl_mem memory, cl_image_info name, QUERY_PARAMETERS)
{
    Query query = QUERY;

    ENTER();
    TRY(check_handle(memory, HANDLE_MEMORY));
    TRY(check_image(memory, memory->object.context));

    const Image *image = &memory->image;
    switch (name) {
        ANSWER(CL_IMAGE_FORMAT, cl_image_format, image->format);
        ANSWER(CL_IMAGE_ELEMENT_SIZE, size_t, image->pixel_size);
        ANSWER(CL_IMAGE_ROW_PITCH, size_t, image->row_pitch);
        ANSWER(CL_IMAGE_SLICE_PITCH, size_t, has_slices(image->type) ? image->slice_pitch : 0);
        ANSWER(CL_IMAGE_WIDTH, size_t, image->width);
        ANSWER(CL_IMAGE_HEIGHT, size_t, has_height(image->type) ? image->height : 0);
        ANSWER(CL_IMAGE_DEPTH, size_t, image->type == CL_MEM_OBJECT_IMAGE3D ? image->depth : 0);
        ANSWER(CL_IMAGE_ARRAY_SIZE, size_t, has_layers(image->type) ? image->layers : 0);
        ANSWER(CL_IMAGE_BUFFER, cl_mem, memory->parent);
        ANSWER(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, 0);
        ANSWER(CL_IMAGE_NUM_SAMPLES, cl_uint, 0);
    default:
        return refuse_query();
    }
}
