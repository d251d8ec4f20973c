/* Coarse-grained shared virtual memory is the host's only while it is mapped. Under `clvet check`
 * each allocation has pages of its own, which are closed otherwise, unless a command is running. */
#pragma once

#include "api/memory.h"

/* Returns NULL if there is no memory. The bytes are zeros, and are withheld. */
SharedPages *shared_pages_new(size_t size, size_t alignment, uint8_t **bytes);
void shared_pages_free(SharedPages *pages); /* passes over NULL */

/* The host's first access is then that fault. */
void shared_pages_withhold(SharedPages *pages, HostFault fault, const Origin *command);

/* Opens the pages of these bytes, and any between them and those that are open already. */
void shared_pages_hand_over(SharedPages *pages, const uint8_t *bytes, size_t size);

/* Any launch can reach any allocation, so all open for the driver, until the call ends. */
void shared_pages_open_all(void);
void shared_pages_close_all(void);

/* For the handler of faults. Returns whether the access can be tried again. */
bool shared_pages_report(uintptr_t address, const void *handler);
