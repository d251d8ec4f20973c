/* An OpenCL loader that has no layers, like CUDA's. It takes its drivers from a list in the
 * environment, which it cuts in place, and has only the calls that tests/capture/app.c needs. */
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static cl_platform_id first;

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    for (char *rest = first ? NULL : getenv("OCL_ICD_FILENAMES"); rest;) {
        void *driver = dlopen(strsep(&rest, ":"), RTLD_NOW);
        void *(*find)(const char *) = dlsym(driver, "clGetExtensionFunctionAddress");
        clIcdGetPlatformIDsKHR_fn list = find("clIcdGetPlatformIDsKHR");
        if (list && !first)
            list(1, &first, NULL);
    }
    if (num_entries)
        *platforms = first;
    if (num_platforms)
        *num_platforms = 1;
    return first ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

#define TABLE (*(cl_icd_dispatch **)first)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
cl_int clGetDeviceIDs(cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e)
{
    return TABLE->clGetDeviceIDs(a, b, c, d, e);
}

cl_context clCreateContext(const cl_context_properties *a, cl_uint b, const cl_device_id *c,
                           void (*d)(const char *, const void *, size_t, void *), void *e,
                           cl_int *f)
{
    return TABLE->clCreateContext(a, b, c, d, e, f);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context a, cl_device_id b,
                                                    const cl_queue_properties *c, cl_int *d)
{
    return TABLE->clCreateCommandQueueWithProperties(a, b, c, d);
}

cl_program clCreateProgramWithSource(cl_context a, cl_uint b, const char **c, const size_t *d,
                                     cl_int *e)
{
    return TABLE->clCreateProgramWithSource(a, b, c, d, e);
}

cl_int clBuildProgram(cl_program a, cl_uint b, const cl_device_id *c, const char *d,
                      void (*e)(cl_program, void *), void *f)
{
    return TABLE->clBuildProgram(a, b, c, d, e, f);
}

cl_kernel clCreateKernel(cl_program a, const char *b, cl_int *c)
{
    return TABLE->clCreateKernel(a, b, c);
}

cl_mem clCreateBuffer(cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *e)
{
    return TABLE->clCreateBuffer(a, b, c, d, e);
}

cl_int clSetKernelArg(cl_kernel a, cl_uint b, size_t c, const void *d)
{
    return TABLE->clSetKernelArg(a, b, c, d);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue a, cl_kernel b, cl_uint c, const size_t *d,
                              const size_t *e, const size_t *f, cl_uint g, const cl_event *h,
                              cl_event *i)
{
    return TABLE->clEnqueueNDRangeKernel(a, b, c, d, e, f, g, h, i);
}

cl_int clEnqueueReadBuffer(cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f,
                           cl_uint g, const cl_event *h, cl_event *i)
{
    return TABLE->clEnqueueReadBuffer(a, b, c, d, e, f, g, h, i);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
