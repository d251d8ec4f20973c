/* The one platform and its one device. */
#pragma once

#include "api/object.h"
#include "base/device.h"

#define VENDOR VIRTUAL_PLATFORM_NAME
#define OPENCL_VERSION "OpenCL 3.0 clvet"

enum {
    MOST_IMAGE_2D = 16384,
    MOST_IMAGE_3D = 2048,
    MOST_IMAGE_LAYERS = 2048,
    MOST_IMAGE_BUFFER = 1 << 28,
    QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
};

extern struct _cl_platform_id only_platform;
extern struct _cl_device_id only_device;

cl_int check_platform(cl_platform_id platform);
cl_int check_device(cl_device_id device);

/* The list may be empty. */
cl_int check_devices(cl_uint count, const cl_device_id *devices);

uint64_t global_memory_size(void);
uint64_t largest_allocation(void);
uint64_t largest_constant_buffer(void);

/* The device's clock. */
cl_ulong nanoseconds_now(void);

/* Answers with names that have spaces between them, or with their cl_name_version structs. */
cl_int answer_names(Query query, const char *const *names);
cl_int answer_versions(Query query, const char *const *names, cl_version version);
