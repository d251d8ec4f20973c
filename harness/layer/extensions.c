/* An extension's functions come straight from the driver, and pass through no table. So we hand out
 * our own for those that set a kernel's argument or launch one. Each asks its object's platform for
 * the real function. */
#include "layer.h"

static void *real_function(cl_device_id device, const char *name)
{
    cl_platform_id platform = NULL;

    if (!device ||
        NEXT(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL))
        return NULL;
    return NEXT(clGetExtensionFunctionAddressForPlatform, platform, name);
}

static cl_device_id device_of(cl_kernel kernel)
{
    cl_context context = NULL;
    cl_device_id devices[64] = {0};

    if (NEXT(clGetKernelInfo, kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &context, NULL) == 0)
        NEXT(clGetContextInfo, context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    return devices[0];
}

/* ---- Pointers to shared memory ---- */

static cl_int set_pointer(const char *name, cl_kernel kernel, cl_uint index, const void *pointer)
{
    cl_int(CL_API_CALL * set)(cl_kernel, cl_uint, const void *) =
        real_function(device_of(kernel), name);
    cl_int code = set ? set(kernel, index, pointer) : CL_INVALID_KERNEL;

    if (code == CL_SUCCESS)
        kernel_set_pointer(kernel, index, pointer == NULL);
    return code;
}

static cl_int CL_API_CALL set_intel_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return set_pointer("clSetKernelArgMemPointerINTEL", kernel, index, pointer);
}

static cl_int CL_API_CALL set_arm_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return set_pointer("clSetKernelArgSVMPointerARM", kernel, index, pointer);
}

static cl_int CL_API_CALL set_device_address(cl_kernel kernel, cl_uint index, cl_ulong address)
{
    return set_pointer("clSetKernelArgDevicePointerEXT", kernel, index, (const void *)address);
}

/* ---- Command buffers. Headers of different years give these other types, of the same size. ----
 */

static void *CL_API_CALL create_commands(cl_uint count, const cl_command_queue *queues,
                                         const void *properties, cl_int *code)
{
    cl_device_id device = NULL;

    if (count && queues)
        NEXT(clGetCommandQueueInfo, queues[0], CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
             NULL);
    void *(CL_API_CALL * create)(cl_uint, const cl_command_queue *, const void *, cl_int *) =
        real_function(device, "clCreateCommandBufferKHR");
    if (!create) {
        if (code)
            *code = count && queues ? CL_INVALID_COMMAND_QUEUE : CL_INVALID_VALUE;
        return NULL;
    }
    memory_lose_track();
    return create(count, queues, properties, code);
}

typedef cl_int CL_API_CALL AddLaunch(void *commands, cl_command_queue queue, const void *properties,
                                     cl_kernel handle, cl_uint dims, const size_t *offset,
                                     const size_t *global, const size_t *local, cl_uint count,
                                     const void *points, void *point, void *command);

static cl_int CL_API_CALL add_launch(void *commands, cl_command_queue queue, const void *properties,
                                     cl_kernel handle, cl_uint dims, const size_t *offset,
                                     const size_t *global, const size_t *local, cl_uint count,
                                     const void *points, void *point, void *command)
{
    AddLaunch *add = real_function(device_of(handle), "clCommandNDRangeKernelKHR");
    const Kernel *kernel = kernel_find(handle);
    const char *name = kernel ? kernel->name : "?";

    if (!add)
        return CL_INVALID_KERNEL;
    cl_int code = add(commands, queue, properties, handle, dims, offset, global, local, count,
                      points, point, command);
    if (code == CL_SUCCESS && sampling_wants(name))
        log_left_out(name, (Omission){.why = "it is launched from a command buffer"});
    return code;
}

/* ---- Handing them out ---- */

static void *stand_in(const char *name, void *real)
{
    static const struct {
        const char *name;
        void *function;
    } ours[] = {
        {"clSetKernelArgMemPointerINTEL", set_intel_pointer},
        {"clSetKernelArgSVMPointerARM", set_arm_pointer},
        {"clSetKernelArgDevicePointerEXT", set_device_address},
        {"clCreateCommandBufferKHR", create_commands},
        {"clCommandNDRangeKernelKHR", add_launch},
    };

    for (size_t i = 0; real && i < sizeof ours / sizeof *ours; i++) {
        if (strcmp(name, ours[i].name) == 0)
            return ours[i].function;
    }
    return real;
}

static void *CL_API_CALL find_for_platform(cl_platform_id platform, const char *name)
{
    return stand_in(name, NEXT(clGetExtensionFunctionAddressForPlatform, platform, name));
}

static void *CL_API_CALL find(const char *name)
{
    return stand_in(name, below(NULL)->clGetExtensionFunctionAddress(name));
}

void extensions_hook(cl_icd_dispatch *hooks)
{
    hooks->clGetExtensionFunctionAddressForPlatform = find_for_platform;
    hooks->clGetExtensionFunctionAddress = find;
}
