/* Preloaded, this makes a driver report success for fills that it does not carry out. */
#include <CL/cl.h>

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    (void)buffer, (void)pattern, (void)pattern_size, (void)offset, (void)size;
    return clEnqueueMarkerWithWaitList(command_queue, num_events_in_wait_list, event_wait_list,
                                       event);
}
