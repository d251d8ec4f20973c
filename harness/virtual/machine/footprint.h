/* The bytes that a launch has read and written outside its groups. */
#pragma once

#include "base/support.h"
#include "extension.h"

typedef struct Kernel Kernel;

/* Addresses of the host, from `start` to before `end`. */
typedef struct {
    uintptr_t start, end;
} ByteRange;

/* What was done to one object in one way. */
typedef struct {
    bool writes, is_atomic;
    char *name;             /* of the parameter or variable; may be NULL */
    LIST(ByteRange) ranges; /* in order, and apart */
} Touched;

/* One that is all zeros is empty. */
typedef LIST(Touched) Footprint;

void footprint_clear(Footprint *footprint);

/* False if its code has no store through that parameter. */
bool kernel_may_write(const Kernel *kernel, unsigned parameter);

/* The machine calls these, if its launch asks for a footprint. `object` is a number. */
void footprint_add(size_t object, size_t offset, size_t size, VirtualAction action);
void footprint_end_launch(void);
