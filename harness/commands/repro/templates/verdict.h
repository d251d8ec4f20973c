#pragma once

#include "case.h"

/* ---- Verdicts ---- */

typedef enum {
    FIXED,
    FAULTY,
    CANNOT_TELL
} Verdict;

enum {
    /* Added to the verdict in a child's exit status, since a driver may call exit() too. */
    CHILD_STATUS = 100,
    MOST_SHOWN = 8
};

/* What a child process leaves for its parent, even if it crashes. */
typedef struct {
    const char *doing; /* NULL until the kernel is in play */
    uint64_t digest;
} Trace;

/* A buffer's elements on the host, with a guard zone on each side. */
typedef struct {
    const Buffer *buffer;
    char *data;
} Image;

struct Run {
    const Case *subject;
    Program program;
    bool simulated, reversed;
    Trace *trace;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    size_t guard; /* bytes */
    Image *before, *after, *reference;
    size_t faults;
};

/* Ends the child process that runs the case. */
static _Noreturn void stop(Verdict verdict, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
    _exit(CHILD_STATUS + (int)verdict);
}

static void fault(Run *run, const char *format, ...)
{
    if (run->faults++ >= MOST_SHOWN)
        return;
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
}

/* Children are short-lived, so little that they allocate is freed. */
static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        stop(CANNOT_TELL, "out of memory");
    return memory;
}

static FILE *open_file(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        stop(CANNOT_TELL, "cannot read %s: %s; run this program in its folder", path,
             strerror(errno));
    return file;
}
