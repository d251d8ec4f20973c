/* Makes new buffers and images start as zeros. OpenCL leaves their contents undefined, and a CPU
 * driver gives them the application's freed heap, which must not get into a capture. */
#include "layer.h"

enum {
    /* Larger ones are fresh pages from the system, and copying zeros to them would cost dearly. */
    MOST_ZEROED = 256 << 20,
    LARGEST_PIXEL = 16,
    KNOWN_FLAGS = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR |
                  CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
};

static Table zeroed; /* a bool, by the buffer or image */

typedef enum {
    CREATE_BUFFER,
    CREATE_BUFFER_WITH_PROPERTIES,
    CREATE_IMAGE,
    CREATE_IMAGE_WITH_PROPERTIES,
    CREATE_IMAGE_2D,
    CREATE_IMAGE_3D,
} Call;

typedef struct {
    Call call;
    cl_context context;
    const cl_mem_properties *properties;
    size_t size; /* of a buffer */
    const cl_image_format *format;
    const cl_image_desc *shape;
} Request;

static cl_mem pass_on(const Request *request, cl_mem_flags flags, void *host, cl_int *code)
{
    cl_context context = request->context;
    const cl_image_desc *shape = request->shape;

    switch (request->call) {
    case CREATE_BUFFER:
        return NEXT(clCreateBuffer, context, flags, request->size, host, code);
    case CREATE_BUFFER_WITH_PROPERTIES:
        return NEXT(clCreateBufferWithProperties, context, request->properties, flags,
                    request->size, host, code);
    case CREATE_IMAGE:
        return NEXT(clCreateImage, context, flags, request->format, shape, host, code);
    case CREATE_IMAGE_WITH_PROPERTIES:
        return NEXT(clCreateImageWithProperties, context, request->properties, flags,
                    request->format, shape, host, code);
    case CREATE_IMAGE_2D:
        return NEXT(clCreateImage2D, context, flags, request->format, shape->image_width,
                    shape->image_height, shape->image_row_pitch, host, code);
    default:
        return NEXT(clCreateImage3D, context, flags, request->format, shape->image_width,
                    shape->image_height, shape->image_depth, shape->image_row_pitch,
                    shape->image_slice_pitch, host, code);
    }
}

