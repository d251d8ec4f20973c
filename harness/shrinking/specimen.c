#include "shrinking/specimen.h"

#include "plan/inputs.h"
#include "plan/pinning.h"
#include "plan/shortening.h"

Specimen *specimen_new(const Group *group, const char *id, uint64_t seed, json_t *inputs,
                       const DeviceInfo *device, GError **error)
{
    Plan *plan = plan_case(group, id, seed, device, error);
    if (!plan)
        return NULL;
    inputs_replace(plan, inputs);
    Specimen specimen = {.plan = plan, .seed = seed, .inputs = json_incref(inputs)};
    return g_memdup2(&specimen, sizeof specimen);
}

Specimen *specimen_pin(const Specimen *specimen, const char *source, json_t *outputs,
                       const DeviceInfo *device)
{
    Specimen *pinned = specimen_new(specimen->plan->group, specimen->plan->id, specimen->seed,
                                    specimen->inputs, device, NULL);

    pinned->source = g_strdup(source);
    pinned->pinned = json_incref(outputs);
    pinned->plan->script.source = source ? pinned->source : pinned->plan->script.source;
    plan_pin(pinned->plan, outputs);
    return pinned;
}

void specimen_shorten(Specimen *specimen, uint64_t length)
{
    specimen->length = length;
    if (length)
        plan_shorten(specimen->plan, length);
}

void specimen_free(Specimen *specimen)
{
    if (!specimen)
        return;
    plan_free(specimen->plan);
    json_decref(specimen->inputs);
    json_decref(specimen->pinned);
    g_free(specimen->source);
    verdict_clear(&specimen->verdict);
    g_free(specimen);
}

uint64_t specimen_elements(const Specimen *specimen)
{
    const GPtrArray *buffers = specimen->plan->buffers;
    uint64_t input = 0;
    uint64_t any = 0;

    for (guint i = 0; i < buffers->len; i++) {
        const Buffer *buffer = buffers->pdata[i];
        uint64_t count = buffer->is_struct ? 0 : view_count(&buffer->layout);
        any = MAX(any, count);
        if (buffer->fill && buffer->fill->kind != CONTENT_DIGIT_TABLE)
            input = MAX(input, count);
    }
    return input ? input : any;
}

static uint64_t count_memory(const Plan *plan)
{
    uint64_t count = 0;
    for (guint i = 0; i < plan->buffers->len; i++)
        count += buffer_at(plan, i)->count;
    return count;
}

static uint64_t count_items(const Plan *plan)
{
    uint64_t count = 0;
    for (guint i = 0; i < plan->script.steps->len; i++) {
        const size_t *global = script_step(&plan->script, i)->launch.range.global;
        count += global[0] * global[1] * global[2];
    }
    return count;
}

int specimen_compare(const Specimen *a, const Specimen *b)
{
    const uint64_t measures[][2] = {
        {specimen_elements(a), specimen_elements(b)},
        {count_memory(a->plan), count_memory(b->plan)},
        {count_items(a->plan), count_items(b->plan)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        if (measures[i][0] != measures[i][1])
            return measures[i][0] < measures[i][1] ? -1 : 1;
    }
    return 0;
}
