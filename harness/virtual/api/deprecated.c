/* The calls of OpenCL 1.0 and 1.1 that later ones replace. */
#include "api/command.h"

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t row_pitch, void *host_pointer,
                       cl_int *error)
{
    const cl_image_desc description = {
        .image_type = CL_MEM_OBJECT_IMAGE2D,
        .image_width = width,
        .image_height = height,
        .image_row_pitch = row_pitch,
    };

    ENTER_WITH(error);
    return clCreateImage(context, flags, format, &description, host_pointer, error);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void *host_pointer, cl_int *error)
{
    const cl_image_desc description = {
        .image_type = CL_MEM_OBJECT_IMAGE3D,
        .image_width = width,
        .image_height = height,
        .image_depth = depth,
        .image_row_pitch = row_pitch,
        .image_slice_pitch = slice_pitch,
    };

    ENTER_WITH(error);
    return clCreateImage(context, flags, format, &description, host_pointer, error);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    ENTER();
    TRY(check_handle(queue, HANDLE_QUEUE));
    REQUIRE(event, CL_INVALID_VALUE, "there is nowhere to put the event");
    return clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    ENTER();
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    ENTER();
    TRY(check_handle(queue, HANDLE_QUEUE));
    REQUIRE(count && events, CL_INVALID_VALUE, "the list of events is empty");
    for (cl_uint i = 0; i < count; i++)
        TRY(check_handle(events[i], HANDLE_EVENT));
    return clEnqueueBarrierWithWaitList(queue, count, events, NULL);
}

cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}
