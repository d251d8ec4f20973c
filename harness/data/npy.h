/* NumPy's .npy files, of little-endian numbers in row-major order. */
#pragma once

#include "core/view.h"

#include <glib.h>

enum {
    NPY_MOST_HEADER_BYTES = 1 << 14
};

typedef struct {
    const Type *type;
    uint64_t count;
    size_t offset; /* of the first element */
    bool is_bool;  /* the type is then uchar */
} NpyHeader;

/* `start` has the first `size` bytes of the file, or as many as a header can take. */
bool npy_parse_header(const char *start, size_t size, NpyHeader *header, GError **error);
/* Fails unless the file holds elements of this type, and exactly as many as its header says. */
bool npy_read_header(const char *path, const Type *type, NpyHeader *header, GError **error);

/* NumPy's name for the type, such as `<f4`. */
char *npy_type_name(const Type *type);
/* A row for each slice, or one dimension if there is one slice. */
bool npy_write(const char *path, const View *view, const void *elements, GError **error);
