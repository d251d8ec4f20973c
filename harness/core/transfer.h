/* Moves a range of bytes from one buffer to another, in each of the ways that OpenCL has. */
#pragma once

#include "core/executor.h"

typedef enum {
    TRANSFER_COPY,
    TRANSFER_RECTANGLE,
    TRANSFER_HOST, /* a read and a write */
    TRANSFER_MAP,
    TRANSFER_MAP_INVALIDATE,
    TRANSFER_FILL,
    TRANSFER_HOST_RECTANGLE,
} TransferMethod;

/* From one row of a rectangle to the next, and from one slice to the next. Both are 0 where the
 * rectangle is packed. */
typedef struct {
    size_t row, slice;
} Pitch;

/* Offsets and sizes are in bytes. */
typedef struct {
    TransferMethod method;
    size_t from, from_offset, to, to_offset, size;
    size_t unit;      /* a rectangle's row; a fill's pattern, from the source's first contents */
    size_t alignment; /* unless 0, each side is a sub-buffer that starts at a multiple of this */
    size_t rows;      /* in a slice of a rectangle */
    Pitch from_pitch, to_pitch;
} Transfer;

/* The bytes from the first that it touches on one side to just past the last. */
size_t transfer_span(const Transfer *transfer, Pitch pitch);

cl_int executor_transfer(const Executor *on, Transfer transfer);
