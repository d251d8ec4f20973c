/* What a view is filled with, or is expected to hold. */
#pragma once

#include "core/host_buffer.h"
#include "data/digit_table.h"
#include "data/outside_program.h"
#include "data/patterns.h"

typedef enum {
    CONTENT_PATTERN,
    CONTENT_VALUE,
    CONTENT_ELEMENTS,
    CONTENT_FILE,
    CONTENT_DIGIT_TABLE,
    CONTENT_PARTS,
    CONTENT_PROGRAM,
} ContentKind;

/* Of the members after `kind`, only that kind's are set. */
typedef struct Content {
    ContentKind kind;
    const Pattern *pattern;
    PatternSettings settings;
    uint64_t seed;
    uint64_t value;
    const void *elements; /* packed, slice after slice */
    const char *path;     /* of a file that holds them so */
    size_t file_offset;
    size_t file_rest; /* the bytes after them, which a shortened plan leaves out */
    DigitTable table;
    const struct ContentPart *parts; /* ends with an empty one; the bytes between them are 0 */
    OutsideProgram program;
} Content;

typedef struct ContentPart {
    const Content *content;
    View view;
} ContentPart;

/* Whether it is worked out from what other buffers hold. */
static inline bool content_is_derived(const Content *content)
{
    return content->kind == CONTENT_DIGIT_TABLE || content->kind == CONTENT_PROGRAM;
}

/* Writes the view's elements in `target`. `inputs` has each buffer before the first
 * step, for contents that derive from one. Only a file or a program can fail. */
bool content_write(const Content *content, const View *view, const HostBuffer *inputs, void *target,
                   GError **error);
