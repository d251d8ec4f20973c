/* Hands cases to threads. Cases that share a program go to one thread while there is other work,
 * so that each program is built once; and only one large case runs at a time. */
#pragma once

#include "supervisor/selection.h"

typedef struct Queue Queue;

Queue *queue_new(const GPtrArray *cases);
void queue_free(Queue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Queue, queue_free)

/* The case to run after `last`, which is NULL at first; NULL when there is none. May wait. */
const Case *queue_next(Queue *queue, const Case *last);

/* Drops the cases not yet handed out, and returns how many those were. */
size_t queue_cancel(Queue *queue);
