/* Commands. Each enqueue checks its arguments, describes its work as a Command, and submits it. */
#pragma once

#include "api/claims.h"
#include "api/event.h"

typedef enum {
    WORK_NONE,   /* it only takes its place in the order */
    WORK_COPY,   /* `from` to `to` */
    WORK_FILL,   /* `to` with the pattern */
    WORK_MAP,    /* `mapping` */
    WORK_UNMAP,  /* `mapping` */
    WORK_LAUNCH, /* `launch` */
    WORK_FREE,   /* the pointers of `freeing`, by its function if it has one */
} Work;

enum {
    MOST_PATTERN_BYTES = sizeof(cl_long16)
};

typedef struct QueuedLaunch QueuedLaunch;

/* Its place in the order, as the application asks for it. */
typedef struct {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event_out;
    bool blocks;
} Request;

typedef struct {
    cl_command_type type;
    Request request; /* its pointers are good only until the enqueue returns */

    Work work;
    Region to, from;
    uint8_t pattern[MOST_PATTERN_BYTES];
    size_t pattern_size;
    Mapping mapping;
    QueuedLaunch *launch;
    Callback freeing;
} Command;

/* The last parameters of every enqueue, and a command that is made from them and from `queue`. */
#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event_out
#define NEW_COMMAND(name, command_type)                                                            \
    Command name = {.type = (command_type), .request = {queue, wait_count, wait_list, event_out}}

/* Checks the queue and the wait list. */
cl_int check_command(const Command *command);

static inline cl_context context_of(const Command *command)
{
    return command->request.queue->object.context;
}

/* Takes over what the command owns. It fails only if the command blocks, and ends with an error. */
cl_int submit(const Command *command);

/* Returns the status for its event. A launch fills in the footprint, unless that is NULL. */
cl_int command_run(Command *command, Footprint *footprint);
void command_clear(Command *command);

void finish_queue(cl_command_queue queue);

/* Refuses if one of them ends with an error. */
cl_int wait_for_events(size_t count, const cl_event *events);

/* transfer.c */

/* Makes the command a fill of its region `to`. */
cl_int set_pattern(Command *command, const void *pattern, size_t size);

/* The host may read an object into the very memory that it was made to use, or write it from there.
 * The two sides of any other copy must be disjoint. */
cl_int submit_copy(Command *command);
cl_int submit_disjoint_copy(Command *command);

/* map.c */

cl_int check_map_flags(cl_map_flags flags);
cl_int check_migration_flags(cl_mem_migration_flags flags);
cl_int submit_map(Command *command, const Region *region, cl_map_flags flags);
cl_int submit_unmap(Command *command, cl_mem memory, const void *pointer);

/* launch.c */

/* As command_run(). */
cl_int run_launch(QueuedLaunch *launch, Footprint *footprint);
Claims claims_of_launch(const QueuedLaunch *launch);
void free_launch(QueuedLaunch *launch);
void configure_launches(const VirtualSettings *settings);
