#include "worker/timing.h"

#include <time.h>

enum {
    WARM_UPS = 2, /* the first builds programs and allocates; the second wakes the device */
    LEAST_SAMPLES = 7,
    MOST_SAMPLES = 101,
    ENOUGH_MS = 1000,
};

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* A buffer that the steps both read and write must be put back before each run. */
static bool needs_restoring(const Plan *plan, const Buffer *buffer)
{
    return buffer->fill && (buffer->scratch || buffer->swapped || plan_judges(plan, buffer));
}

static bool restore(const Execution *execution, const Executor *originals)
{
    cl_int code = CL_SUCCESS;
    for (guint i = 0; i < execution->plan->buffers->len && code == CL_SUCCESS; i++) {
        const Memory *memory = &execution->on.memory[i];
        if (!needs_restoring(execution->plan, execution->plan->buffers->pdata[i]))
            continue;
        if (!originals->memory[i].start)
            code = executor_upload(originals, memory->start, false);
        if (code == CL_SUCCESS)
            code = clEnqueueCopyBuffer(originals->queue, originals->memory[i].inner, memory->inner,
                                       0, 0, memory->start->bytes, 0, NULL, NULL);
    }
    return api_check(execution->outcome, code == CL_SUCCESS ? clFinish(originals->queue) : code,
                     "restoring the input");
}

static bool take_samples(Execution *execution, const Executor *originals,
                         bool (*steps)(Execution *))
{
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(double));
    double total = 0;

    for (int n = -WARM_UPS; n < MOST_SAMPLES && (n < LEAST_SAMPLES || total < ENOUGH_MS); n++) {
        if (!restore(execution, originals))
            return false;
        double start = now_ms();
        if (!steps(execution))
            return false;
        double took = now_ms() - start;
        if (n >= 0) {
            g_array_append_val(samples, took);
            total += took;
        }
    }
    execution->report->samples = g_steal_pointer(&samples);
    return true;
}

bool timing_run(Execution *execution, bool (*steps)(Execution *))
{
    guint count = execution->plan->buffers->len;
    g_autofree Memory *memory = g_new0(Memory, count);
    bool ok = take_samples(execution,
                           &(Executor){execution->on.context, execution->on.queue, memory}, steps);

    for (guint i = 0; i < count; i++)
        memory_release(&memory[i]);
    return ok;
}
