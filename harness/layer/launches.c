/* Chooses the launches to record, and records them. What a launch starts from is on the disk before
 * it runs, in case it crashes. */
#include "layer.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    cl_command_queue queue;
    cl_kernel handle;
    cl_uint dims;
    const size_t *offset, *global, *local;
    cl_uint count;
    const cl_event *events;
    cl_event *event;
} Launch;

typedef struct {
    Line line; /* all of it but the contents */
    char id[48];
    char kernel[sizeof((Kernel *)0)->name];
    size_t count;
    Snapshot snapshots[];
} Record;

static struct {
    char *globs;
    uint64_t launches, bytes;
} limits;

static Table kept; /* counts, by kernel and by shape */
static atomic_int open_user_events;

static cl_int enqueue(const Launch *launch, cl_uint count, const cl_event *events, cl_event *event)
{
    return next.clEnqueueNDRangeKernel(launch->queue, launch->handle, launch->dims, launch->offset,
                                       launch->global, launch->local, count, events, event);
}

/* ---- Choosing ---- */

static bool is_wanted(const char *name)
{
    char glob[512];
    for (const char *at = limits.globs; *at; at += strspn(at, "\n")) {
        snprintf(glob, sizeof glob, "%.*s", (int)strcspn(at, "\n"), at);
        if (fnmatch(glob, name, 0) == 0)
            return true;
        at += strcspn(at, "\n");
    }
    return !*limits.globs;
}

static bool take_turn(const Launch *launch, const Kernel *kernel)
{
    size_t bytes = launch->dims * sizeof(size_t);
    uint64_t key = hash_bytes(kernel->recipe.hash, kernel->name, strlen(kernel->name));
    uint64_t shape = hash_bytes(hash_bytes(key, launch->global, bytes), launch->local,
                                launch->local ? bytes : 0);

    lock();
    uint64_t *of_kernel = table_at(&kept, key, sizeof *of_kernel);
    uint64_t *of_shape = of_kernel && *of_kernel < CAPTURE_SHAPES * limits.launches
                             ? table_at(&kept, shape, sizeof *of_shape)
                             : NULL;
    bool takes = of_shape && *of_shape < limits.launches;
    if (takes) {
        ++*of_kernel;
        ++*of_shape;
    }
    unlock();
    return takes;
}

static const char *obstacle(const Launch *launch, const Kernel *kernel)
{
    if (!is_wanted(kernel->name))
        return "--kernel does not name it";
    if (!kernel->recipe.parts)
        return "its program has no source; if that came from a cache, try --refuse-binaries";
    for (cl_uint i = 0; i < kernel->count; i++) {
        if (kernel->arguments[i].is_svm)
            return "it takes an SVM pointer";
        if (!kernel->arguments[i].space)
            return "the driver does not describe its parameters";
    }
    return take_turn(launch, kernel) ? NULL : "enough like it were kept; see --launches";
}

/* ---- Describing ---- */

static void put_sizes(const Line *line, const char *key, const size_t *sizes, cl_uint dims)
{
    fprintf(line->file, ", \"%s\": [", key);
    for (cl_uint d = 0; sizes && d < dims; d++)
        fprintf(line->file, "%s%zu", d ? ", " : "", sizes[d]);
    fputc(']', line->file);
}

static void put_sampler(const Line *line, cl_sampler sampler)
{
    const cl_sampler_info queries[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE,
                                       CL_SAMPLER_FILTER_MODE};
    size_t answers[3];

    for (size_t i = 0; i < 3; i++) {
        cl_uint answer = 0;
        next.clGetSamplerInfo(sampler, queries[i], sizeof answer, &answer, NULL);
        answers[i] = answer;
    }
    put_sizes(line, "sampler", answers, 3);
}

static void put_argument(Record *record, cl_kernel handle, cl_uint index, const Argument *argument)
{
    const Line *line = &record->line;
    cl_mem memory = argument_memory(argument);
    char name[256] = "";
    char type[256] = "";

    next.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    next.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    line_text(line, index ? ", {\"name\": " : "{\"name\": ", name);
    line_text(line, ", \"type\": ", type);
    if (memory) {
        Span span;
        cl_mem whole = memory_locate(memory, &span);
        size_t at = 0;
        while (at < record->count && record->snapshots[at].whole != whole)
            at++;
        record->count = MAX(record->count, at + 1);
        snapshot_cover(&record->snapshots[at], memory, !argument->is_const);
        fprintf(line->file, ", \"memory\": %zu", at);
        put_sizes(line, "span", (size_t[]){span.begin, span.end}, 2);
    } else if (argument->space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        fprintf(line->file, ", \"local\": %zu", argument->size);
    } else if (strcmp(type, "sampler_t") == 0 && argument->value) {
        put_sampler(line, *(cl_sampler *)argument->value);
    } else if (argument->space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        line_hex(line, ", \"value\": ", argument->value, argument->value ? argument->size : 0);
    }
    fputc('}', line->file);
}

