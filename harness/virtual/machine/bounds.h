/* Keeps each access inside the object that its pointer came from. */
#pragma once

#include "machine/objects.h"

/* The memory that an access is allowed to touch. */
typedef struct {
    Object *object; /* NULL if it is not allowed */
    size_t offset;
    uint8_t *bytes, *unwritten;
} Span;

/* Reports what is wrong with the access, if anything. */
Span bounds_check(unsigned site, Pointer pointer, size_t size, size_t alignment,
                  VirtualAction action);

/* Of an access that has been refused, the start that is inside its object all the same, as that of
 * a vload4() of the last three bytes. Returns its size, so that the results are those of a GPU. */
size_t bounds_salvage(Pointer pointer, size_t size, bool writes, Span *span);
