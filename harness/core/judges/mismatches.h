/* Counts wrong elements, and keeps the first few as the table that a finding shows. */
#pragma once

#include "core/judges/judges.h"

typedef struct {
    const Evidence *evidence;
    const View *view;
    uint64_t count;
    char *rows;
} Mismatches;

static inline Mismatches mismatches_of(const Evidence *evidence, const View *view)
{
    return (Mismatches){evidence, view, 0, NULL};
}

static inline Slice slice_in(const HostBuffer *buffers, const View *view, uint64_t slice)
{
    return view_slice(view, buffers[view->buffer].data, slice);
}

/* Whether the next element would be shown, and is worth the work of a remark. */
static inline bool mismatches_shown(const Mismatches *wrong)
{
    return wrong->count < 8;
}

/* Adds element `i` of a slice, unless it is a 3-vector's padding. `remark` may be NULL. */
void mismatches_add(Mismatches *wrong, uint64_t slice, uint64_t i, uint64_t expected,
                    const char *remark);

/* Likewise, where no single value is the right one. */
void mismatches_add_text(Mismatches *wrong, uint64_t slice, uint64_t i, const char *expected,
                         const char *remark);

/* If there are any, makes the finding "'NAME' WHAT: N of M elements are wrong". */
void mismatches_report(Mismatches *wrong, Rule rule, const char *what);

/* Counts the results that are not zero, and among them those for which a zero would pass. */
typedef struct {
    uint64_t nonzero, blind;
} Blindness;

/* Skips the case if a kernel that stores only zeros would pass. */
void blindness_report(Blindness blindness, const Mismatches *wrong, const char *advice);
