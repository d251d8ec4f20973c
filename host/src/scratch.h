/* Device memory that one call borrows and the next may use again. */
#ifndef CLVET_HOST_SCRATCH_H
#define CLVET_HOST_SCRATCH_H

#include "device.h"

#include <pthread.h>

/* A buffer for each role, so that none need be larger than one of the caller's own. */
typedef enum clv_slot {
    CLV_SLOT_KEYS,
    CLV_SLOT_VALUES,
    CLV_SLOT_COUNTS,
    CLV_SLOT_TOTALS,
    CLV_SLOT_COUNT,
} clv_slot;

/* One call's set of buffers. */
typedef struct clv_scratch clv_scratch;

/* The sets that no call is planning with. Their last work may still be running. */
typedef struct clv_scratch_pool {
    pthread_mutex_t lock;
    clv_scratch *kept; /* newest first */
} clv_scratch_pool;

void clv_scratch_pool_init(clv_scratch_pool *pool);
void clv_scratch_pool_destroy(clv_scratch_pool *pool);

/* Releases every kept set, and returns their size in bytes. */
size_t clv_scratch_pool_trim(clv_scratch_pool *pool);

/* Returns a set that work enqueued on `queue` from now on may use without waiting for anything,
 * which is an empty one if need be; or NULL if the host is out of memory. */
clv_scratch *clv_scratch_take(clv_scratch_pool *pool, cl_device_id device, cl_command_queue queue,
                              bool in_order);

/* Returns the slot's buffer, replaced first if it is too small. Its contents are undefined. */
cl_mem clv_scratch_reserve(clv_scratch *scratch, clv_slot slot, size_t bytes, cl_context context,
                           const clv_device *device, const clvet_config *config,
                           clvet_report *report);

/* Returns the set to the pool. `last_use` is NULL if no work was enqueued on it. */
void clv_scratch_keep(clv_scratch_pool *pool, clv_scratch *scratch, cl_command_queue queue,
                      cl_event last_use);

/* Releases the set. The driver keeps its buffers for as long as enqueued work needs them. */
size_t clv_scratch_discard(clv_scratch *scratch);

#endif
