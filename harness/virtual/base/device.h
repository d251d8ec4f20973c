/* The GPU that the driver poses as. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_GROUP_SIZE = 4096,
    MOST_SUB_GROUP_SIZE = 128,
};

typedef struct {
    cl_device_type type;
    size_t group_size;
    uint64_t local_memory, constant_memory;
    unsigned compute_units;  /* so many groups are sure to be in flight, and no more */
    unsigned sub_group_size; /* unless a kernel requires another */
    unsigned alignment;      /* of buffers and sub-buffers, in bytes */

    bool flushes_denormals; /* of float, in arithmetic */

    /* Each ends with NULL. The features are those that OpenCL C 3.0 makes optional. */
    const char *const *extensions, *const *features;
} Device;

/* It is read from the environment at the first call. */
const Device *the_device(void);
