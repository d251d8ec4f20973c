#include "device.h"

#include "report.h"
#include "sizes.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

static bool query(cl_device_id id, cl_device_info what, size_t size, void *value,
                  clvet_report *report)
{
    return clv_driver_ok(report, clGetDeviceInfo(id, what, size, value, NULL),
                         "clGetDeviceInfo(0x%x)", what);
}

static bool lists_extension(cl_device_id id, const char *extension, bool *listed,
                            clvet_report *report)
{
    size_t size = 0;
    if (!clv_driver_ok(report, clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &size),
                       "clGetDeviceInfo(0x%x)", CL_DEVICE_EXTENSIONS))
        return false;
    char *extensions = calloc(size + 1, 1);
    if (!extensions)
        return CLV_NO_HOST_MEMORY(report);
    const bool ok = query(id, CL_DEVICE_EXTENSIONS, size, extensions, report);
    *listed = strstr(extensions, extension) != NULL;
    free(extensions);
    return ok;
}

/* A driver may refuse a question about an extension that it lacks, which leaves the value as it
 * was. If it lists the extension, the refusal is an error and says nothing about the device. */
static bool query_extension(cl_device_id id, const char *extension, cl_device_info what,
                            size_t size, void *value, clvet_report *report)
{
    const cl_int error = clGetDeviceInfo(id, what, size, value, NULL);
    bool listed = false;
    return error == CL_SUCCESS ||
           (lists_extension(id, extension, &listed, report) &&
            (!listed || clv_driver_ok(report, error, "clGetDeviceInfo(0x%x)", what)));
}

/* Other drivers for NVIDIA's cards answer the same queries, but do not take inline PTX. */
static bool describe_nvidia(clv_device *device, cl_platform_id platform, clvet_report *report)
{
    char vendor[1024];
    if (!clv_driver_ok(report,
                       clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof vendor, vendor, NULL),
                       "clGetPlatformInfo"))
        return false;
    if (!strstr(vendor, "NVIDIA")) {
        device->no_nvidia_path = "it needs NVIDIA's driver";
        return true;
    }
    cl_uint major = 0;
    if (!query_extension(device->id, "cl_nv_device_attribute_query",
                         CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, report))
        return false;
    device->no_nvidia_path = major < 7 ? "it needs compute capability 7.0" : NULL;
    return true;
}

static const char *why_not_cpu(cl_device_type type, const char *name)
{
    if (!(type & CL_DEVICE_TYPE_CPU))
        return "it needs a CPU device";
    if (strstr(name, "llvmpipe"))
        return "its long loops pass llvmpipe's limit of 65,535 iterations";
    return NULL;
}

bool clv_device_describe(clv_device *device, cl_device_id id, clvet_report *report)
{
    *device = (clv_device){.id = id};
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_device_fp_config doubles = 0;
    cl_uint units = 0;
    cl_ulong local_bytes = 0;
    size_t group_size = 0, item_sizes[16] = {0};
    if (!query(id, CL_DEVICE_NAME, sizeof device->name, device->name, report) ||
        !query(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, report) ||
        !query(id, CL_DEVICE_TYPE, sizeof type, &type, report) ||
        !query(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, report) ||
        !query(id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, report) ||
        !query(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group_size, &group_size, report) ||
        !query(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof item_sizes, item_sizes, report) ||
        !query(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &device->max_buffer_bytes,
               report) ||
        !query_extension(id, "cl_khr_fp64", CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles,
                         report) ||
        !describe_nvidia(device, platform, report))
        return false;

    device->has_double = doubles != 0;
    device->compute_units = clv_max(1, units);
    device->max_group_size = clv_min(group_size, item_sizes[0]);
    device->local_bytes = (size_t)local_bytes;
    device->no_cpu_path = why_not_cpu(type, device->name);

    /* A simulator claims to be every type of device at once. */
    device->is_cpu = type & CL_DEVICE_TYPE_CPU && !(type & CL_DEVICE_TYPE_GPU);
    if (device->is_cpu && !device->no_cpu_path)
        device->best_path = CLVET_PATH_CPU;
    else
        device->best_path = device->no_nvidia_path ? CLVET_PATH_PORTABLE : CLVET_PATH_NVIDIA;
    return true;
}

bool clv_device_choose_path(const clv_device *device, clvet_path *path, clvet_report *report)
{
    if ((unsigned)*path > CLVET_PATH_NVIDIA)
        return CLV_REFUSE(report, "path %d is not a clvet_path", (int)*path);
    if (*path == CLVET_PATH_AUTO)
        *path = device->best_path;
    const char *why_not = *path == CLVET_PATH_CPU      ? device->no_cpu_path
                          : *path == CLVET_PATH_NVIDIA ? device->no_nvidia_path
                                                       : NULL;
    return !why_not || CLV_FAIL(report, CLVET_UNSUPPORTED, "%s cannot take the %s path: %s",
                                device->name, clvet_path_name(*path), why_not);
}

bool clv_device_check_type(const clv_device *device, clvet_type type, clvet_report *report)
{
    return type != CLVET_DOUBLE || device->has_double ||
           CLV_FAIL(report, CLVET_UNSUPPORTED, "%s lacks cl_khr_fp64", device->name);
}
