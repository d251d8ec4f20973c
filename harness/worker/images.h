/* Tells a device that lacks an image's format or size from a driver that fails to make one. */
#pragma once

#include "worker/runtime.h"

/* "format" or "size", if that of the buffer's image is not among what the device says it has; else
 * NULL. Drivers differ in the code with which they refuse such an image. */
const char *image_lack(const Runtime *runtime, const HostBuffer *buffer);
