/* Makes the profile of a real device, for --gpu. */
#pragma once

#include "core/device.h"

#include <glib.h>

/* The text of the file. It has the device build a program, to learn its compiler's macros. */
char *gpu_draft(const DeviceInfo *device, GError **error);
