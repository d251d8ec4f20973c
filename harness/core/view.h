/* Which elements of a buffer hold data: slices of equal length, laid out by strides. */
#pragma once

#include "core/type.h"
#include <stddef.h>

enum {
    MAX_DIMS = 8
};

/* Everything counts elements. A slice's number is split over `sizes`, last dimension fastest. */
typedef struct {
    size_t buffer; /* index into the plan's buffers */
    const Type *type;
    uint64_t offset;
    uint64_t length, stride; /* within a slice */
    uint64_t slices;         /* the product of `sizes` */
    unsigned dims;
    uint64_t sizes[MAX_DIMS], strides[MAX_DIMS];
} View;

/* One slice of `length` neighbours. */
static inline View view_whole(size_t buffer, const Type *type, uint64_t length)
{
    return (View){.buffer = buffer, .type = type, .length = length, .stride = 1, .slices = 1};
}

/* As many slices of the same length, one after the other from the start. */
static inline View view_packed(const View *view)
{
    View packed = view_whole(view->buffer, view->type, view->length);
    packed.slices = packed.sizes[0] = view->slices;
    packed.strides[0] = view->length;
    packed.dims = 1;
    return packed;
}

static inline uint64_t view_slice_start(const View *view, uint64_t slice)
{
    uint64_t start = view->offset;
    for (unsigned d = view->dims; d-- > 0;) {
        start += slice % view->sizes[d] * view->strides[d];
        slice /= view->sizes[d];
    }
    return start;
}

static inline uint64_t view_count(const View *view)
{
    return view->slices * view->length;
}

/* The place in the buffer of the view's element `k`, counting slice after slice. */
static inline uint64_t view_index(const View *view, uint64_t k)
{
    return view_slice_start(view, k / view->length) + k % view->length * view->stride;
}

/* One slice of a view, over a buffer's bytes. */
typedef struct {
    const Type *type;
    const void *elements;
    uint64_t start, stride;
} Slice;

static inline Slice view_slice(const View *view, const void *elements, uint64_t slice)
{
    return (Slice){view->type, elements, view_slice_start(view, slice), view->stride};
}

static inline uint64_t slice_at(const Slice *slice, uint64_t i)
{
    return type_load(slice->type, slice->elements, slice->start + i * slice->stride);
}
