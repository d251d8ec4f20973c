/* Turns the bytes of a pixel into a colour, and back. */
#pragma once

#include "builtins/family.h"

enum {
    ALPHA = 3
};

/* Red, green, blue and alpha. A double holds each value of every channel type. */
typedef struct {
    double at[4];
    bool is_unwritten[4];
} Colour;

/* Which of read_imagef(), read_imagei() and read_imageui() fits the image. */
Kind colour_kind(const Image *image);

Colour read_pixel(unsigned site, const Image *image, Pointer pixel);

/* Sets the first `pixel_size` bytes. It may be called outside a launch. */
void encode_pixel(const Image *image, const Colour *colour, Value *bytes);

/* What CLK_ADDRESS_CLAMP gives outside the image. */
Colour border_colour(const Image *image);
