/* Preloaded, this gives a driver the habits of others, as the variable HABIT chooses:
 *
 *   silent    it says that no kernel has local arrays, as PoCL 6.0 and rusticl do
 *   narrow    it runs no kernel in groups of more than 8
 *   wide      it offers sub-groups of 32 and 64 only
 *   unlisted  it does not say which sizes of sub-group it has
 *   embedded  it has the embedded profile
 *   no-struct it refuses every argument of 24 bytes, as rusticl does some
 *   no-image-format, no-image-size
 *             it refuses every image for that reason, though it offers them
 *   busy      the second launch in a folder takes three seconds, and leaves the file `waited`
 *   LOG       every build fails with that log */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEXT(name) (*(__typeof__(name) **)&(void *){dlsym(RTLD_NEXT, #name)})

enum {
    DEVICE_SUB_GROUP_SIZES_INTEL = 0x4108,
    NARROW_GROUP = 8,
    REFUSED_BYTES = 24,
};

static const char *habit(void)
{
    const char *text = getenv("HABIT");
    /* The virtual GPU has none of them when it stands in for the driver. */
    return text && !getenv("CLVET_VIRTUAL_COMPUTE_UNITS") ? text : "";
}

static cl_int answer(const void *value, size_t bytes, size_t room, void *out, size_t *needed)
{
    if (out && room < bytes)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, bytes);
    if (needed)
        *needed = bytes;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    const size_t widths[] = {32, 64};
    if (param_name == DEVICE_SUB_GROUP_SIZES_INTEL && strcmp(habit(), "wide") == 0)
        return answer(widths, sizeof widths, param_value_size, param_value, param_value_size_ret);
    if (param_name == DEVICE_SUB_GROUP_SIZES_INTEL && strcmp(habit(), "unlisted") == 0)
        return CL_INVALID_VALUE;
    if (param_name == CL_DEVICE_PROFILE && strcmp(habit(), "embedded") == 0)
        return answer("EMBEDDED_PROFILE", sizeof "EMBEDDED_PROFILE", param_value_size, param_value,
                      param_value_size_ret);
    return NEXT(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                 param_value_size_ret);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret)
{
    if (param_name == CL_KERNEL_LOCAL_MEM_SIZE && strcmp(habit(), "silent") == 0)
        return answer(&(cl_ulong){0}, sizeof(cl_ulong), param_value_size, param_value,
                      param_value_size_ret);
    if (param_name == CL_KERNEL_WORK_GROUP_SIZE && strcmp(habit(), "narrow") == 0)
        return answer(&(size_t){NARROW_GROUP}, sizeof(size_t), param_value_size, param_value,
                      param_value_size_ret);
    return NEXT(clGetKernelWorkGroupInfo)(kernel, device, param_name, param_value_size, param_value,
                                          param_value_size_ret);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    if (arg_size == REFUSED_BYTES && strcmp(habit(), "no-struct") == 0)
        return CL_INVALID_ARG_SIZE;
    return NEXT(clSetKernelArg)(kernel, arg_index, arg_size, arg_value);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    if (strncmp(habit(), "no-image-", strlen("no-image-")) != 0)
        return NEXT(clCreateImage)(context, flags, image_format, image_desc, host_ptr, errcode_ret);
    *errcode_ret = strstr(habit(), "size") ? CL_INVALID_IMAGE_SIZE : CL_IMAGE_FORMAT_NOT_SUPPORTED;
    return NULL;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    if (strcmp(habit(), "busy") == 0 && mknod("launched", S_IFREG, 0) != 0 &&
        mknod("waited", S_IFREG, 0) == 0)
        sleep(3);
    if (local_work_size && local_work_size[0] > NARROW_GROUP && strcmp(habit(), "narrow") == 0)
        return CL_OUT_OF_RESOURCES;
    return NEXT(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data)
{
    if (strchr(habit(), ' '))
        return CL_BUILD_PROGRAM_FAILURE;
    return NEXT(clBuildProgram)(program, num_devices, device_list, options, pfn_notify, user_data);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret)
{
    if (param_name == CL_PROGRAM_BUILD_LOG && strchr(habit(), ' '))
        return answer(habit(), strlen(habit()) + 1, param_value_size, param_value,
                      param_value_size_ret);
    return NEXT(clGetProgramBuildInfo)(program, device, param_name, param_value_size, param_value,
                                       param_value_size_ret);
}
