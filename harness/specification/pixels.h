/* Image formats: how a colour is stored, and what a stored pixel is read as. */
#pragma once

#include "specification/bounds.h"
#include "specification/probe.h"

#define ORDER_SRGBA 0x10C1 /* CL_sRGBA, which the headers of OpenCL 1.2 lack */

enum {
    COMPONENTS = 4 /* red, green, blue and alpha */
};

typedef struct {
    const char *name;
    cl_channel_order order;
    const char *stored; /* the component in each channel of a pixel */
    const char *read;   /* the channel that each component is read from; z is zero, and u is one */
} ChannelOrder;

typedef struct {
    const char *name;
    cl_channel_type channel_type;
    const Type *type;
    bool normalized;
} ChannelType;

typedef struct {
    const ChannelOrder *order;
    const ChannelType *channel;
    VectorType pixel;
    const Type *component; /* as a kernel has it: float, int or uint */
} Format;

/* Returns NULL, or else what is wrong. */
const char *format_find(const ProbeRequest *request, Format *format);

/* An image of this kind, with no contents. */
ProbeBuffer image_new(const char *name, cl_mem_object_type kind, const Format *format);

/* Random pixels, with the ends of the range among them. Floats are from -1 to 1. */
void *pixels_draw(Arena *arena, uint64_t seed, const Format *format, uint64_t count);

/* A component of a pixel. NULL is the border. */
Real pixel_read(const Format *format, const void *pixel, unsigned component);

/* What a kernel may get for a component that is `exact`. */
Allowed allow_read(const Format *format, unsigned component, Real exact);

/* Colours to be stored, which go past the range of the format. */
void *colors_draw(Arena *arena, uint64_t seed, const Format *format, uint64_t count);

/* What each channel of a pixel may be, once `color` is stored in it. */
void allow_write(const Format *format, const void *color, Allowed *allowed);
