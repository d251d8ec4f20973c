#include "layer.h"

#include <pthread.h>
#include <sys/param.h>

static cl_icd_dispatch hooks; /* NULL for each call that we let be */
static cl_icd_dispatch loader_functions;

const cl_icd_dispatch *below(const void *object)
{
    return loader_functions.clGetPlatformIDs ? &loader_functions : driver_functions(object);
}

static void start(void)
{
    if (!getenv(CAPTURE_FOLDER))
        return;
    log_start();
    lock_survive_forks();
    sampling_start();
    programs_hook(&hooks);
    kernels_hook(&hooks);
    buffers_hook(&hooks);
    fresh_memory_hook(&hooks);
    launches_hook(&hooks);
    waiting_hook(&hooks);
    extensions_hook(&hooks);
    posing_hook(&hooks);
}

void hooks_put(cl_icd_dispatch *table, size_t count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    void *const *ours = (void *const *)&hooks;
    void **entries = (void **)table;

    pthread_once(&once, start);
    for (size_t i = 0; i < count; i++) {
        if (ours[i] && entries[i])
            entries[i] = ours[i];
    }
}

void mend_list(const char *variable, const char *copy)
{
    const char *cut = getenv(variable);
    const char *whole = getenv(copy);

    if (cut && whole && strncmp(cut, whole, strlen(cut)) == 0 && whole[strlen(cut)] == ':')
        setenv(variable, whole, true);
}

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

static cl_int initialize(cl_uint room, const cl_icd_dispatch *target, cl_uint *count,
                         const cl_icd_dispatch **own)
{
    static cl_icd_dispatch table;

    *count = MIN(room, (cl_uint)(sizeof table / sizeof(void *)));
    memcpy(&loader_functions, target, *count * sizeof(void *));
    table = loader_functions;
    hooks_put(&table, *count);
    *own = &table;
    mend_list("OPENCL_LAYERS", CAPTURE_LAYERS);
    return CL_SUCCESS;
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret)
{
    return initialize(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/* Version 1.0.1 of cl_loader_layers, which newer loaders of Khronos' insist on. */
EXPORTED cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                                      const cl_icd_dispatch *target_dispatch,
                                                      cl_uint *num_entries_ret,
                                                      const cl_icd_dispatch **layer_dispatch_ret,
                                                      const cl_properties *properties)
{
    (void)properties;
    return initialize(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}