static void put_snapshot(const Line *line, const Snapshot *snapshot)
{
    const Span *span = &snapshot->span;
    size_t begin = MIN(MAX(snapshot->written.begin, span->begin), span->end);

    fprintf(line->file, "{\"writable\": %d", snapshot->is_writable);
    put_sizes(line, "span", (size_t[]){span->begin, span->end}, 2);
    put_sizes(line, "written", (size_t[]){begin, MAX(MIN(snapshot->written.end, span->end), begin)},
              2);
    if (snapshot->kind != CL_MEM_OBJECT_BUFFER) {
        put_sizes(line, "image",
                  (size_t[]){snapshot->kind, snapshot->format.image_channel_order,
                             snapshot->format.image_channel_data_type},
                  3);
        put_sizes(line, "sides", snapshot->sides, 3);
    }
    fputc('}', line->file);
}

static Record *record_new(const Launch *launch, const Kernel *kernel)
{
    Record *record = calloc(1, sizeof *record + kernel->count * sizeof(Snapshot));
    cl_device_id device = NULL;
    char name[512] = "";
    struct timespec now;

    if (!record || !line_open(&record->line)) {
        free(record);
        return NULL;
    }
    const Line *line = &record->line;
    clock_gettime(CLOCK_MONOTONIC, &now);
    snprintf(record->id, sizeof record->id, "%d-%jd-%ld", gettid(), (intmax_t)now.tv_sec,
             now.tv_nsec);
    memcpy(record->kernel, kernel->name, sizeof record->kernel);
    next.clGetCommandQueueInfo(launch->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);

    fprintf(line->file, "{\"launch\": \"%s\", \"parts\": [%s]", record->id, kernel->recipe.parts);
    line_text(line, ", \"kernel\": ", kernel->name);
    line_text(line, ", \"device\": ", name);
    put_sizes(line, "global", launch->global, launch->dims);
    put_sizes(line, "local", launch->local, launch->dims);
    put_sizes(line, "offset", launch->offset, launch->dims);
    fputs(", \"arguments\": [", line->file);
    for (cl_uint i = 0; i < kernel->count; i++)
        put_argument(record, launch->handle, i, &kernel->arguments[i]);
    fputs("], \"memory\": [", line->file);
    for (size_t i = 0; i < record->count; i++) {
        fputs(i ? ", " : "", line->file);
        put_snapshot(line, &record->snapshots[i]);
    }
    fputc(']', line->file);
    return record;
}

static void record_free(Record *record)
{
    if (record->line.file) {
        fclose(record->line.file);
        free(record->line.text);
    }
    for (size_t i = 0; i < record->count; i++)
        free(record->snapshots[i].bytes);
    free(record);
}

/* ---- Recording ---- */

/* Ends the record's line with the names of its contents. */
static void record_send(Record *record)
{
    fputs(", \"contents\": [", record->line.file);
    for (size_t i = 0; i < record->count; i++) {
        const Snapshot *snapshot = &record->snapshots[i];
        fprintf(record->line.file, "%s\"%s\"", i ? ", " : "",
                log_content(snapshot->bytes, snapshot->span.end - snapshot->span.begin).text);
    }
    fputs("]}", record->line.file);
    line_send(&record->line);
    record->line.file = NULL;
}

static bool fits(const Record *record)
{
    uint64_t bytes = log_bytes_stored();
    for (size_t i = 0; i < record->count; i++)
        bytes += (record->snapshots[i].span.end - record->snapshots[i].span.begin) *
                 (1 + record->snapshots[i].is_writable);
    return bytes <= limits.bytes;
}

static cl_int record_now(const Launch *launch, Record *record)
{
    cl_event ended = NULL;
    cl_int failed = CL_SUCCESS;

    for (size_t i = 0; i < record->count && !failed; i++)
        failed = snapshot_read(&record->snapshots[i], launch->queue, launch->count, launch->events,
                               NULL);
    if (failed)
        log_left_out(record->kernel, "its memory could not be read");
    else
        record_send(record);

    cl_int code = enqueue(launch, launch->count, launch->events, &ended);
    failed = failed || code || next.clWaitForEvents(1, &ended);
    for (size_t i = 0; i < record->count && !failed; i++)
        failed = record->snapshots[i].is_writable &&
                 snapshot_read(&record->snapshots[i], launch->queue, 0, NULL, NULL);
    if ((!failed || code) && !record->line.file && line_open(&record->line)) {
        fprintf(record->line.file, "{\"after\": \"%s\", \"refused\": %d", record->id, code);
        record_send(record);
    }

    if (code == CL_SUCCESS && launch->event)
        *launch->event = ended;
    else if (code == CL_SUCCESS)
        next.clReleaseEvent(ended);
    record_free(record);
    return code;
}

