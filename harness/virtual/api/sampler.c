#include "api/kernel.h"

uint64_t sampler_bits(cl_sampler sampler)
{
    static const uint64_t addressing[] = {
        [CL_ADDRESS_CLAMP_TO_EDGE - CL_ADDRESS_NONE] = SAMPLER_CLAMP_TO_EDGE,
        [CL_ADDRESS_CLAMP - CL_ADDRESS_NONE] = SAMPLER_CLAMP,
        [CL_ADDRESS_REPEAT - CL_ADDRESS_NONE] = SAMPLER_REPEAT,
        [CL_ADDRESS_MIRRORED_REPEAT - CL_ADDRESS_NONE] = SAMPLER_MIRRORED_REPEAT,
    };

    return (sampler->is_normalized ? SAMPLER_NORMALIZED : 0) |
           addressing[sampler->addressing - CL_ADDRESS_NONE] |
           (sampler->filter == CL_FILTER_LINEAR ? SAMPLER_LINEAR : SAMPLER_NEAREST);
}

static void destroy_sampler(void *object)
{
    cl_sampler sampler = object;
    free(sampler->properties.at);
}

static cl_sampler new_sampler(cl_context context, cl_properties is_normalized,
                              cl_properties addressing, cl_properties filter)
{
    TRY_OR_NULL(check_handle(context, HANDLE_CONTEXT));
    REQUIRE_OR_NULL(is_normalized <= CL_TRUE, CL_INVALID_VALUE, "the flag is no cl_bool");
    REQUIRE_OR_NULL(addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT,
                    CL_INVALID_VALUE, "there is no such addressing mode");
    REQUIRE_OR_NULL(filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
                    "there is no such filter mode");

    cl_sampler sampler = new_object(HANDLE_SAMPLER, sizeof *sampler, context, destroy_sampler);
    sampler->is_normalized = (cl_bool)is_normalized;
    sampler->addressing = (cl_addressing_mode)addressing;
    sampler->filter = (cl_filter_mode)filter;
    return sampler;
}

cl_sampler clCreateSampler(cl_context context, cl_bool is_normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *error)
{
    ENTER_WITH(error);
    return new_sampler(context, is_normalized, addressing, filter);
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *properties, cl_int *error)
{
    cl_properties is_normalized = CL_TRUE, addressing = CL_ADDRESS_CLAMP;
    cl_properties filter = CL_FILTER_NEAREST;

    ENTER_WITH(error);
    TRY_OR_NULL(check_no_repeats(properties, CL_INVALID_VALUE));
    for (const cl_properties *one = properties; one && *one; one += 2) {
        if (one[0] == CL_SAMPLER_NORMALIZED_COORDS) {
            is_normalized = one[1];
        } else if (one[0] == CL_SAMPLER_ADDRESSING_MODE) {
            addressing = one[1];
        } else {
            REQUIRE_OR_NULL(one[0] == CL_SAMPLER_FILTER_MODE, CL_INVALID_VALUE,
                            "a sampler has no such property");
            filter = one[1];
        }
    }

    cl_sampler sampler = new_sampler(context, is_normalized, addressing, filter);
    if (sampler)
        sampler->properties = copy_properties(properties);
    return sampler;
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, QUERY_PARAMETERS)
{
    Query query = QUERY;

    ENTER();
    TRY(check_handle(sampler, HANDLE_SAMPLER));
    switch (name) {
        ANSWER(CL_SAMPLER_REFERENCE_COUNT, cl_uint, sampler->object.references);
        ANSWER(CL_SAMPLER_CONTEXT, cl_context, sampler->object.context);
        ANSWER(CL_SAMPLER_NORMALIZED_COORDS, cl_bool, sampler->is_normalized);
        ANSWER(CL_SAMPLER_ADDRESSING_MODE, cl_addressing_mode, sampler->addressing);
        ANSWER(CL_SAMPLER_FILTER_MODE, cl_filter_mode, sampler->filter);
        ANSWER_LIST(CL_SAMPLER_PROPERTIES, sampler->properties);
    default:
        return refuse_query();
    }
}
