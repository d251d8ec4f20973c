/* Steps that call libclvet. Each is read by one file here, and run by worker/calls.c. */
#pragma once

#include "plan/format.h"
#include "plan/planner.h"

#include <clvet/clvet.h>

enum {
    MAX_PARTS = 16
};

typedef struct {
    View keys, values;
    bool has_values;
    unsigned axis;
    clvet_sort_options options;
} SortCall;

typedef struct {
    View input, output;
    clvet_scan_options options;
} ScanCall;

typedef struct {
    View inputs[CLVET_MAX_INPUTS], output;
    clvet_reduction reduction;
    int64_t parts[MAX_PARTS]; /* their lengths */
    size_t part_count;
} ReduceCall;

typedef struct Call {
    const char *name;
    enum {
        CALL_SORT,
        CALL_SCAN,
        CALL_REDUCE
    } kind;
    union {
        SortCall sort;
        ScanCall scan;
        ReduceCall reduce;
    };
    clvet_path path;
    size_t max_group_size;
    const char *expected; /* the algorithm that must run, or NULL */
} Call;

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

clvet_type library_type(const Type *type);

/* The operations that libclvet has, in the order of clvet_op. */
extern const Shape shape_library_op;
clvet_op library_plan_op(Planner *planner, const Node *node);
