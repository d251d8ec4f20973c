#include "api/check/progress.h"
#include "api/command.h"
#include "api/platform.h"

static void destroy_queue(void *object)
{
    cl_command_queue queue = object;
    free(queue->properties.at);
}

static cl_int check_flags(cl_command_queue_properties flags)
{
    const cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

    REQUIRE(!(flags & ~(QUEUE_PROPERTIES | on_device)), CL_INVALID_VALUE,
            "a queue has no such flag");
    if (!(flags & on_device))
        return CL_SUCCESS;
    REQUIRE(flags & CL_QUEUE_ON_DEVICE && flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
            CL_INVALID_VALUE, "the flags do not go together");
    return refuse(CL_INVALID_QUEUE_PROPERTIES, "the virtual GPU has no queues on the device");
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties flags, cl_int *error)
{
    ENTER_WITH(error);
    TRY_OR_NULL(check_handle(context, HANDLE_CONTEXT));
    TRY_OR_NULL(check_device(device));
    TRY_OR_NULL(check_flags(flags));

    cl_command_queue queue = new_object(HANDLE_QUEUE, sizeof *queue, context, destroy_queue);
    queue->flags = flags;
    return queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *error)
{
    cl_command_queue_properties flags = 0;

    ENTER_WITH(error);
    TRY_OR_NULL(check_no_repeats(properties, CL_INVALID_VALUE));
    for (const cl_properties *one = properties; one && *one; one += 2) {
        REQUIRE_OR_NULL(one[0] == CL_QUEUE_PROPERTIES, CL_INVALID_VALUE,
                        "a queue on the host has no such property");
        flags = one[1];
    }

    cl_command_queue queue = clCreateCommandQueue(context, device, flags, error);
    if (queue)
        queue->properties = copy_properties(properties);
    return queue;
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties flags,
                                 cl_bool enable, cl_command_queue_properties *old_flags)
{
    ENTER();
    TRY(check_handle(queue, HANDLE_QUEUE));
    TRY(check_flags(flags));
    if (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        finish_queue(queue);
    if (old_flags)
        *old_flags = queue->flags;
    queue->flags = enable ? queue->flags | flags : queue->flags & ~flags;
    return CL_SUCCESS;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, QUERY_PARAMETERS)
{
    Query query = QUERY;

    ENTER();
    TRY(check_handle(queue, HANDLE_QUEUE));
    switch (name) {
        ANSWER(CL_QUEUE_CONTEXT, cl_context, queue->object.context);
        ANSWER(CL_QUEUE_DEVICE, cl_device_id, &only_device);
        ANSWER(CL_QUEUE_REFERENCE_COUNT, cl_uint, queue->object.references);
        ANSWER(CL_QUEUE_PROPERTIES, cl_command_queue_properties, queue->flags);
        ANSWER(CL_QUEUE_DEVICE_DEFAULT, cl_command_queue, NULL);
        ANSWER_LIST(CL_QUEUE_PROPERTIES_ARRAY, queue->properties);
    case CL_QUEUE_SIZE:
        return refuse(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default:
        return refuse_query();
    }
}

cl_int clFlush(cl_command_queue queue)
{
    ENTER();
    TRY(check_handle(queue, HANDLE_QUEUE));
    expect_progress();
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    ENTER();
    TRY(check_handle(queue, HANDLE_QUEUE));
    finish_queue(queue);
    return CL_SUCCESS;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_MARKER);
    TRY(check_command(&command));
    return submit(&command);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_BARRIER);
    TRY(check_command(&command));
    return submit(&command);
}
