/* Finds the host reading the memory of a CL_MEM_USE_HOST_PTR object without a map, where a command
 * has changed the object or is about to. What it reads then differs from one device to another. */
#pragma once

#include "api/check/hazards.h"

/* For each command, as it becomes pending and when it has run. */
void stale_reads_expect(const Command *command, const Claims *claims, const Trace *trace);
void stale_reads_see_run(const Command *command, const Claims *claims, const Trace *trace);

/* For an object that ends. */
void stale_reads_forget(cl_mem memory);
