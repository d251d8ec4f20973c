/* Records launches. Where it can wait, what a launch starts from is on the disk before the launch
 * runs, in case that crashes. */
#include "layer.h"

static const Omission unreadable = {.why = "its memory could not be read"};

static cl_int enqueue(const Launch *launch)
{
    return NEXT(clEnqueueNDRangeKernel, launch->queue, launch->handle, launch->dims, launch->offset,
                launch->global, launch->local, launch->count, launch->events, launch->event);
}

static cl_int leave_out(const Launch *launch, const char *kernel, Omission omission)
{
    cl_int code = enqueue(launch);
    if (code == CL_SUCCESS)
        log_left_out(kernel, omission);
    return code;
}

static void release(cl_event event)
{
    if (event)
        below(event)->clReleaseEvent(event);
}

/* Enqueues the reads one after the other, and sets `*last` to the event of the last, if any. After
 * a failure the record must never be freed, as a read may still be writing to it. */
static bool read_memory(Record *record, const Launch *launch, bool is_after, cl_event *last)
{
    cl_uint count = is_after ? 0 : launch->count;
    const cl_event *events = is_after ? NULL : launch->events;

    *last = NULL;
    for (size_t i = 0; i < record->count; i++) {
        Snapshot *snapshot = &record->snapshots[i];
        cl_event read = NULL;
        if (is_after && !snapshot->is_writable)
            continue;
        cl_int code = snapshot_read(snapshot, launch->queue, count, events, &read);
        release(*last);
        if (code != CL_SUCCESS)
            return false;
        *last = read;
        count = 1;
        events = last;
    }
    return true;
}

static void discard(void *record, bool completed)
{
    (void)completed;
    record_free(record);
}

/* Reads that we cannot wait for might see what later commands write, so they do not count. */
static void record_results(const Launch *launch, Record *record)
{
    cl_event read = NULL;

    if (!read_memory(record, launch, true, &read))
        return;
    if (!read || wait_briefly(launch->queue, read)) {
        record_send_after(record);
        record_free(record);
    } else {
        when_ended(read, discard, record);
    }
    release(read);
}

static cl_int record_now(const Launch *launch, Record *record)
{
    Launch watched = *launch;
    cl_event ended = NULL;

    record_send_before(record);
    watched.event = &ended;
    cl_int code = enqueue(&watched);
    if (code != CL_SUCCESS) {
        record_send_refusal(&record->label, code);
        record_free(record);
        return code;
    }

    if (wait_briefly(launch->queue, ended))
        record_results(launch, record);
    else
        record_free(record);
    if (launch->event)
        *launch->event = ended;
    else
        release(ended);
    return code;
}

static void send_late(void *record, bool completed)
{
    if (completed)
        record_send_before(record);
    record_free(record);
}

/* The launch goes into the queue behind the reads, and a replay must tell what it leaves. */
static cl_int record_later(const Launch *launch, Record *record, cl_event read)
{
    const Label label = record->label;
    Launch held = *launch;

    record_send_begun(&label);
    when_ended(read, send_late, record);
    held.count = 1;
    held.events = &read;
    cl_int code = enqueue(&held);
    if (code != CL_SUCCESS)
        record_send_refusal(&label, code);
    return code;
}

static cl_int capture(const Launch *launch)
{
    const Kernel *kernel = kernel_find(launch->handle);
    if (!launch->global || launch->dims < 1 || launch->dims > 3)
        return enqueue(launch);
    if (!kernel)
        return leave_out(launch, "?", (Omission){.why = "clvet did not see it being made"});

    Omission omission = sampling_choose(launch, kernel);
    Record *record = omission.why ? NULL : record_new(launch, kernel);
    for (cl_uint i = 0; i < kernel->count; i++) {
        cl_mem memory = argument_memory(&kernel->arguments[i]);
        if (memory && !kernel->arguments[i].is_const)
            memory_mark_written(memory, 0, SIZE_MAX);
    }
    if (omission.why)
        return leave_out(launch, kernel->name, omission);

    cl_event read = NULL;
    if (!record || !read_memory(record, launch, false, &read))
        return leave_out(launch, kernel->name, unreadable);
    cl_int code = !read || wait_briefly(launch->queue, read) ? record_now(launch, record)
                                                             : record_later(launch, record, read);
    release(read);
    return code;
}

static cl_int CL_API_CALL launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                       const size_t *offset, const size_t *global,
                                       const size_t *local, EVENTS)
{
    return capture(&(Launch){queue, kernel, dims, offset, global, local, count, events, event});
}

static cl_int CL_API_CALL launch_task(cl_command_queue queue, cl_kernel kernel, EVENTS)
{
    const size_t one = 1;
    return launch_range(queue, kernel, 1, NULL, &one, &one, count, events, event);
}

void launches_hook(cl_icd_dispatch *hooks)
{
    hooks->clEnqueueNDRangeKernel = launch_range;
    hooks->clEnqueueTask = launch_task;
}
