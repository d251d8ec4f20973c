/* Tells an engine which parts of a buffer hold only poison, so that it takes them for unwritten. */
#pragma once

#include "plan/plan.h"
#include "worker/runtime.h"

/* Marks all of a buffer that has no contents, and else the gaps in its layout. */
cl_int unwritten_mark(const Runtime *runtime, const Buffer *buffer, cl_mem memory);
