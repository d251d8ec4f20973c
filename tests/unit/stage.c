#include "stage.h"

#include "plan/format.h"
#include "plan/inputs.h"

static HostBuffer *copy_buffers(const Stage *stage, const HostBuffer *originals)
{
    HostBuffer *copies = allocate(stage->plan->buffers->len + 1, sizeof *copies);
    for (size_t i = 0; originals[i].name; i++) {
        copies[i] = originals[i];
        assert_true(host_buffer_allocate(&copies[i]));
        memcpy(copies[i].data, originals[i].data, originals[i].bytes);
    }
    return copies;
}

Stage *stage_new(uint64_t seed, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *body = g_strdup_vprintf(format, args);
    va_end(args);

    g_autofree char *text = g_strconcat("format: 1\nsuite: s\nsteps: []\n", body, NULL);
    static const DeviceInfo device = {.limits[LIMIT_DENORMALS] = 1};
    g_autoptr(GError) error = NULL;
    g_auto(Outcome) outcome = {0};
    Files *files = files_new();
    Stage *stage = g_new0(Stage, 1);

    files_put(files, "s.yaml", text, strlen(text));
    stage->suite = suite_read(&shape_suite, files, "s.yaml", ON_DISK, &error);
    if (stage->suite)
        stage->plan =
            plan_case(stage->suite->groups->pdata[0], "s/main/default", seed, &device, &error);
    if (error)
        g_error("%s\n%s", error->message, text);
    stage->before = inputs_make(stage->plan, 0, poison_at, &outcome);
    stage->after = copy_buffers(stage, stage->before);
    return stage;
}

void stage_free(Stage *stage)
{
    host_buffers_free(stage->after);
    host_buffers_free(stage->before);
    plan_free(stage->plan);
    suite_free(stage->suite);
    g_free(stage);
}

const View *stage_view(const Stage *stage, const char *name)
{
    for (guint i = 0; i < stage->plan->buffers->len; i++) {
        const Buffer *buffer = stage->plan->buffers->pdata[i];
        if (strcmp(buffer->name, name) == 0)
            return &buffer->layout;
    }
    g_error("no buffer is called %s", name);
}

void *stage_bytes(const Stage *stage, const char *name)
{
    return stage->after[stage_view(stage, name)->buffer].data;
}

uint64_t stage_input(const Stage *stage, const char *name, uint64_t k)
{
    const View *view = stage_view(stage, name);
    return type_load(view->type, stage->before[view->buffer].data, view_index(view, k));
}

uint64_t stage_get(const Stage *stage, const char *name, uint64_t k)
{
    const View *view = stage_view(stage, name);
    return type_load(view->type, stage_bytes(stage, name), view_index(view, k));
}

void stage_set(Stage *stage, const char *name, uint64_t k, uint64_t bits)
{
    const View *view = stage_view(stage, name);
    type_store(view->type, stage_bytes(stage, name), view_index(view, k), bits);
}

Outcome stage_judge(const Stage *stage)
{
    const Plan *plan = stage->plan;
    Outcome outcome = {0};
    g_autoptr(HostBuffer) after = copy_buffers(stage, stage->after);
    g_autoptr(HostBuffer) expected = inputs_expected(plan, stage->before, &outcome);
    Evidence evidence = {&outcome, stage->before, after, .expected = expected,
                         .flushed_size = stage->flushed_size};

    for (guint i = 0; i < plan->checks->len; i++)
        plan_check(plan, i)->judge(plan_check(plan, i)->settings, &evidence);
    return outcome;
}

const char *stage_verdict(const Stage *stage)
{
    static const char *const gaps[] = {
        [GAP_NONE] = "pass", [GAP_SKIP] = "skip", [GAP_ERROR] = "error"};
    g_auto(Outcome) outcome = stage_judge(stage);
    return outcome.finding_count ? kind_names[outcome.findings->kind] : gaps[outcome.gap];
}
