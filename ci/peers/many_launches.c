/* 100,000 small launches, to time what clvet capture costs an application. See docs/capture.md. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

enum {
    LAUNCHES = 100000,
    ITEMS = 256,
    LAUNCHES_PER_WAIT = 100,
};

int main(void)
{
    const char *source = "kernel void add(global int *a, int b) { a[get_global_id(0)] += b; }";
    const size_t items = ITEMS;
    cl_int values[ITEMS] = {0};
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;

    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);

    for (cl_int i = 0; i < LAUNCHES; i++) {
        cl_int step = i % 2;
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
        clSetKernelArg(kernel, 1, sizeof step, &step);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
        if (i % LAUNCHES_PER_WAIT == 0)
            clFinish(queue);
    }
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    if (values[0] != LAUNCHES / 2)
        fprintf(stderr, "the launches did not all run\n");
    return values[0] != LAUNCHES / 2;
}
