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
} TransferMethod;

/* Offsets and sizes are in bytes. */
typedef struct {
    TransferMethod method;
    size_t from, from_offset, to, to_offset, size;
    size_t unit;      /* a rectangle's row; a fill's pattern, from the source's first contents */
    size_t alignment; /* unless 0, each side is a sub-buffer that starts at a multiple of this */
} Transfer;

cl_int executor_transfer(const Executor *on, Transfer transfer);
