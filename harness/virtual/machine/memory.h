/* Memory that outlives a launch: buffers, images and program-scope variables. */
#pragma once

#include "extension.h"

#include <stddef.h>

/* Whoever changes `bytes` outside a launch keeps `unwritten` true to them. */
typedef struct {
    uint8_t *bytes;
    uint8_t *unwritten; /* a bit is set if that bit of `bytes` has no defined value */
    size_t size;
} Storage;

/* How an image lies in its storage. A size that its type lacks is 1. */
typedef struct {
    cl_mem_object_type type;
    cl_image_format format;
    size_t width, height, depth, layers;
    size_t pixel_size, row_pitch;
    size_t slice_pitch; /* between the slices of a 3D image, or the layers of either array */
} Image;

/* A kernel's sampler is these bits, which are those of clang's CLK_ macros. */
enum {
    SAMPLER_NORMALIZED = 0x1,
    SAMPLER_ADDRESS_MASK = 0xe,
    SAMPLER_ADDRESS_NONE = 0x0,
    SAMPLER_CLAMP_TO_EDGE = 0x2,
    SAMPLER_CLAMP = 0x4,
    SAMPLER_REPEAT = 0x6,
    SAMPLER_MIRRORED_REPEAT = 0x8,
    SAMPLER_NEAREST = 0x10,
    SAMPLER_LINEAR = 0x20,
};
