/* Tells a host that has run out of disk or memory from a fault of the kernel or the driver. */
#pragma once

#include <stdbool.h>

/* What the host lacks, if that explains a worker's failure; else NULL. `said` is what its driver
 * complained of, and `signal` what killed it, or 0. `building` says that a build crashed, or failed
 * without naming a line. */
char *host_fault(const char *said, int signal, bool building);
