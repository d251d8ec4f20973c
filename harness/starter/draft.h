/* A guess at how to launch one kernel. Where it must err, it errs towards no false alarm. */
#pragma once

#include "plan/plan.h"
#include "starter/clues.h"

/* One parameter. */
typedef struct {
    ArgumentKind kind;
    const char *name;
    char *declared;    /* its type, without qualifiers */
    const char *image; /* its kind, as a suite has it; NULL for a plain buffer */
    bool is_opaque;    /* a struct or the like, passed as `words` elements of `type` */
    VectorType type;
    uint64_t words;    /* 1 unless it is opaque */
    const char *value; /* an expression for a value; the `fill` of a buffer */
} Slot;

typedef struct {
    const char *kernel;
    const char *obstacle; /* the type of a parameter that no suite can pass; else NULL */
    unsigned dims;
    uint64_t local[3];
    const char *why_local;
    bool one_group;
    bool takes_tensors; /* its sizes and strides are named as ggml names them, `ne00` and `nb01` */
    uint64_t n;         /* the length along each dimension that one group covers */
    const char *room;   /* elements in a buffer, as an expression */
    bool is_large;      /* audit would leave it out unless told otherwise */
    unsigned local_share; /* elements of a local array for each work-item */
    size_t count;
    Slot *slots;
} Draft;

/* The draft borrows from `reading`. */
Draft draft_make(const Reading *reading, const Signature *kernel);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)
