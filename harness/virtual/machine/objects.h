/* The objects of a launch: its buffers, images and variables. */
#pragma once

#include "machine/state.h"

/* Where a pointer points. */
typedef struct {
    Object *object; /* NULL if the pointer is null or wild */
    int64_t offset;
} Target;

/* Binds the arguments, and sets the machine's `arguments` and `readable`. */
void objects_begin_launch(void);
void objects_end_launch(void);

/* A table for one place of a group, with local memory of its own. */
Object *objects_new(void);
void objects_free(Object *objects);

/* Makes local memory unwritten. */
void objects_begin_group(Object *objects);

Target target_of(Pointer pointer);
