/* Catches the host as it touches memory that is not its own for the time being. Only whole pages
 * can be guarded, and they are taken to be readable and writable otherwise. */
#pragma once

#include "api/check/host_findings.h"

/* The first access to a page within these bytes is that fault, and lifts the guard. */
void guard_raise(const void *start, size_t size, HostFault fault, const Origin *command);

/* Lifts each guard that reaches into these bytes. */
void guards_lift(const void *start, size_t size);

/* For the driver, before it touches the application's memory. It lifts the guards, and returns
 * false if the pages have gone. */
bool reach_host_memory(const void *start, size_t size);

/* For others who close whole pages. */
void listen_for_faults(void);

size_t page_size(void);
