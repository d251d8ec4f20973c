#include "supervisor/pool.h"

typedef struct {
    const WorkerSettings *settings;
    void (*work)(Workers *workers, void *context);
    void *context;
} Task;

static void *run_task(void *data)
{
    const Task *task = data;
    g_autoptr(Workers) workers = workers_new(task->settings);
    task->work(workers, task->context);
    return NULL;
}

void pool_run(unsigned threads, const WorkerSettings *settings,
              void (*work)(Workers *workers, void *context), void *context)
{
    Task task = {settings, work, context};
    g_autofree GThread **running = g_new(GThread *, threads);

    for (unsigned i = 0; i < threads; i++)
        running[i] = g_thread_new("workers", run_task, &task);
    for (unsigned i = 0; i < threads; i++)
        g_thread_join(running[i]);
}
