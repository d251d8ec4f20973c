#include "worker/images.h"

#include <string.h>

/* True too if the driver does not say. */
static bool lists_format(const Runtime *runtime, const HostBuffer *buffer)
{
    const Image *image = &buffer->image;
    cl_mem_flags access = buffer->access ? buffer->access : CL_MEM_READ_WRITE;
    cl_context context = runtime->context;
    cl_uint count = 0;

    if (clGetSupportedImageFormats(context, access, image->kind, 0, NULL, &count) != CL_SUCCESS)
        return true;
    g_autofree cl_image_format *formats = g_new0(cl_image_format, count + 1);
    clGetSupportedImageFormats(context, access, image->kind, count + 1, formats, NULL);
    for (cl_uint i = 0; i < count; i++) {
        if (memcmp(&formats[i], &image->format, sizeof *formats) == 0)
            return true;
    }
    return false;
}

static cl_device_info limit_of_side(cl_mem_object_type kind, unsigned side)
{
    static const cl_device_info flat[] = {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                                          CL_DEVICE_IMAGE_MAX_ARRAY_SIZE};
    static const cl_device_info solid[] = {
        CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH};

    if (kind == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return CL_DEVICE_IMAGE_MAX_BUFFER_SIZE;
    if (kind == CL_MEM_OBJECT_IMAGE1D_ARRAY && side == 1)
        return CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
    return kind == CL_MEM_OBJECT_IMAGE3D ? solid[side] : flat[side];
}

static bool allows_size(const Runtime *runtime, const Image *image)
{
    for (unsigned side = 0; side < 3; side++) {
        size_t most = SIZE_MAX;
        clGetDeviceInfo(runtime->device, limit_of_side(image->kind, side), sizeof most, &most,
                        NULL);
        if (image->size[side] > MAX(most, 1))
            return false;
    }
    return true;
}

const char *image_lack(const Runtime *runtime, const HostBuffer *buffer)
{
    if (!lists_format(runtime, buffer))
        return "format";
    return allows_size(runtime, &buffer->image) ? NULL : "size";
}
