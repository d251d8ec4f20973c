/* The host's side of transfers and maps, while they are pending and as they run. */
#pragma once

#include "api/check/watch.h"
#include "api/command.h"

/* Each is NULL unless the command has such memory of the host's. */
typedef struct {
    Watch *source, *destination;
} Watches;

/* For a command that has just become pending. */
Watches watch_host_side(const Command *command, const Origin *origin);

/* As command_run(). */
cl_int run_with_host_side(Command *command, const Origin *origin, const Watches *watches,
                          Footprint *footprint);

/* The application waits. A destructor may do that after the pending reads have run at the exit. */
void excuse_unawaited_reads(void);
