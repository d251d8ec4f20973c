/* The names of the environment variables that drivers read. */
#pragma once

#include <stdbool.h>

/* Whether the variable changes how the driver of this platform, or any driver if that is NULL,
 * builds or runs kernels. */
bool driver_reads(const char *platform, const char *name, const char *value);
