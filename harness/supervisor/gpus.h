/* The GPUs that --gpu means. Each has a profile: a file in cases/gpus/, or one of the user's. */
#pragma once

#include "engines/gpu.h"

enum {
    GPU_MOST_GROUP_SIZE = 4096,
    GPU_MOST_SUB_GROUP_SIZE = 128,
    GPU_MOST_ALIGNMENT = 4096,
};

/* Each Gpu once, in order. Each of `wanted` is a built-in name, `all`, or the path of a profile. */
GPtrArray *gpus_open(char **wanted, GError **error);
