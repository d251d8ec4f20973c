/* Spells buffers and steps in the suite format: the planner's inverse, for every suite that clvet
 * writes. Each function appends to `out`, indented as in an entry of `cases`. */
#pragma once

#include "plan/plan.h"

/* What a suite for people to edit has where a plan has numbers. Any member may be NULL. */
typedef struct {
    const char *amount; /* for a count, an image's size, or each scalar of a value */
    const char *image;  /* makes a buffer an image of this kind, with `amount` as its size */
    const char *comment;
    bool is_struct; /* for a value, even if it has only one scalar */
} Wording;

typedef struct {
    const char *global, *local;
    const char *comment;      /* on the global size */
    const Wording *arguments; /* one for each */
} LaunchWording;

/* An entry of `buffers`. `fill` is the text for that key. It and `wording` may be NULL. */
void suite_put_buffer(GString *out, const Buffer *buffer, const char *fill, const Wording *wording);

/* An entry of `steps`. A value without a type is spelt as a struct of bytes, and one with more
 * bytes than its type as a struct with an array. `wording` may be NULL. */
void suite_put_launch(GString *out, const Launch *launch, const LaunchWording *wording);
/* Of any kind but a call. */
void suite_put_step(GString *out, const Step *step);

/* Sets the type of its pixels. False if a suite has no images of its kind or format. */
bool image_find_pixel(const Image *image, VectorType *type);

/* Whether the elements can be listed: a NaN's bits have no spelling. */
bool suite_can_list(const Type *type, const void *elements, uint64_t count);
/* With commas between them, and no brackets. */
void suite_put_elements(GString *out, const Type *type, const void *elements, uint64_t count);
