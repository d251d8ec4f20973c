/* What a device can do, and which path suits it. */
#ifndef CLVET_HOST_DEVICE_H
#define CLVET_HOST_DEVICE_H

#include <clvet/clvet.h>

typedef struct clv_device {
    cl_device_id id;
    char name[256];
    size_t compute_units;
    size_t max_group_size; /* in one dimension */
    size_t local_bytes;
    cl_ulong max_buffer_bytes;
    bool is_cpu;
    bool has_double;
    clvet_path best_path;
    /* Why the device cannot take each tuned path, or NULL if it can. */
    const char *no_cpu_path;
    const char *no_nvidia_path;
} clv_device;

bool clv_device_describe(clv_device *device, cl_device_id id, clvet_report *report);

/* Turns CLVET_PATH_AUTO into the best path, and checks any other. */
bool clv_device_choose_path(const clv_device *device, clvet_path *path, clvet_report *report);

/* Checks that the device can do arithmetic in the type. */
bool clv_device_check_type(const clv_device *device, clvet_type type, clvet_report *report);

#endif
