#include "api_fixture.h"

cl_device_id device;
cl_context context;
cl_command_queue queue;
const VirtualFunctions *gpu;
cl_int error;

int set_up(void **state __attribute__((unused)))
{
    cl_platform_id platform;

    setenv("OCL_ICD_VENDORS", DRIVER, 1);
    setenv("OCL_ICD_FILENAMES", DRIVER, 1);
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    OK(error);
    queue = new_queue(0);
    gpu = ((VirtualEntry)clGetExtensionFunctionAddressForPlatform(platform, VIRTUAL_ENTRY))();
    return 0;
}

cl_command_queue new_queue(cl_command_queue_properties flags)
{
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    cl_command_queue made = clCreateCommandQueueWithProperties(context, device, properties, NULL);

    assert_non_null(made);
    return made;
}

cl_mem new_buffer(cl_mem_flags flags, size_t size, void *host_pointer)
{
    cl_mem buffer = clCreateBuffer(context, flags, size, host_pointer, NULL);

    assert_non_null(buffer);
    return buffer;
}

cl_program new_program(const char *source)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);

    OK(error);
    return program;
}

cl_kernel new_kernel(const char *source, const char *options)
{
    cl_program program = new_program(source);

    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", &error);
    OK(error);
    OK(clReleaseProgram(program));
    return kernel;
}

cl_int launch(cl_kernel kernel, size_t global_size, size_t local_size)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size,
                                  local_size ? &local_size : NULL, NO_EVENTS);
}

int first_int(cl_mem buffer)
{
    int value;

    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS));
    return value;
}

cl_int status_of(cl_event event)
{
    cl_int status;

    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

VirtualFault take_fault(void)
{
    VirtualFinding finding;

    OK(clFinish(queue));
    VirtualFault first = gpu->take_finding(&finding) ? finding.fault : FAULT_COUNT;
    while (gpu->take_finding(&finding))
        continue;
    return first;
}
