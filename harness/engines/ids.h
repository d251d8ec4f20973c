/* OpenCL C that, put before a program, changes which work-item has which ids. */
#pragma once

#include "core/executor.h"

#include <stdint.h>

typedef enum {
    SHAKE_NONE,
    SHAKE_REVERSED,
    SHAKE_SEEDED,
} Shake;

/* What a shake leaves as it was, from least to most. */
typedef enum {
    SPARE_NOTHING,
    SPARE_LOCAL_IDS,
    SPARE_ALL_IDS,
} Spare;

/* The macros that tell kernels/ids.cl what range_as_rows() has taken from a launch. */
char *ids_shape_macros(const Range *shape);

/* Text that permutes local and group ids as `shake` and `spare` say. Given a `shape`, it also makes
 * a launch in rows see itself as that range. Empty if there is nothing to do. */
char *ids_prelude(Shake shake, Spare spare, uint64_t seed, const Range *shape);

/* The source after that prelude. It does not build where the new ids would not hold: if the source
 * undefines the prelude's macros, or uses something that goes by the true order of ids that are
 * shaken. So the device's own compiler says which code is live. */
char *ids_apply(const char *source, Shake shake, Spare spare, uint64_t seed, const Range *shape);
