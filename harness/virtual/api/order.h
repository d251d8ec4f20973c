/* The order of commands.
 *
 * A command is blocked while it depends on a user event that has not been set, and pending from
 * then until it runs. As a rule it runs at once. Under `clvet check` it runs only when the host is
 * about to learn that it has ended, and so two commands are unordered exactly if both are pending
 * at one time and neither depends on the other. */
#pragma once

#include "api/command.h"

typedef struct {
    cl_event event; /* held */
    bool is_listed; /* it is of the wait list, so that its failure fails the command */
} Dependency;

typedef struct Inspection Inspection;

struct Node {
    Command command;
    cl_event event; /* held */
    LIST(Dependency) dependencies;
    bool is_blocked;
    bool has_marker;        /* a marker or a barrier of its queue depends on it */
    uint64_t number;        /* in the order in which commands became pending */
    uint64_t visit;         /* the last walk that reached it */
    Inspection *inspection; /* NULL unless the application is being checked */
};

typedef LIST(Node *) Nodes;

/* Takes over what the command owns. */
void order_add(const Command *command, cl_event event);

/* For when a user event has been set. */
void order_unblock(void);

/* Each runs pending commands, and first those that they depend on. */
void run_command_of(cl_event event);
void run_commands_if(bool (*is_wanted)(const Node *node));
void run_all_commands(void);

/* Says that pending commands keep so many more bytes from being freed. */
void add_to_backlog(size_t bytes);

/* From now on, no command is put off. */
void stop_putting_off(void);

/* Each depends only on earlier ones. */
const Nodes *pending_commands(void);

/* Those of a queue that have not ended. The caller frees the list. */
Nodes commands_of(cl_command_queue queue);
