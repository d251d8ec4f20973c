/* Transfers of which one side or both are images. */
#pragma once

#include "core/transfer.h"

/* An offset into an image counts bytes as if its pixels were packed. A buffer holds the box packed,
 * and a fill takes its colour from the first contents of the source. */
cl_int image_transfer(const Executor *on, const Transfer *t);
