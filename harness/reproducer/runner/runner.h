/* What a reproducer has beside core/: a device, data files, and a verdict. None of this is linked
 * into clvet. runner_source.c copies the files that a case needs into its repro.c. */
#pragma once

#include "core/executor.h"
#include "core/judges/judges.h"
#include "core/transfer.h"

#include <stdio.h>

typedef enum {
    FIXED,
    FAULTY,
    CANNOT_TELL
} Verdict;

/* What a child process leaves for its parent, even if it crashes. */
typedef struct {
    const char *doing; /* NULL until the kernel is in play */
    uint64_t digest;
} Trace;

typedef struct {
    const char *file, *platform, *device_name;
    double timeout;        /* in seconds, builds apart */
    bool refusal_is_fault; /* whether a build or API error is the finding */
    void (*run)(Evidence *evidence);
    void (*check)(const Evidence *evidence);
    bool simulated, reversed;
    Trace *trace;
    cl_device_id device;
    Executor on;
    size_t guard;
    Outcome outcome;
} Repro;

extern Repro repro;

/* ---- verdict.c ---- */

/* Ends the child process that runs the case. */
_Noreturn void stop(Verdict verdict, const char *format, ...) PRINTF_LIKE(2);
void must(cl_int code, const char *call);

/* SIGALRM ends the process if it is still at this after so many seconds. */
void begin(const char *doing, double seconds);

Verdict in_child(Verdict (*attempt)(void));
Verdict judge_evidence(const Evidence *evidence);
void read_command(int argc, char **argv);
int conclude(Verdict verdict);
int run_on_device(int argc, char **argv);

/* ---- data.c ---- */

FILE *open_file(const char *path);
char *read_text(const char *path);
void make_buffer(HostBuffer *buffers, HostBuffer buffer, Poison *poison);
void read_data(const char *path, HostBuffer *buffers, View view);

/* ---- steps.c ---- */

void open_device(void);
cl_program build(const char *prelude, const char *path, const char *options);
cl_kernel kernel_of(cl_program program, const char *name);
cl_uint position_of(cl_kernel kernel, const char *name);
void pass(cl_kernel kernel, cl_uint position, size_t size, const void *value);
void pass_buffer(cl_kernel kernel, cl_uint position, size_t buffer);
void pass_part(cl_kernel kernel, cl_uint position, size_t buffer, size_t offset, size_t size,
               cl_mem_flags access);
void pass_sampler(cl_kernel kernel, cl_uint position, Sampler sampler);
void enqueue(cl_kernel kernel, Range range);
void enqueue_compiling(cl_kernel kernel, Range range);
HostBuffer *run_steps(const HostBuffer *before, void (*steps)(void));

/* ---- variation.c ---- */

void vary(unsigned sub_group_size, unsigned schedule, uint64_t seed);

/* ---- oclgrind.c ---- */

const char *with_ids(const char *shape);
int run_under_oclgrind(int argc, char **argv);
