/* Runs one function on several threads, each with workers of its own. */
#pragma once

#include "supervisor/workers.h"

/* Returns when `work` has returned on every thread. */
void pool_run(unsigned threads, const WorkerSettings *settings,
              void (*work)(Workers *workers, void *context), void *context);
