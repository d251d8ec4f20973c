#include "engines/engine.h"

#include <string.h>

/* The driver as it is, with guard zones around each buffer. */
const Engine engine_plain = {.name = "plain", .cost_per_second = 1e6, .build_options = ""};

static const Engine *const engines[] = {&engine_plain, &engine_oclgrind, &engine_native, NULL};

const Engine *engine_at(size_t index)
{
    return engines[index];
}

const Engine *engine_find(const char *name)
{
    const Engine *const *engine = engines;
    while (*engine && strcmp((*engine)->name, name) != 0)
        engine++;
    return *engine;
}

size_t engine_guard(const Engine *engine, const DeviceInfo *device)
{
    return engine->simulates ? 0 : MAX(4096, device->limits[LIMIT_ALIGNMENT]);
}
