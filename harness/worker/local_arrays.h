/* Asks clang for the size of a kernel's own local arrays, where the driver does not tell it. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Holds the answers so far. */
GHashTable *local_arrays_new(void);

/* Drops them if they have become many. */
void local_arrays_trim(GHashTable *known);

/* In bytes. It is 0 if clang is missing or cannot work it out. */
uint64_t local_arrays_size(GHashTable *known, const char *source, const char *options,
                           const char *kernel);
