#include "engines/kernel_width.h"

#include "program/builtins.h"

#include <CL/cl_ext.h>

unsigned kernel_width(cl_device_id device, const DeviceInfo *info, cl_kernel kernel,
                      const Range *range)
{
    clGetKernelSubGroupInfoKHR_fn ask = NULL;
    cl_platform_id platform = NULL;
    size_t width = 0;

    if (!range->local[0] || !device_has_any(info, builtin_named("sub_group_barrier")->extension))
        return 0;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    *(void **)&ask =
        clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR");
    if (ask)
        ask(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR,
            range->dims * sizeof(size_t), range->local, sizeof width, &width, NULL);
    return (unsigned)width;
}
