/* Splits work into parts of even cost. The parts depend only on the items' names and costs. */
#pragma once

#include "support/json.h"

typedef struct {
    unsigned index; /* from 1 */
    unsigned count;
} Shard;

typedef struct {
    const char *name;
    uint64_t cost;
} ShardItem;

/* The items that fall to `shard`, in their old order. Sets the `shard` and `selection` members of
 * the `run` record, unless that is NULL. */
GPtrArray *shard_take(const GPtrArray *items, ShardItem (*describe)(const void *item), Shard shard,
                      json_t *run);
