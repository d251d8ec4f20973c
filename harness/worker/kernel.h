/* A built kernel and its signature, as the driver tells it. */
#pragma once

#include "plan/plan.h"

#include <CL/cl.h>

typedef struct {
    char *name, *type; /* NULL if the driver does not say */
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access; /* of an image */
    bool is_image;
} KernelParameter;

typedef struct {
    cl_kernel handle;
    char *name;
    size_t count;
    KernelParameter *parameters;
    size_t required_size[3];  /* from reqd_work_group_size; else all 0 */
    size_t claimed_group;     /* CL_KERNEL_WORK_GROUP_SIZE, which some drivers understate */
    cl_ulong own_local_bytes; /* of the local arrays that it declares itself */
} Kernel;

/* Takes over `handle`, none of whose arguments may be set yet. */
Kernel *kernel_new(cl_kernel handle, const char *name, cl_device_id device);
void kernel_free(Kernel *kernel);

/* Its `required_size`, and the names of its `parameters`. */
json_t *kernel_describe(const Kernel *kernel);

/* Fails, with the place in the suite, unless the step's arguments fit the parameters. */
bool kernel_accepts(const Kernel *kernel, const Step *step, GError **error);

/* Adds a finding if the launch gives an image to a parameter that its access flags forbid. */
bool kernel_respects_images(const Kernel *kernel, const Launch *launch, Outcome *outcome);

/* The parameter that argument `i` of the launch is for; `kernel->count` if there is none. */
size_t kernel_position(const Kernel *kernel, const Launch *launch, size_t i);
