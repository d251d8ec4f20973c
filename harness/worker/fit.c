#include "worker/fit.h"

#include <inttypes.h>
#include <unistd.h>

static bool within(uint64_t needed, uint64_t limit, const char *what, Gap gap, Outcome *outcome)
{
    if (needed > limit)
        outcome_stop(outcome, gap, "needs %" PRIu64 " %s, but the limit is %" PRIu64, needed, what,
                     limit);
    return needed <= limit;
}

static bool within_mib(const Runtime *runtime, uint64_t needed, uint64_t limit, const char *what,
                       Outcome *outcome)
{
    return needed <= limit ||
           within((needed >> 20) + 1, limit >> 20, what, runtime_lack(runtime), outcome);
}

static bool is_set_by_user(const EngineSetup *setup, Limit limit)
{
    if (limit == LIMIT_CONSTANT_MEMORY)
        return false;
    return limit == LIMIT_LOCAL_MEMORY ? setup->local_memory : setup->group_size;
}

bool limit_holds(const Runtime *runtime, const Launch *launch, Limit limit, uint64_t needed,
                 const char *what, Outcome *outcome)
{
    uint64_t most = runtime->info.limits[limit];
    Gap gap = is_set_by_user(&runtime->setup, limit) ? GAP_SKIP : runtime_lack(runtime);

    if (needed <= most || !*runtime->info.gpu)
        return within(needed, most, what, gap, outcome);
    Facts facts = {.kernel = launch->kernel,
                   .what = what,
                   .account = runtime->info.gpu,
                   .count = (int64_t)needed,
                   .total = (int64_t)most};
    outcome_add(outcome, RULE_OVER_LIMIT, facts);
    return false;
}

static bool buffers_fit(const Plan *plan, const Runtime *runtime, Outcome *outcome)
{
    uint64_t only_on_device = 0;

    if (plan->transfers && runtime->engine->flaws.with_transfers)
        return outcome_stop(outcome, GAP_ENGINE, "%s", runtime->engine->flaws.with_transfers);
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        uint64_t bytes = buffer_bytes(buffer) + 2 * runtime->guard;
        if (buffer->on_device && runtime->engine->watches)
            return outcome_stop(
                outcome, GAP_ERROR,
                "no engine can audit a case with a buffer that is only on the device, as '%s' is; "
                "remove its 'on-device', or leave the case to clvet run",
                buffer->name);
        only_on_device += buffer->on_device ? buffer_bytes(buffer) : 0;
        if (!within_mib(runtime, bytes, runtime->info.limits[LIMIT_ALLOCATION], "MiB in one buffer",
                        outcome))
            return false;
    }

    /* The host holds the buffers before and after, and on a CPU the device's as well. */
    bool on_host = runtime->info.type != DEVICE_GPU;
    uint64_t copies = 2U + on_host + (plan->has_reference ? 3 : 0);
    uint64_t host = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return within_mib(runtime, plan->bytes, runtime->info.limits[LIMIT_GLOBAL_MEMORY],
                      "MiB of device memory", outcome) &&
           within_mib(runtime, copies * (plan->bytes - only_on_device) + on_host * only_on_device,
                      host / 4 * 3, "MiB of host memory", outcome);
}

static bool local_memory_fits(const Launch *launch, uint64_t bytes, const Runtime *runtime,
                              Outcome *outcome)
{
    for (size_t i = 0; i < launch->argument_count; i++)
        bytes += launch->arguments[i].kind == ARGUMENT_LOCAL ? launch->arguments[i].size : 0;
    return limit_holds(runtime, launch, LIMIT_LOCAL_MEMORY, bytes, "bytes of local memory",
                       outcome);
}

static bool groups_fit(const Launch *launch, const Runtime *runtime, Outcome *outcome)
{
    bool fits = limit_holds(runtime, launch, LIMIT_GROUP_SIZE, range_group_size(&launch->range),
                            "work-items in a group", outcome);
    for (unsigned d = 0; fits && d < launch->range.dims; d++)
        fits = limit_holds(runtime, launch, LIMIT_GROUP_X + d, launch->range.local[d],
                           "work-items along one side of a group", outcome);
    return fits;
}

