/* What clvet capture tells its layer, by environment variables, and what the layer leaves for it.
 *
 * The folder gets a file for each distinct content, named by a hash, and a log of JSON lines:
 *
 *   {"command": NAME}    clvet's own first line
 *   {"loaded": 1}
 *   {"begun": ID, "kernel"}    only if the launch's line must wait for its contents
 *   {"launch": ID, "application", "kernel", "device", "parts", "global", "local", "offset",
 *    "arguments", "memory", "contents"}
 *   {"after": ID, "refused", "contents"}
 *   {"left": COUNT, "process", "kernel", "why", "harmless"}
 *
 * A text of the application's is spelt in hex, since it need not be UTF-8. Each process that
 * records holds a shared flock() on the log. */
#pragma once

#define CAPTURE_FOLDER "CLVET_CAPTURE_FOLDER"
#define CAPTURE_PROGRAM "CLVET_CAPTURE_PROGRAM"   /* clvet itself */
#define CAPTURE_AS "CLVET_CAPTURE_AS"             /* gpu or cpu */
#define CAPTURE_KERNELS "CLVET_CAPTURE_KERNELS"   /* globs, a line each */
#define CAPTURE_LAUNCHES "CLVET_CAPTURE_LAUNCHES" /* to keep of those that are alike */
#define CAPTURE_BYTES "CLVET_CAPTURE_BYTES"       /* of all contents together */
#define CAPTURE_NO_BINARIES "CLVET_CAPTURE_NO_BINARIES"
#define CAPTURE_LAYERS "CLVET_CAPTURE_LAYERS"   /* a copy of OPENCL_LAYERS */
#define CAPTURE_DRIVERS "CLVET_CAPTURE_DRIVERS" /* a copy of OCL_ICD_FILENAMES */

/* `clvet put-in-headers NAME` reads the part of a program that the content NAME describes, and
 * prints its source with the headers that it includes. */
#define CAPTURE_HEADERS_COMMAND "put-in-headers"

#define CAPTURE_LOG "log"

/* The names of kernels whose lines could not be written. clvet gives this file its whole size
 * beforehand, so that a full disk cannot keep them out of it too. */
#define CAPTURE_LOSSES "losses"

enum {
    CAPTURE_NAME_BYTES = 256, /* for a kernel's name, and so for a slot of the losses */
    CAPTURE_LOSS_SLOTS = 64,

    /* For one kernel, as multiples of CAPTURE_LAUNCHES: */
    CAPTURE_REPEATS = 6, /* the launches after which none is kept that is like an earlier one */
    CAPTURE_MOST = 100,  /* the launches after which none is kept at all */
};
