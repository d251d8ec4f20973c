#include "layer.h"

#include <sys/param.h>

#define EXPORTED __attribute__((visibility("default")))

cl_icd_dispatch next;

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch hooks;
    size_t count = MIN(num_entries, sizeof hooks / sizeof(void *));
    Line line;

    memcpy(&next, target_dispatch, count * sizeof(void *));
    hooks = next;
    *num_entries_ret = (cl_uint)count;
    *layer_dispatch_ret = &hooks;
    if (!getenv(CAPTURE_FOLDER) || !line_open(&line))
        return CL_SUCCESS;

    fputs("{\"loaded\": 1}", line.file);
    line_send(&line);
    lock_survive_forks();
    programs_hook(&hooks);
    kernels_hook(&hooks);
    buffers_hook(&hooks);
    launches_hook(&hooks);
    posing_hook(&hooks);
    return CL_SUCCESS;
}
