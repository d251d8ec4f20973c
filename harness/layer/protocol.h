/* What clvet capture tells its layer, by environment variables, and what the layer leaves for it.
 *
 * The folder gets a file for each distinct content, named by a hash, and a log of JSON lines:
 *
 *   {"loaded": 1}
 *   {"launch": ID, "kernel", "device", "folder", "parts", "range", "memory", "arguments"}
 *   {"after": ID, "contents": [...]}
 *   {"left": COUNT, "process", "kernel", "why"}
 *
 * A text of the application's is spelt in hex, since it need not be UTF-8. */
#pragma once

#define CAPTURE_FOLDER "CLVET_CAPTURE_FOLDER"
#define CAPTURE_AS "CLVET_CAPTURE_AS"             /* gpu or cpu */
#define CAPTURE_KERNELS "CLVET_CAPTURE_KERNELS"   /* globs, a line each */
#define CAPTURE_LAUNCHES "CLVET_CAPTURE_LAUNCHES" /* to keep for each kernel and shape */
#define CAPTURE_BYTES "CLVET_CAPTURE_BYTES"       /* of all contents together */
#define CAPTURE_NO_BINARIES "CLVET_CAPTURE_NO_BINARIES"

#define CAPTURE_LOG "log"

enum {
    CAPTURE_SHAPES = 6 /* a kernel keeps so many times the launches that one shape does */
};
