/* Preloaded, this makes a driver start each box that it writes one pixel or byte too far left. */
#include <CL/cl.h>

#include <dlfcn.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
#define LEFT_OF(origin) ((size_t[]){(origin)[0] - 1, (origin)[1], (origin)[2]})

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event)
{
    return REAL(clEnqueueFillImage)(command_queue, image, fill_color, LEFT_OF(origin), region,
                                    num_events_in_wait_list, event_wait_list, event);
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event)
{
    return REAL(clEnqueueCopyImage)(command_queue, src_image, dst_image, src_origin,
                                    LEFT_OF(dst_origin), region, num_events_in_wait_list,
                                    event_wait_list, event);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event)
{
    return REAL(clEnqueueCopyBufferRect)(command_queue, src_buffer, dst_buffer, src_origin,
                                         LEFT_OF(dst_origin), region, src_row_pitch,
                                         src_slice_pitch, dst_row_pitch, dst_slice_pitch,
                                         num_events_in_wait_list, event_wait_list, event);
}
