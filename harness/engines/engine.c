#include "engines/engine.h"

#include "engines/virtual/driver.h"

#include <string.h>

extern const Engine engine_virtual, engine_oclgrind, engine_native;

const Engine *const auditors[] = {&engine_virtual, &engine_oclgrind, &engine_native, NULL};

const Engine engine_plain = {
    .name = "plain",
    .title = "the device",
    .cost_per_second = 1e6,
    .build_options = "",
    .collect = virtual_driver_ran_to_end,
};

const Engine *engine_find(const char *name)
{
    const Engine *const *engine = auditors;
    while (*engine && strcmp((*engine)->name, name) != 0)
        engine++;
    return strcmp(name, engine_plain.name) == 0 ? &engine_plain : *engine;
}

bool engine_is_installed(const Engine *engine)
{
    g_autofree char *path = engine->program ? g_find_program_in_path(engine->program) : NULL;
    return path || !engine->program;
}

bool engine_is_quick_for(const Engine *engine, uint64_t cost)
{
    const double most_seconds = 330; /* on the slowest machine */
    return !engine->has_own_device || (double)cost / engine->cost_per_second <= most_seconds;
}

static const Engine *first_auditor(bool has_own_device)
{
    const Engine *const *engine = auditors;
    while ((*engine)->has_own_device != has_own_device)
        engine++;
    return *engine;
}

const Engine *engine_simulator(void)
{
    return first_auditor(true);
}

const Engine *engine_for_real_devices(void)
{
    return first_auditor(false);
}

const Engine *engine_alternative(const Engine *engine)
{
    return engine == engine_simulator() ? engine_for_real_devices() : engine_simulator();
}

EngineSetup engine_posing_as(const DeviceInfo *device)
{
    return (EngineSetup){.engine = engine_simulator(),
                         .group_size = device->limits[LIMIT_GROUP_SIZE],
                         .local_memory = device->limits[LIMIT_LOCAL_MEMORY]};
}

size_t engine_guard(const Engine *engine, const DeviceInfo *device)
{
    return engine->has_own_device ? 0 : MAX(4096, device->limits[LIMIT_ALIGNMENT]);
}
