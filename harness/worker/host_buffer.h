/* A buffer's bytes on the host, between its two guard zones. */
#pragma once

#include "core/outcome.h"
#include "core/type.h"

typedef struct {
    const char *name;
    const Type *type;
    size_t guard; /* bytes on each side */
    size_t bytes; /* between them */
    char *block;  /* all three */
} HostBuffer;

/* With nothing written yet; NULL if the host lacks the memory. */
HostBuffer *host_buffer_new(const char *name, const Type *type, size_t bytes, size_t guard);
void host_buffer_free(HostBuffer *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostBuffer, host_buffer_free)

static inline void *host_buffer_data(const HostBuffer *image)
{
    return image->block + image->guard;
}

static inline size_t host_buffer_size(const HostBuffer *image)
{
    return image->bytes + 2 * image->guard;
}

/* `buffer` is the buffer's index in its plan, or any number that no other image has. */
void host_buffer_write_guards(HostBuffer *image, size_t buffer);
void host_buffer_write_poison(HostBuffer *image, size_t buffer);

/* Adds an out-of-bounds finding if the guard zones of the two differ. */
void host_buffer_check_guards(const HostBuffer *before, const HostBuffer *after, Outcome *outcome);
