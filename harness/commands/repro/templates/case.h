#pragma once

/* ---- How a case is described ---- */

#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef enum {
    TYPE_CHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_FLOAT,
    TYPE_DOUBLE
} Type;

/* Slices of equal length within a buffer; all numbers count elements. A slice's number is split
 * over `sizes`, last dimension fastest. */
typedef struct {
    size_t buffer;
    size_t offset, length, stride;
    size_t dims, sizes[8], strides[8];
} View;

typedef struct {
    const char *name;
    Type type;
    size_t count;
    const char *file; /* has the elements of `layout`; all others start as poison */
    View layout;
} Buffer;

typedef struct {
    const char *name; /* NULL if it is passed by position */
    enum {
        VALUE,
        LOCAL,
        BUFFER,
        SUB_BUFFER
    } kind;
    size_t buffer;
    size_t offset, size; /* in bytes */
    const void *value;
} Argument;

typedef struct {
    enum {
        LAUNCH,
        COPY,
        REFILL
    } kind;
    const char *kernel;
    cl_uint dims;
    size_t global[3], offset[3];
    size_t local[3]; /* all 0 if the driver chooses */
    size_t argument_count;
    const Argument *arguments;
    size_t from, to; /* buffers */
} Step;

typedef struct {
    const char *file, *options;
    bool shaken; /* whether ids.h goes before the file, to permute the work-items' ids */
    size_t step_count;
    const Step *steps;
} Program;

typedef struct Run Run;

typedef struct {
    const char *platform, *device;
    const char *max_group_size, *local_memory; /* of Oclgrind's device; NULL for its own */
    double timeout;                            /* in seconds, builds apart */
    bool refusal_is_fault;                     /* whether a build or API error is the finding */
    size_t buffer_count;
    const Buffer *buffers;
    Program program, reference;
    void (*check)(Run *run);
} Case;