/* Enough bytes for any format; 0 for an image that is no plain new one. */
static double image_bytes(const cl_image_desc *shape)
{
    cl_mem_object_type kind = shape->image_type;
    double bytes = (double)shape->image_width * LARGEST_PIXEL;

    if (shape->buffer || shape->image_row_pitch || shape->image_slice_pitch ||
        shape->num_mip_levels)
        return 0;
    if (kind != CL_MEM_OBJECT_IMAGE1D && kind != CL_MEM_OBJECT_IMAGE1D_ARRAY)
        bytes *= (double)shape->image_height;
    if (kind == CL_MEM_OBJECT_IMAGE3D)
        bytes *= (double)shape->image_depth;
    if (kind == CL_MEM_OBJECT_IMAGE1D_ARRAY || kind == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        bytes *= (double)shape->image_array_size;
    return bytes;
}

static void CL_CALLBACK forget(cl_mem memory, void *is_zeroed)
{
    (void)memory;
    lock();
    *(bool *)is_zeroed = false;
    unlock();
}

static cl_mem create_zeroed(const Request *request, cl_mem_flags flags, cl_int *code)
{
    double bytes = request->shape ? image_bytes(request->shape) : (double)request->size;
    void *zeros = bytes > 0 && bytes <= MOST_ZEROED ? calloc((size_t)bytes, 1) : NULL;
    cl_mem memory = zeros ? pass_on(request, flags | CL_MEM_COPY_HOST_PTR, zeros, code) : NULL;

    free(zeros);
    lock();
    bool *is_zeroed = table_at(&zeroed, (uintptr_t)memory, sizeof *is_zeroed);
    if (is_zeroed)
        *is_zeroed = true;
    unlock();
    if (is_zeroed)
        NEXT(clSetMemObjectDestructorCallback, memory, forget, is_zeroed);
    return memory;
}

/* Properties and vendors' flags may bring in memory from elsewhere. */
static cl_mem create(const Request *request, cl_mem_flags flags, void *host, cl_int *code)
{
    bool is_fresh = !host && !(flags & ~(cl_mem_flags)KNOWN_FLAGS) &&
                    !(request->properties && *request->properties);
    cl_mem memory = is_fresh ? create_zeroed(request, flags, code) : NULL;

    if (!memory)
        memory = pass_on(request, flags, host, code);
    if (memory && is_fresh && !request->shape)
        memory_track(memory);
    /* Writes to an image are not tracked. */
    if (memory && request->shape && request->shape->buffer)
        memory_mark_written(request->shape->buffer, 0, SIZE_MAX);
    return memory;
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                        void *host, cl_int *code)
{
    return create(&(Request){CREATE_BUFFER, context, .size = size}, flags, host, code);
}

static cl_mem CL_API_CALL create_buffer_with(cl_context context,
                                             const cl_mem_properties *properties,
                                             cl_mem_flags flags, size_t size, void *host,
                                             cl_int *code)
{
    const Request request = {CREATE_BUFFER_WITH_PROPERTIES, context, properties, .size = size};
    return create(&request, flags, host, code);
}

static cl_mem CL_API_CALL create_image(cl_context context, cl_mem_flags flags,
                                       const cl_image_format *format, const cl_image_desc *shape,
                                       void *host, cl_int *code)
{
    const Request request = {CREATE_IMAGE, context, .format = format, .shape = shape};
    return create(&request, flags, host, code);
}

static cl_mem CL_API_CALL create_image_with(cl_context context, const cl_mem_properties *properties,
                                            cl_mem_flags flags, const cl_image_format *format,
                                            const cl_image_desc *shape, void *host, cl_int *code)
{
    const Request request = {CREATE_IMAGE_WITH_PROPERTIES, context, properties, .format = format,
                             .shape = shape};
    return create(&request, flags, host, code);
}

static cl_mem CL_API_CALL create_image_2d(cl_context context, cl_mem_flags flags,
                                          const cl_image_format *format, size_t width,
                                          size_t height, size_t row, void *host, cl_int *code)
{
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row};
    const Request request = {CREATE_IMAGE_2D, context, .format = format, .shape = &shape};
    return create(&request, flags, host, code);
}

static cl_mem CL_API_CALL create_image_3d(cl_context context, cl_mem_flags flags,
                                          const cl_image_format *format, size_t width,
                                          size_t height, size_t depth, size_t row, size_t slice,
                                          void *host, cl_int *code)
{
    const cl_image_desc shape = {
        CL_MEM_OBJECT_IMAGE3D,     width, height, depth, .image_row_pitch = row,
        .image_slice_pitch = slice};
    const Request request = {CREATE_IMAGE_3D, context, .format = format, .shape = &shape};
    return create(&request, flags, host, code);
}

/* The application gets back the flags that it gave, also from what inherits them. */
static cl_int CL_API_CALL get_info(cl_mem memory, cl_mem_info what, size_t size, void *value,
                                   size_t *needed)
{
    cl_int code = NEXT(clGetMemObjectInfo, memory, what, size, value, needed);

    while (code == CL_SUCCESS && what == CL_MEM_FLAGS && value && memory) {
        cl_mem parent = NULL;
        lock();
        const bool *is_zeroed = table_find(&zeroed, (uintptr_t)memory);
        if (is_zeroed && *is_zeroed)
            *(cl_mem_flags *)value &= ~(cl_mem_flags)CL_MEM_COPY_HOST_PTR;
        unlock();
        NEXT(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent,
             NULL);
        memory = parent;
    }
    return code;
}

void fresh_memory_hook(cl_icd_dispatch *hooks)
{
    hooks->clCreateBuffer = create_buffer;
    hooks->clCreateBufferWithProperties = create_buffer_with;
    hooks->clCreateImage = create_image;
    hooks->clCreateImageWithProperties = create_image_with;
    hooks->clCreateImage2D = create_image_2d;
    hooks->clCreateImage3D = create_image_3d;
    hooks->clGetMemObjectInfo = get_info;
}