static bool is_aligned(const Launch *launch, const Argument *argument, const Runtime *runtime,
                       Outcome *outcome)
{
    uint64_t alignment = MAX(runtime->info.limits[LIMIT_ALIGNMENT], 1);

    if (argument->offset % alignment == 0)
        return true;
    if (!*runtime->info.gpu)
        return outcome_stop(outcome, runtime_lack(runtime),
                            "a sub-buffer starts at byte %" PRIu64
                            ", but the device needs a multiple of %" PRIu64,
                            argument->offset, alignment);
    Facts facts = {.kernel = launch->kernel,
                   .object = argument->buffer->name,
                   .account = runtime->info.gpu,
                   .offset = (int64_t)argument->offset,
                   .size = (int64_t)alignment};
    outcome_add(outcome, RULE_MISALIGNED_SUB_BUFFER, facts);
    return false;
}

static bool launch_fits(const Launch *launch, const Runtime *runtime, Outcome *outcome)
{
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (!is_aligned(launch, &launch->arguments[i], runtime, outcome))
            return false;
    }
    if (runtime->engine->flaws.with_uneven_groups && range_is_uneven(&launch->range))
        return outcome_stop(outcome, GAP_ENGINE, "%s", runtime->engine->flaws.with_uneven_groups);
    return groups_fit(launch, runtime, outcome) && local_memory_fits(launch, 0, runtime, outcome);
}

static bool script_fits(const Script *script, const Runtime *runtime, Outcome *outcome)
{
    for (guint i = 0; i < script->steps->len; i++) {
        const Step *step = script_step(script, i);
        if (step->kind == STEP_LAUNCH && !launch_fits(&step->launch, runtime, outcome))
            return false;
    }
    return true;
}

bool plan_fits(const Plan *plan, const Runtime *runtime, Outcome *outcome)
{
    return buffers_fit(plan, runtime, outcome) && script_fits(&plan->script, runtime, outcome) &&
           script_fits(&plan->reference, runtime, outcome);
}

static bool constants_fit(const Kernel *kernel, const Launch *launch, const Runtime *runtime,
                          Outcome *outcome)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        if (!argument->buffer || kernel->parameters[kernel_position(kernel, launch, i)].space !=
                                     CL_KERNEL_ARG_ADDRESS_CONSTANT)
            continue;
        if (!runtime->engine->flaws.sums_constant_memory)
            bytes = 0;
        bytes += argument->sub_buffer ? argument->size : buffer_bytes(argument->buffer);
        if (!limit_holds(runtime, launch, LIMIT_CONSTANT_MEMORY, bytes, "bytes of constant memory",
                         outcome))
            return false;
    }
    return true;
}

static uint64_t required_sub_group_size(const Kernel *kernel)
{
    static const char attribute[] = "intel_reqd_sub_group_size(";
    char attributes[DEVICE_TEXT_BYTES] = "";

    clGetKernelInfo(kernel->handle, CL_KERNEL_ATTRIBUTES, sizeof attributes, attributes, NULL);
    const char *found = strstr(attributes, attribute);
    return found ? g_ascii_strtoull(found + strlen(attribute), NULL, 10) : 0;
}

/* A real driver refuses such a kernel when it builds it, or else ignores the attribute. */
static bool sub_groups_fit(const Kernel *kernel, const Runtime *runtime, Outcome *outcome)
{
    uint64_t sizes = runtime->info.limits[LIMIT_SUB_GROUP_SIZES];
    uint64_t required = *runtime->info.gpu ? required_sub_group_size(kernel) : 0;
    g_autofree char *list = NULL;

    for (uint64_t size = 1; required && size <= sizes; size *= 2) {
        if ((sizes & size) && size == required)
            return true;
        if (sizes & size)
            text_append(&list, "%s%" PRIu64, list ? " or " : "", size);
    }
    Facts facts = {.kernel = kernel->name,
                   .object = runtime->info.gpu,
                   .account = list,
                   .count = (int64_t)required};
    if (required)
        outcome_add(outcome, RULE_MISSING_WIDTH, facts);
    return !required;
}

bool kernel_fits(const Kernel *kernel, const Launch *launch, uint64_t own_local_bytes,
                 const Runtime *runtime, Outcome *outcome)
{
    /* A real driver may count a few bytes of its own, and still take a launch that fills all. */
    const cl_ulong slack = *runtime->info.gpu ? 0 : 16;
    cl_ulong own = own_local_bytes > slack ? own_local_bytes : 0;
    const size_t *required = kernel->required_size;
    Launch grouped = *launch;

    /* A launch without groups of its own gets those that the kernel requires. */
    if (!launch->range.local[0])
        memcpy(grouped.range.local, required, sizeof grouped.range.local);
    return groups_fit(&grouped, runtime, outcome) && sub_groups_fit(kernel, runtime, outcome) &&
           local_memory_fits(launch, own, runtime, outcome) &&
           constants_fit(kernel, launch, runtime, outcome);
}
