#pragma once

#include "verdict.h"

/* ---- Elements, each of which travels as its bits ---- */

static size_t size_of(Type type)
{
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type];
}

static bool is_float(Type type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

static bool is_signed(Type type)
{
    return type == TYPE_CHAR || type == TYPE_SHORT || type == TYPE_INT || type == TYPE_LONG;
}

static uint64_t mask_of(Type type)
{
    return UINT64_MAX >> (64 - 8 * size_of(type));
}

static uint64_t sign_of(Type type)
{
    return mask_of(type) / 2 + 1;
}

/* The ends of the type's order: for floats, the infinities. */
static uint64_t highest(Type type)
{
    if (is_float(type))
        return type == TYPE_FLOAT ? 0x7f800000 : UINT64_C(0x7ff0000000000000);
    return mask_of(type) >> is_signed(type);
}

static uint64_t lowest(Type type)
{
    return is_float(type) ? highest(type) | sign_of(type) : mask_of(type) - highest(type);
}

static int64_t to_integer(Type type, uint64_t bits)
{
    return (int64_t)(is_signed(type) && (bits & sign_of(type)) ? bits | ~mask_of(type) : bits);
}

static long double to_real(Type type, uint64_t bits)
{
    float single;
    double wide;

    if (!is_float(type))
        return is_signed(type) ? (long double)to_integer(type, bits) : (long double)bits;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    return type == TYPE_FLOAT ? single : wide;
}

/* `type` is a floating one. */
static uint64_t from_real(Type type, long double number)
{
    float single = (float)number;
    double wide = (double)number;
    uint64_t bits = 0;
    memcpy(&bits, type == TYPE_FLOAT ? (void *)&single : (void *)&wide, size_of(type));
    return bits;
}

typedef struct {
    char text[64];
} Shown;

static Shown show(Type type, uint64_t bits)
{
    Shown shown;
    int digits = type == TYPE_FLOAT ? 9 : type == TYPE_DOUBLE ? 17 : 20;
    snprintf(shown.text, sizeof shown.text, "%.*Lg (0x%0*" PRIx64 ")", digits, to_real(type, bits),
             2 * (int)size_of(type), bits);
    return shown;
}

static uint64_t load(const Image *image, int64_t index)
{
    int64_t size = (int64_t)size_of(image->buffer->type);
    uint64_t bits = 0;
    memcpy(&bits, image->data + index * size, (size_t)size);
    return bits;
}

static void store(Image *image, int64_t index, uint64_t bits)
{
    int64_t size = (int64_t)size_of(image->buffer->type);
    memcpy(image->data + index * size, &bits, (size_t)size);
}

static size_t elements_in(const View *view)
{
    size_t count = view->length;
    for (size_t d = 0; d < view->dims; d++)
        count *= view->sizes[d];
    return count;
}

/* Where the view's element `k`, counting slice after slice, lies in its buffer. */
static int64_t place(const View *view, size_t k)
{
    size_t index = view->offset + k % view->length * view->stride;
    size_t slice = k / view->length;
    for (size_t d = view->dims; d-- > 0; slice /= view->sizes[d])
        index += slice % view->sizes[d] * view->strides[d];
    return (int64_t)index;
}
