/* OpenCL C that, put before a program, changes which work-item has which ids. */
#pragma once

#include "worker/protocol.h"

/* Text that permutes local and group ids as `shake` says. Given a `shape`, it also makes groups
 * that are launched in one dimension see themselves in that shape. Empty if there is nothing to
 * do. */
char *ids_prelude(Shake shake, uint64_t seed, const size_t shape[3]);

/* Whether the source uses warps, sub-groups or the like, whose order ids do not decide. */
bool ids_are_fixed(const char *source);
