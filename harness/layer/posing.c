/* Makes every device pose as a GPU, or as a CPU. */
#include "layer.h"

static cl_device_type posed;

/* The type to ask the driver for. */
static cl_device_type real_type(cl_device_type wanted)
{
    return wanted & (posed | CL_DEVICE_TYPE_DEFAULT) ? CL_DEVICE_TYPE_ALL : CL_DEVICE_TYPE_CUSTOM;
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count)
{
    return NEXT(clGetDeviceIDs, platform, real_type(type), room, devices, count);
}

static cl_int CL_API_CALL get_info(cl_device_id device, cl_device_info what, size_t size,
                                   void *value, size_t *needed)
{
    cl_int code = NEXT(clGetDeviceInfo, device, what, size, value, needed);
    if (code == CL_SUCCESS && what == CL_DEVICE_TYPE && value)
        memcpy(value, &posed, sizeof posed);
    return code;
}

static cl_context CL_API_CALL create_context(
    const cl_context_properties *properties, cl_device_type type,
    void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data, cl_int *code)
{
    cl_platform_id platform = NULL;

    for (const cl_context_properties *pair = properties; pair && pair[0]; pair += 2) {
        if (pair[0] == CL_CONTEXT_PLATFORM)
            platform = (cl_platform_id)pair[1];
    }
    return below(platform)->clCreateContextFromType(properties, real_type(type), notify, data,
                                                    code);
}

void posing_hook(cl_icd_dispatch *hooks)
{
    if (!getenv(CAPTURE_AS))
        return;
    posed = strcmp(getenv(CAPTURE_AS), "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    hooks->clGetDeviceIDs = get_devices;
    hooks->clGetDeviceInfo = get_info;
    hooks->clCreateContextFromType = create_context;
}
