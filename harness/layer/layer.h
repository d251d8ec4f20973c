/* An OpenCL loader layer that records launches. It lives in other people's processes, so it depends
 * on libc alone, prints nothing, and gives up on a record rather than disturb a call. */
#pragma once

#include "protocol.h"

#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The layer or driver below. */
extern cl_icd_dispatch next;

/* ---- tables.c ---- */

/* Over all tables and what they hold. It is never held across a call that may wait. */
void lock(void);
void unlock(void);
void lock_survive_forks(void);

typedef struct {
    uint64_t *keys;
    void **values;
    size_t room, count;
} Table;

/* The zeroed or earlier value of `size` bytes under a key that is not 0; NULL for want of memory.
 */
void *table_at(Table *table, uint64_t key, size_t size);
void *table_find(const Table *table, uint64_t key);
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

/* ---- log.c ---- */

typedef struct {
    char text[33]; /* empty if it could not be stored */
} ContentName;

ContentName log_content(const void *bytes, size_t size);
uint64_t log_bytes_stored(void);

/* A line is built in memory, and then appended in one write. */
typedef struct {
    FILE *file;
    char *text;
    size_t size;
} Line;

bool line_open(Line *line);
void line_hex(const Line *line, const char *before, const void *bytes, size_t size);
void line_text(const Line *line, const char *before, const char *text);
void line_send(Line *line);

/* `why` must be a literal. */
void log_left_out(const char *kernel, const char *why);

/* ---- programs.c ---- */

/* What a program was built from. It never changes, and lives for ever. */
typedef struct {
    uint64_t hash;
    char *parts; /* as JSON objects, with commas between them; NULL if there is no source */
} Recipe;

Recipe recipe_of(cl_program program);
void programs_hook(cl_icd_dispatch *hooks);

/* ---- kernels.c ---- */

typedef struct {
    cl_kernel_arg_address_qualifier space; /* 0 if the driver does not say */
    bool is_const, is_svm;
    size_t size;
    void *value; /* NULL for local memory and a null pointer */
} Argument;

typedef struct {
    char name[256];
    Recipe recipe;
    cl_uint count;
    Argument *arguments;
} Kernel;

/* NULL if it is not known. */
Kernel *kernel_find(cl_kernel handle);
/* The buffer or image that it holds, or NULL. */
cl_mem argument_memory(const Argument *argument);
void kernels_hook(cl_icd_dispatch *hooks);

/* ---- buffers.c ---- */

typedef struct {
    size_t begin, end;
} Span;

/* The buffer that `memory` is part of, and where. An image is its own whole. */
cl_mem memory_locate(cl_mem memory, Span *span);
/* The least span of a whole buffer that has all that may have been written. */
Span memory_written(cl_mem whole);
void memory_mark_written(cl_mem memory, size_t offset, size_t size);
void buffers_hook(cl_icd_dispatch *hooks);

/* ---- snapshots.c ---- */

/* The part of a buffer that a launch is given, or an image. */
typedef struct {
    cl_mem whole;
    Span span, written;
    bool is_writable;
    cl_mem_object_type kind;
    cl_image_format format;
    size_t sides[3];
    void *bytes;
} Snapshot;

/* Takes one more argument into a snapshot, which starts zeroed. */
void snapshot_cover(Snapshot *snapshot, cl_mem memory, bool is_writable);
/* Reads it into `bytes` once the events have ended. With `done`, it does not wait. */
cl_int snapshot_read(Snapshot *snapshot, cl_command_queue queue, cl_uint count,
                     const cl_event *events, cl_event *done);

/* ---- launches.c, posing.c ---- */

void launches_hook(cl_icd_dispatch *hooks);
void posing_hook(cl_icd_dispatch *hooks);