static void CL_CALLBACK send_when_read(cl_event event, cl_int status, void *record)
{
    (void)event;
    if (status == CL_COMPLETE)
        record_send(record);
    else
        log_left_out(((Record *)record)->kernel, "its memory could not be read");
    record_free(record);
}

/* While a user event is open, waiting could be for ever. The reads then go into the queue, one
 * after the other and before the launch, and a replay must tell what the launch leaves. */
static cl_int record_later(const Launch *launch, Record *record)
{
    cl_event last = NULL;
    cl_int failed =
        next.clEnqueueMarkerWithWaitList(launch->queue, launch->count, launch->events, &last);

    for (size_t i = 0; i < record->count && !failed; i++) {
        cl_event read = NULL;
        /* Without a list, a marker waits for all earlier work, which an unordered launch does not.
         */
        failed = snapshot_read(&record->snapshots[i], launch->queue, i ? 1 : launch->count,
                               i ? &last : launch->events, &read);
        if (!failed) {
            next.clReleaseEvent(last);
            last = read;
        }
    }
    bool waits = last && record->count && !failed;
    cl_int code =
        enqueue(launch, waits ? 1 : launch->count, waits ? &last : launch->events, launch->event);
    /* After a failure the record is never freed, as a read may still be writing to it. */
    if (failed || next.clSetEventCallback(last, CL_COMPLETE, send_when_read, record) != CL_SUCCESS)
        log_left_out(record->kernel, "its memory could not be read");
    if (last)
        next.clReleaseEvent(last);
    return code;
}

static cl_int capture(const Launch *launch)
{
    const Kernel *kernel = kernel_find(launch->handle);
    if (!kernel || !launch->global || launch->dims < 1 || launch->dims > 3)
        return enqueue(launch, launch->count, launch->events, launch->event);

    const char *why = obstacle(launch, kernel);
    Record *record = why ? NULL : record_new(launch, kernel);
    if (record && !fits(record)) {
        record_free(record);
        record = NULL;
    }
    for (cl_uint i = 0; i < kernel->count; i++) {
        cl_mem memory = argument_memory(&kernel->arguments[i]);
        if (memory && !kernel->arguments[i].is_const)
            memory_mark_written(memory, 0, SIZE_MAX);
    }
    if (record)
        return open_user_events > 0 ? record_later(launch, record) : record_now(launch, record);
    log_left_out(kernel->name, why ? why : "its buffers would take the capture past --max-size");
    return enqueue(launch, launch->count, launch->events, launch->event);
}

/* ---- Hooks ---- */

static cl_int CL_API_CALL launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                       const size_t *offset, const size_t *global,
                                       const size_t *local, cl_uint count, const cl_event *events,
                                       cl_event *event)
{
    return capture(&(Launch){queue, kernel, dims, offset, global, local, count, events, event});
}

static cl_int CL_API_CALL launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint count,
                                      const cl_event *events, cl_event *event)
{
    const size_t one = 1;
    return capture(&(Launch){queue, kernel, 1, NULL, &one, &one, count, events, event});
}

static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *code)
{
    cl_event event = next.clCreateUserEvent(context, code);
    open_user_events += event != NULL;
    return event;
}

static cl_int CL_API_CALL end_user_event(cl_event event, cl_int status)
{
    cl_int code = next.clSetUserEventStatus(event, status);
    open_user_events -= code == CL_SUCCESS;
    return code;
}

static const char *setting(const char *name)
{
    return getenv(name) ? getenv(name) : "";
}

void launches_hook(cl_icd_dispatch *hooks)
{
    limits.globs = strdup(setting(CAPTURE_KERNELS));
    limits.launches = strtoull(setting(CAPTURE_LAUNCHES), NULL, 10);
    limits.bytes = strtoull(setting(CAPTURE_BYTES), NULL, 10);
    hooks->clEnqueueNDRangeKernel = launch_range;
    hooks->clEnqueueTask = launch_task;
    hooks->clCreateUserEvent = create_user_event;
    hooks->clSetUserEventStatus = end_user_event;
}
