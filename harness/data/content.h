/* What a view is filled with, or is expected to hold. */
#pragma once

#include "core/host_buffer.h"
#include "data/digit_table.h"
#include "data/patterns.h"

typedef enum {
    CONTENT_PATTERN,
    CONTENT_VALUE,
    CONTENT_ELEMENTS,
    CONTENT_FILE,
    CONTENT_DIGIT_TABLE,
} ContentKind;

/* Of the members after `kind`, only that kind's are set. */
typedef struct {
    ContentKind kind;
    const Pattern *pattern;
    PatternSettings settings;
    uint64_t seed;
    uint64_t value;
    const void *elements; /* packed, slice after slice */
    const char *path;     /* of a file that holds them so */
    DigitTable table;
} Content;

/* Writes the view's elements in `target`. `inputs` has each buffer before the first
 * step, for contents that derive from one. Only reading a file can fail. */
bool content_write(const Content *content, const View *view, const HostBuffer *inputs, void *target,
                   GError **error);
