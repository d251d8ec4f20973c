/* Queries about kernels. */
#include "api/kernel.h"
#include "api/platform.h"

#include <stdio.h>

static cl_int answer_attributes(Query query, const Signature *signature)
{
    const size_t *required = signature->required_size, *hint = signature->size_hint;
    char text[256] = "", *end = text;

    if (required[0]) {
        end += sprintf(end, " reqd_work_group_size(%zu,%zu,%zu)", required[0], required[1],
                       required[2]);
    }
    if (hint[0])
        end += sprintf(end, " work_group_size_hint(%zu,%zu,%zu)", hint[0], hint[1], hint[2]);
    if (signature->required_sub_group_size)
        sprintf(end, " intel_reqd_sub_group_size(%u)", signature->required_sub_group_size);
    return answer_text(query, text + strspn(text, " "));
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, QUERY_PARAMETERS)
{
    Query query = QUERY;

    ENTER();
    TRY(check_handle(kernel, HANDLE_KERNEL));
    switch (name) {
        ANSWER_TEXT(CL_KERNEL_FUNCTION_NAME, kernel->signature->name);
        ANSWER(CL_KERNEL_NUM_ARGS, cl_uint, kernel->signature->parameter_count);
        ANSWER(CL_KERNEL_REFERENCE_COUNT, cl_uint, kernel->object.references);
        ANSWER(CL_KERNEL_CONTEXT, cl_context, kernel->object.context);
        ANSWER(CL_KERNEL_PROGRAM, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return answer_attributes(query, kernel->signature);
    default:
        return refuse_query();
    }
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                          QUERY_PARAMETERS)
{
    Query query = QUERY;

    ENTER();
    TRY(check_parameter(kernel, index));

    const Parameter *parameter = &kernel->signature->parameters[index];
    switch (name) {
        ANSWER_TEXT(CL_KERNEL_ARG_NAME, parameter->name);
        ANSWER_TEXT(CL_KERNEL_ARG_TYPE_NAME, parameter->type_name);
        ANSWER(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint, parameter->address);
        ANSWER(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_uint, parameter->access);
        ANSWER(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_bitfield, parameter->qualifiers);
    default:
        return refuse_query();
    }
}

static cl_int check_kernel_on(cl_kernel kernel, cl_device_id device)
{
    TRY(check_handle(kernel, HANDLE_KERNEL));
    return device ? check_device(device) : CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, QUERY_PARAMETERS)
{
    const size_t most = the_device()->group_size;
    Query query = QUERY;

    ENTER();
    TRY(check_kernel_on(kernel, device));

    const size_t *required = kernel->signature->required_size;
    switch (name) {
        ANSWER(CL_KERNEL_WORK_GROUP_SIZE, size_t, most);
        ANSWER(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t, required[0], required[1], required[2]);
        ANSWER(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t,
               LESSER(sub_group_size_of(kernel), most));
        ANSWER(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, local_memory_of(kernel));
        ANSWER(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, kernel_private_bytes(kernel->code));
        ANSWER(CL_KERNEL_SPILL_MEM_SIZE_INTEL, cl_ulong, 0);
    default:
        return refuse_query();
    }
}

static cl_int count_items(const size_t *local_size, size_t bytes, size_t *items)
{
    REQUIRE(local_size && bytes && bytes % sizeof(size_t) == 0 && bytes <= 3 * sizeof(size_t),
            CL_INVALID_VALUE, "the input is no local size");
    *items = 1;
    for (size_t i = 0; i < bytes / sizeof(size_t); i++)
        *items = capped_product(*items, local_size[i]);
    return CL_SUCCESS;
}

/* The room for the answer says how many dimensions it is to have. */
static cl_int answer_local_size(Query query, size_t width, const size_t *count, size_t count_size)
{
    size_t local_size[3] = {0};
    const size_t dimensions = query.room / sizeof(size_t);

    REQUIRE(count && count_size == sizeof *count, CL_INVALID_VALUE, "the input is no count");
    if (*count && capped_product(*count, width) <= the_device()->group_size) {
        local_size[0] = *count * width;
        local_size[1] = local_size[2] = 1;
    }
    if (dimensions < 1 || dimensions > 3)
        return answer(query, local_size, sizeof local_size);
    return answer(query, local_size, dimensions * sizeof(size_t));
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t input_size, const void *input, QUERY_PARAMETERS)
{
    Query query = QUERY;
    size_t items = 0;

    ENTER();
    TRY(check_kernel_on(kernel, device));
    if (name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE ||
        name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
        TRY(count_items(input, input_size, &items));

    const size_t width = sub_group_size_of(kernel);
    switch (name) {
        ANSWER(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, size_t, width);
        ANSWER(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, size_t, capped_sum(items, width - 1) / width);
        ANSWER(CL_KERNEL_MAX_NUM_SUB_GROUPS, size_t, (the_device()->group_size - 1) / width + 1);
        ANSWER(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t, 0);
        ANSWER(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, size_t,
               kernel->signature->required_sub_group_size);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return answer_local_size(query, width, input, input_size);
    default:
        return refuse_query();
    }
}
