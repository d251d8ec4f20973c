/* Each call of libclvet is read by one file here, with a row in calls.c. */
#pragma once

#include "plan/format.h"
#include "plan/library_call.h"
#include "plan/planner.h"

typedef struct {
    Field field; /* its key under `call` */
    void (*plan)(Planner *planner, const Node *node, Call *call);
} CallReader;

extern const CallReader call_sort, call_scan, call_reduce;

/* NULL past the last. */
const Field *call_field(size_t index);

const Call *planner_call(Planner *planner, const Node *node);

/* ---- What all calls share ---- */

/* The keys that choose a path. */
extern const Field route_fields[];

/* A view as it is after the steps so far. A mistake unless libclvet has its type. */
View library_plan_view(Planner *planner, const Node *node);

/* Likewise, and a mistake unless it is one slice of neighbours. */
View library_plan_vector(Planner *planner, const Node *node);

/* The operations that libclvet has, in the order of clvet_op. */
extern const Shape shape_library_op;
clvet_op library_plan_op(Planner *planner, const Node *node);
