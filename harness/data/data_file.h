/* A file of elements that a suite names: a .npy file, or raw elements. */
#pragma once

#include "data/npy.h"

/* Where its elements are. Fails if it holds another type, or is plainly something else, such as an
 * archive. */
bool data_file_open(const char *path, const Type *type, NpyHeader *layout, GError **error);
