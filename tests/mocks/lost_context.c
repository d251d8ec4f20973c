/* Preloaded, this makes a driver behave as a GPU's does after a fault: once a launch of 13 items
 * has run, every wait in that process fails. With FAULT_ONCE naming a file, only the first such
 * launch of all processes does so. With FAULT_CRASHES set, the wait aborts. */
#include <CL/cl.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>

static int lost;

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    __typeof__(&clEnqueueNDRangeKernel) real = dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
    const char *once = getenv("FAULT_ONCE");

    lost =
        lost || (global_work_size[0] == 13 && (!once || open(once, O_CREAT | O_EXCL, 0600) >= 0));
    return real(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                local_work_size, num_events_in_wait_list, event_wait_list, event);
}

cl_int clFinish(cl_command_queue command_queue)
{
    __typeof__(&clFinish) real = dlsym(RTLD_NEXT, "clFinish");
    cl_int code = real(command_queue);
    if (lost && getenv("FAULT_CRASHES"))
        abort();
    return lost ? CL_OUT_OF_RESOURCES : code;
}
