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
    bool written = buffer->scratch || buffer->swapped;
    for (guint i = 0; i < plan->outputs->len; i++)
        written = written || g_array_index(plan->outputs, View, i).buffer == buffer->index;
    return written && buffer->fill;
}

static bool make_originals(const Execution *execution, GPtrArray *originals)
{
    const Plan *plan = execution->plan;
    g_ptr_array_set_size(originals, (int)plan->buffers->len);
    for (guint i = 0; i < plan->buffers->len; i++) {
        if (!needs_restoring(plan, plan->buffers->pdata[i]))
            continue;
        originals->pdata[i] =
            memory_new(execution->runtime, execution->memory[i]->image, true, execution->outcome);
        if (!originals->pdata[i])
            return false;
    }
    return true;
}

static bool restore(const Execution *execution, const GPtrArray *originals)
{
    cl_command_queue queue = execution->runtime->queue;
    cl_int code = CL_SUCCESS;
    for (guint i = 0; i < originals->len && code == CL_SUCCESS; i++) {
        const Memory *original = originals->pdata[i];
        if (original)
            code = clEnqueueCopyBuffer(queue, original->inner, execution->memory[i]->inner, 0, 0,
                                       original->image->bytes, 0, NULL, NULL);
    }
    return api_check(execution->outcome, code == CL_SUCCESS ? clFinish(queue) : code,
                     "restoring the input");
}

bool timing_run(Execution *execution, bool (*steps)(Execution *))
{
    g_autoptr(GPtrArray) originals = g_ptr_array_new_with_free_func((GDestroyNotify)memory_free);
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(double));
    double total = 0;

    if (!make_originals(execution, originals))
        return false;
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
