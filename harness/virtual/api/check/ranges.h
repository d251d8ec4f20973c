/* Where two commands meet in memory, and how a finding names those bytes. */
#pragma once

#include "api/command.h"

static inline bool is_empty(ByteRange range)
{
    return range.start >= range.end;
}

static inline ByteRange common_range(ByteRange a, ByteRange b)
{
    return (ByteRange){GREATER(a.start, b.start), LESSER(a.end, b.end)};
}

Touched touch_of_region(const Region *region, bool writes);

/* The first bytes that both have, or an empty range. */
ByteRange first_common_bytes(const Touched *a, const Touched *b);

/* `claims` are those of a command that has touched the bytes. */
LogBytes describe_bytes(ByteRange bytes, const Claims *claims);
