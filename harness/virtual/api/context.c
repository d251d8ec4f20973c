#include "api/check/progress.h"
#include "api/platform.h"

typedef void (*Notify)(const char *message, const void *details, size_t size, void *data);

static void destroy_context(void *object)
{
    cl_context context = object;
    free(context->properties.at);
}

static cl_int check_properties(const cl_properties *properties)
{
    for (const cl_properties *one = properties; one && *one; one += 2) {
        if (one[0] == CL_CONTEXT_PLATFORM)
            REQUIRE(one[1] == (uintptr_t)&only_platform, CL_INVALID_PLATFORM,
                    "this is no platform");
        else if (one[0] == CL_CONTEXT_INTEROP_USER_SYNC)
            REQUIRE(one[1] <= CL_TRUE, CL_INVALID_PROPERTY, "the property is no cl_bool");
        else
            return refuse(CL_INVALID_PROPERTY, "a context has no such property");
    }
    return check_no_repeats(properties, CL_INVALID_PROPERTY);
}

cl_context clCreateContext(const cl_context_properties *given, cl_uint device_count,
                           const cl_device_id *devices, Notify notify, void *data, cl_int *error)
{
    _Static_assert(sizeof *given == sizeof(cl_properties), "the host has 64-bit pointers");
    const cl_properties *properties = (const cl_properties *)given;

    ENTER_WITH(error);
    TRY_OR_NULL(check_properties(properties));
    REQUIRE_OR_NULL(device_count, CL_INVALID_VALUE, "the list of devices is empty");
    TRY_OR_NULL(check_devices(device_count, devices));
    REQUIRE_OR_NULL(notify || !data, CL_INVALID_VALUE, "there is data but no callback");

    cl_context context = new_object(HANDLE_CONTEXT, sizeof *context, NULL, destroy_context);
    context->properties = copy_properties(properties);
    expect_exit();
    return context;
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   Notify notify, void *data, cl_int *error)
{
    cl_device_id device;

    ENTER_WITH(error);
    TRY_OR_NULL(clGetDeviceIDs(&only_platform, type, 1, &device, NULL));
    return clCreateContext(properties, 1, &device, notify, data, error);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, QUERY_PARAMETERS)
{
    Query query = QUERY;

    ENTER();
    TRY(check_handle(context, HANDLE_CONTEXT));
    switch (name) {
        ANSWER(CL_CONTEXT_REFERENCE_COUNT, cl_uint, context->object.references);
        ANSWER(CL_CONTEXT_NUM_DEVICES, cl_uint, 1);
        ANSWER(CL_CONTEXT_DEVICES, cl_device_id, &only_device);
        ANSWER_LIST(CL_CONTEXT_PROPERTIES, context->properties);
    default:
        return refuse_query();
    }
}

cl_int clSetContextDestructorCallback(cl_context context, void (*function)(cl_context, void *),
                                      void *data)
{
    ENTER();
    return add_destructor(context, HANDLE_CONTEXT, (void (*)(void *, void *))function, data);
}
