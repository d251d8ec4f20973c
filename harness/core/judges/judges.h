/* Judges hold the buffers after the last step against the buffers before the first. They share no
 * code with what they judge. Each takes the settings that are declared above it. */
#pragma once

#include "core/host_buffer.h"
#include "core/view.h"

/* Each array has the case's buffers by their index, unless it says otherwise. */
typedef struct {
    Outcome *outcome;
    const HostBuffer *before, *after;
    const HostBuffer *reference; /* after the reference's steps */
    const HostBuffer *expected;  /* the contents that the suite expects, in its order */
    const HostBuffer *again;     /* after a second run, from other poison; may be NULL */
    unsigned flushed_size;       /* denormals of floats up to this size may become zero */
} Evidence;

typedef void Judge(const void *settings, const Evidence *evidence);

typedef struct {
    View keys, values;               /* before */
    View sorted_keys, sorted_values; /* after */
    bool has_sorted_keys, has_values;
    bool argsort; /* then each value is its key's old position, counted from `first_index` */
    uint64_t first_index;
    bool descending, stable;
    bool any_order;           /* of what a top-k has chosen */
    bool nan_first, nan_last; /* with neither, a slice with a NaN need only keep its pairs */
    unsigned shift, bits;     /* if `bits` is not 0, only that digit of the key counts */
} Sort;

/* Each slice is in order, has the pairs that it had bit for bit, and perhaps is stable. */
Judge judge_sort;

/* Each slice of the output, which may be the shorter, is how a sorted slice could start. */
Judge judge_top_k;

typedef enum {
    OP_SUM,
    OP_MIN,
    OP_MAX,
    OP_INTERVAL,
} Op;

extern const char *const op_names[];

typedef struct {
    Op op;
    View input, output;
    bool exclusive;
} Scan;

/* Each output is the fold of the inputs up to it. */
Judge judge_scan;

typedef struct {
    Op op;
    View input, output;
    View factors; /* has no type unless this is a dot product */
} Reduce;

/* For each slice of the input, the output has its fold, or a slice of partial results. */
Judge judge_reduce, judge_partials;

typedef struct {
    View input, counts;
    uint64_t lowest; /* as a rank */
    uint64_t width;
    unsigned shift;
    bool by_digit;
} Histogram;

/* Each slice of counts has how many of its slice's integers fall in each bin. */
Judge judge_histogram;

/* An element passes if it is within any one of these. */
typedef struct {
    double absolute, relative;
    uint64_t ulps;
} Tolerance;

typedef struct {
    View output, wanted;
    Tolerance tolerance;
    View ignored;   /* unless it has no type, expected bytes that mark the elements left unjudged */
    bool any_order; /* within each slice */
} Comparison;

bool comparison_ignores(const Comparison *comparison, const Evidence *evidence, uint64_t k);

/* A NaN passes only where a NaN is expected, and only if it is not poison. An infinity passes only
 * where that infinity is expected. */
bool tolerance_allows(const Tolerance *tolerance, const Type *type, uint64_t expected,
                      uint64_t got);

/* `wanted` lies in the expected contents, in the reference's buffers, in the buffers before, or in
 * those after. */
Judge judge_equal, judge_reference, judge_unchanged, judge_same;

typedef struct {
    View view;
} Region;

/* No element holds its poison after both runs. An integer can equal its poison by chance, or be
 * within a tolerance of it, so one run cannot tell. */
Judge judge_written;

/* Whether judge_written() needs the second run. */
bool region_has_poison(const Region *region, const Evidence *evidence);

/* It has the same bits after both runs. */
Judge judge_reproducible;

/* Each result is one that OpenCL's specification allows. allowed.h has the settings. */
Judge judge_allowed;

/* Lets a region change, by putting its old elements back. So it comes after the judges above. */
Judge allow_change;

/* Nothing else has changed in a buffer. The region is the buffer's layout. */
Judge judge_untouched;
