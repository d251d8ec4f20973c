/* Finds the pixels that coordinates stand for, and filters them. */
#pragma once

#include "builtins/pixels.h"

/* An image as a box of pixels. The last axis of an array counts its layers. */
typedef struct {
    const Builtin *call;
    const Image *image;
    Pointer first;
    unsigned axis_count;
    unsigned filtered_count; /* of the axes but for the layers */
    int64_t sizes[3];
    size_t pitches[3];
} Grid;

/* The image of the first operand. Returns false, after a finding, if it is none. */
bool grid_operand(const Builtin *call, const Value *values, Grid *grid);

/* Returns false, after a finding, if the pixel is outside the image. */
bool find_pixel(const Grid *grid, const int64_t *at, VirtualAction action, Pointer *pixel);

/* The coordinates must be finite. */
Colour sample(const Grid *grid, unsigned sampler, const double *coordinates);
