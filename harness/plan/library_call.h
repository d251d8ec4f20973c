/* A step that calls libclvet, as calls/ plans it and worker/calls.c runs it. */
#pragma once

#include "core/view.h"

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

clvet_type library_type(const Type *type);
