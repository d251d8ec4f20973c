/* A plan's values, spelt as C. */
#pragma once

#include "plan/plan.h"

/* A float must be finite. */
void append_scalar(GString *text, const Type *type, uint64_t bits);
/* A compound literal with the argument's bytes. */
void append_value(GString *text, const Argument *argument);
/* Statements that set the driver's variables, unless the user has. */
void append_settings(GString *text, const DeviceInfo *device);
