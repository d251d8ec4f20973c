/* Answers the requests with which `init` tries launches. */
#pragma once

#include "worker/runtime.h"

/* The program in which trials look for their kernels from now on. Fails if it does not build. */
json_t *trials_build(Runtime *runtime, const json_t *request, GError **error);

json_t *trials_run(Runtime *runtime, const json_t *request, GError **error);
