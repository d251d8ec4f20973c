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

#define EXPORTED __attribute__((visibility("default")))

/* The last parameters of a call that enqueues a command. */
#define EVENTS cl_uint count, const cl_event *events, cl_event *event

/* ---- layer.c: the way in through a loader that has layers ---- */

/* The functions of the layer or driver below, for an OpenCL object. */
const cl_icd_dispatch *below(const void *object);

/* Calls one of those whose first argument is an object. */
#define NEXT(function, object, ...) below(object)->function(object, __VA_ARGS__)

/* Puts our functions in place of those among the first `count` entries that we watch. */
void hooks_put(cl_icd_dispatch *table, size_t count);

/* Loaders cut a list in the environment at its colons, in place, so that a child process would see
 * only the first item. This sets the variable back to the copy that clvet made. */
void mend_list(const char *variable, const char *copy);

/* ---- drivers.c: the way in through a loader that has none ---- */

/* The functions that the object's driver had before ours took their places. */
const cl_icd_dispatch *driver_functions(const void *object);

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

void log_start(void);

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
/* If it cannot be written, `kernel` counts as lost, unless that is NULL. */
void line_send(Line *line, const char *kernel);

/* Why a launch is not recorded. */
typedef struct {
    const char *why;  /* a literal; NULL if it is to be recorded */
    bool is_harmless; /* one like it was recorded, or the user did not want it */
} Omission;

void log_left_out(const char *kernel, Omission omission);

/* ---- headers.c, programs.c ---- */

/* The source of the part that `description` describes, with its headers as they are now. */
ContentName headers_put_in(const char *description);

/* What a program was built from. It never changes, and lives for ever. */
typedef struct {
    uint64_t hash;
    char *parts; /* as JSON objects, with commas between them; NULL if there is no source */
} Recipe;

Recipe recipe_of(cl_program program);
void programs_hook(cl_icd_dispatch *hooks);

/* ---- kernels.c ---- */

typedef enum {
    ARGUMENT_UNSEEN, /* not set, or set by a call that we do not know */
    ARGUMENT_PLAIN,
    ARGUMENT_POINTER, /* to shared memory */
} ArgumentKind;

typedef struct {
    cl_kernel_arg_address_qualifier space; /* 0 if the driver does not say */
    bool is_const;
    ArgumentKind kind;
    size_t size;
    void *value; /* NULL for local memory and a null pointer */
} Argument;

typedef struct {
    char name[CAPTURE_NAME_BYTES];
    Recipe recipe;
    cl_uint count;
    Argument *arguments;
    bool follows_pointers; /* to shared memory that is no argument */
} Kernel;

/* NULL if it is not known. */
Kernel *kernel_find(cl_kernel handle);
void kernel_set_pointer(cl_kernel handle, cl_uint index, bool is_null);
/* The buffer or image that it holds, or NULL. */
cl_mem argument_memory(const Argument *argument);
void kernels_hook(cl_icd_dispatch *hooks);

/* ---- buffers.c, fresh_memory.c ---- */

typedef struct {
    size_t begin, end;
} Span;

/* The buffer that `memory` is part of, and where. An image is its own whole. */
cl_mem memory_locate(cl_mem memory, Span *span);
/* Starts to track a new buffer, which nothing has written. */
void memory_track(cl_mem buffer);
/* From now on all memory counts as written, since there are commands that we cannot see. */
void memory_lose_track(void);
/* The least span of a whole buffer that has all that may have been written. */
Span memory_written(cl_mem whole);
void memory_mark_written(cl_mem memory, size_t offset, size_t size);
void buffers_hook(cl_icd_dispatch *hooks);
void fresh_memory_hook(cl_icd_dispatch *hooks);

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
/* Enqueues the commands that read it into `bytes`. */
cl_int snapshot_read(Snapshot *snapshot, cl_command_queue queue, EVENTS);

/* ---- sampling.c, records.c, launches.c ---- */

typedef struct {
    cl_command_queue queue;
    cl_kernel handle;
    cl_uint dims;
    const size_t *offset, *global, *local;
    cl_uint count;
    const cl_event *events;
    cl_event *event;
} Launch;

void sampling_start(void);
bool sampling_wants(const char *kernel);
/* Counts the launch as recorded, unless it says why it is not to be. */
Omission sampling_choose(const Launch *launch, const Kernel *kernel);

typedef struct {
    char id[48];
    char kernel[CAPTURE_NAME_BYTES];
} Label;

typedef struct {
    Label label;
    Line line; /* all of the launch's line but the contents */
    size_t count;
    Snapshot snapshots[];
} Record;

/* NULL for want of memory. */
Record *record_new(const Launch *launch, const Kernel *kernel);
void record_free(Record *record);
void record_send_begun(const Label *label);
void record_send_refusal(const Label *label, cl_int code);
/* These two store what the snapshots hold. */
void record_send_before(Record *record);
void record_send_after(const Record *record);

void launches_hook(cl_icd_dispatch *hooks);

/* ---- waiting.c ---- */

/* Whether the event completed within some seconds. It does not wait at all where that is sure to
 * hold up what the event needs. */
bool wait_briefly(cl_command_queue queue, cl_event event);
/* Has the driver call `then` once the event has ended. The process lingers a little for that. */
void when_ended(cl_event event, void (*then)(void *data, bool completed), void *data);
void waiting_hook(cl_icd_dispatch *hooks);

/* ---- extensions.c, posing.c ---- */

void extensions_hook(cl_icd_dispatch *hooks);
void posing_hook(cl_icd_dispatch *hooks);
