/* What the virtual GPU and `clvet check` tell each other.
 *
 * Each process of the application has a log in one folder. It is mapped into memory, so that what
 * it holds outlives a crash. A log is made of chunks, and a chunk of records and then zeros.
 * Something that happens again only adds to the count of its record. */
#pragma once

#include "extension.h"

/* With the first of these variables set, the driver checks the host's code too. */
#define CHECK_FOLDER "CLVET_VIRTUAL_CHECK"
#define CHECK_KERNELS "CLVET_VIRTUAL_KERNELS"       /* globs, a line each; the rest go unchecked */
#define CHECK_TIME_LIMIT "CLVET_VIRTUAL_TIME_LIMIT" /* of a launch, in milliseconds */
#define CHECK_COVERAGE "CLVET_VIRTUAL_COVERAGE"

#define LOG_PREFIX "log-"

/* The file with a program's texts, by the program's number. Each text has its name before it, and
 * both end with a 0. A header has the name by which it is included, and a source that of
 * SOURCE_NAME, which is also what frames call it. */
#define TEXTS_NAME "texts-%016llx"
#define SOURCE_PREFIX "program-"
#define SOURCE_NAME SOURCE_PREFIX "%08x.cl"

enum {
    LOG_CHUNK = 1 << 18,
    LOG_FRAMES = 10,
};

typedef enum {
    LOG_NOTHING, /* up to the end of the chunk */
    LOG_PROCESS,
    LOG_KERNEL,
    LOG_FINDING,
    LOG_HOST,
    LOG_COVERAGE,
} LogType;

/* Each record starts with this. */
typedef struct {
    uint32_t type, size;
    uint64_t count;
} LogRecord;

typedef enum {
    HANDLE_CONTEXT = 1,
    HANDLE_QUEUE,
    HANDLE_MEMORY,
    HANDLE_SAMPLER,
    HANDLE_PROGRAM,
    HANDLE_KERNEL,
    HANDLE_EVENT,
    HANDLE_KINDS
} HandleKind;

typedef struct {
    LogRecord record;
    int64_t id;
    int64_t unreleased[HANDLE_KINDS];
    int64_t unfinished_launches;
    bool has_exited;
    bool is_full; /* so that something is missing from the log */
} LogProcess;

/* It counts the launches of the kernels that have this name. */
typedef struct {
    LogRecord record;
    bool is_checked;
    char name[VIRTUAL_TEXT];
} LogKernel;

/* It counts the launches that had the finding. */
typedef struct {
    LogRecord record;
    uint64_t program, last_launch;
    VirtualFinding finding;
} LogFinding;

typedef struct {
    LogRecord record;
    uint64_t program;
    VirtualCoverage coverage; /* whose `file` is the next member */
    char file[];
} LogCoverage;

/* Each comment says what the first call is, and what the second if there is one. */
typedef enum {
    /* A call that was refused, with a `code` and a `reason`. */
    HOST_REFUSED,
    HOST_NULL_HANDLE,
    HOST_RELEASED,
    HOST_LACKING,
    HOST_OVER_LIMIT, /* where the code does not say so */

    HOST_UNORDERED,           /* the command that was enqueued first, and the other */
    HOST_MAPPED,              /* a command, and the map */
    HOST_CHANGED_SOURCE,      /* a write */
    HOST_CHANGED_DESTINATION, /* a read */
    HOST_EARLY_USE,           /* the host's access, and the read or the map */
    HOST_UNAWAITED_READ,      /* a read that has not ended when the process does */
    HOST_USE_AFTER_UNMAP,     /* the host's access, and the unmap */
    HOST_WRITE_TO_READ_MAP,   /* the map */
    HOST_UNMAPPED_WRITE,      /* a command, and the call that made the object */
    HOST_USE_WITHOUT_MAP,     /* the host's access, and the call that made the object */
    HOST_HANDLE_AS_VALUE,     /* clSetKernelArg(), with the parameter in `details` */
    HOST_FREED_IN_USE,        /* clSVMFree(), and a command */
    HOST_ENDLESS_WAIT,        /* the wait */

    /* Not checked: a command that is unordered with one that had to run before it was enqueued. */
    HOST_TOO_FAR_APART,

    /* These two are no faults. */
    HOST_UNFETCHED,      /* none; the host memory of an object lacks its results */
    HOST_UNWRITTEN_READ, /* a read */
    HOST_FAULT_COUNT
} HostFault;

/* A call in the application's code. */
typedef struct {
    char module[VIRTUAL_TEXT];
    char symbol[VIRTUAL_TEXT]; /* empty unless the module exports it */
    uint64_t address;          /* as in the module's file */
} LogFrame;

typedef struct {
    char function[VIRTUAL_TEXT]; /* of OpenCL; empty for an access by the host */
    char kernel[VIRTUAL_TEXT];
    char parameter[VIRTUAL_TEXT]; /* through which the kernel reaches the memory */
    bool writes;
    LogFrame frames[LOG_FRAMES]; /* the innermost first */
    unsigned frame_count;
} LogCall;

typedef enum {
    MEMORY_OF_HOST,
    MEMORY_BUFFER,
    MEMORY_IMAGE,
    MEMORY_SHARED,
    MEMORY_VARIABLE,
} MemorySort;

/* The first bytes that a fault is about. */
typedef struct {
    MemorySort sort;
    uint64_t offset, size;
    uint64_t total; /* the size of the object; 0 if that is not known */
} LogBytes;

typedef struct {
    LogRecord record;
    HostFault fault;
    LogCall calls[2];
    LogBytes bytes;
    cl_int code;
    char reason[VIRTUAL_TEXT];
    char details[VIRTUAL_TEXT]; /* such as the sizes that were given; may be empty */
} LogHost;
