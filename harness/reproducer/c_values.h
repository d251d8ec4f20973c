/* A plan's values, spelt as C. */
#pragma once

#include "plan/plan.h"

/* A float must be finite. */
void append_scalar(GString *text, const Type *type, uint64_t bits);
/* The arguments of clSetKernelArg() after the kernel, with a comma between them. For a buffer or a
 * sampler there is only the position, and the comma after it. */
void append_argument(GString *text, size_t position, const Argument *argument);
/* Statements that set the driver's variables, unless the user has. */
GString *c_settings(const DeviceInfo *device);
