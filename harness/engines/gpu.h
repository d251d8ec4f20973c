/* A GPU that the virtual one can pose as. supervisor/gpus.h reads these from their profiles. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *name;
    char *option; /* what --gpu takes for it: its name, or the path of its profile */
    char *digest; /* of its profile */
    uint64_t group_size, group_sides[3];
    uint64_t local_memory, constant_memory;
    uint64_t alignment;       /* of a sub-buffer, in bytes */
    uint64_t sub_group_sizes; /* their sum */
    bool flushes_denormals;
    GStrv extensions; /* with the features of OpenCL C */
    GStrv macros;     /* each as -D takes it */
} Gpu;
