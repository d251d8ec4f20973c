#include "stage.h"

#include "oracles/oracle.h"
#include "plan/inputs.h"

static void *copy_image(const void *original, G_GNUC_UNUSED void *unused)
{
    const HostBuffer *image = original;
    HostBuffer *copy = host_buffer_new(image->name, image->type, image->bytes, 0);
    memcpy(copy->block, image->block, image->bytes);
    return copy;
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
    stage->suite = suite_read(files, "s.yaml", ON_DISK, &error);
    if (stage->suite)
        stage->plan =
            plan_case(stage->suite->groups->pdata[0], "s/main/default", seed, &device, &error);
    if (error)
        g_error("%s\n%s", error->message, text);
    stage->before = inputs_make(stage->plan, 0, &outcome);
    stage->after = g_ptr_array_copy(stage->before, copy_image, NULL);
    return stage;
}

void stage_free(Stage *stage)
{
    g_ptr_array_unref(stage->after);
    g_ptr_array_unref(stage->before);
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
    return host_buffer_data(stage->after->pdata[stage_view(stage, name)->buffer]);
}

uint64_t stage_input(const Stage *stage, const char *name, uint64_t k)
{
    const View *view = stage_view(stage, name);
    return type_load(view->type, host_buffer_data(stage->before->pdata[view->buffer]),
                     view_index(view, k));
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
    g_autoptr(GPtrArray) copies = g_ptr_array_copy(stage->after, copy_image, NULL);
    g_autofree void **before = host_buffers_data(stage->before);
    g_autofree void **after = host_buffers_data(copies);
    Outcome outcome = {0};

    oracles_judge(&(Evidence){stage->plan, before, after, NULL}, &outcome);
    return outcome;
}

const char *stage_verdict(const Stage *stage)
{
    static const char *const gaps[] = {"pass", "skip", "error"};
    g_auto(Outcome) outcome = stage_judge(stage);
    return outcome.finding_count ? kind_names[outcome.findings->kind] : gaps[outcome.gap];
}
