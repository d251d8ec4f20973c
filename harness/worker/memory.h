/* A buffer on the device. Kernels get the part between its guard zones. */
#pragma once

#include "worker/host_buffer.h"
#include "worker/runtime.h"

typedef struct {
    const HostBuffer *image; /* what it started as */
    cl_mem whole;
    cl_mem inner;
    void *host; /* what `whole` lives in, if it is to count as uninitialized */
} Memory;

/* How many guard bytes an image for this runtime has on each side: none under Oclgrind, which sees
 * each overrun itself. */
size_t memory_guard(const Runtime *runtime);

/* A buffer that starts as `image`, which must outlive it. Unless it is `initialized`, Oclgrind
 * reports any use of those first contents. NULL after adding a finding. */
Memory *memory_new(const Runtime *runtime, const HostBuffer *image, bool initialized,
                   Outcome *outcome);
void memory_free(Memory *memory);

/* A sub-buffer, for the caller to release; NULL after adding a finding. */
cl_mem memory_part(const Memory *memory, size_t offset, size_t size, Outcome *outcome);

/* Reads it back and checks its guard zones; NULL after making the outcome say why. */
HostBuffer *memory_read(const Runtime *runtime, const Memory *memory, Outcome *outcome);
