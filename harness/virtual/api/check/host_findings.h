/* Logs what is wrong in the host's code, with the places in the application. */
#pragma once

#include "api/check/log.h"

enum {
    STACK_DEPTH = LOG_FRAMES + 8 /* with the driver's own frames, and the loader's */
};

/* A call by the application. The names last as long as the process, and may be NULL. */
typedef struct {
    const char *function, *kernel;
    void *stack[STACK_DEPTH];
} Origin;

Origin origin_here(const char *function, const char *kernel);

/* For a signal handler, which gives its own return address. */
Origin origin_of_access(const void *handler);

/* As in LogCall and LogHost. */
typedef struct {
    const Origin *origin;
    const char *parameter;
    bool writes;
} Party;

typedef struct {
    HostFault fault;
    Party parties[2];
    LogBytes bytes;
    cl_int code;
    const char *reason, *details;
} HostFinding;

/* Returns the record that counts it. */
LogRecord *report_host(const HostFinding *finding);
