/* For a fault that only one of clvet's own engines shows: a suite of the one case, and a repro.c
 * that has clvet audit it. */
#include "plan/suite_text.h"
#include "reproducer/c_values.h"
#include "reproducer/reproducer.h"
#include "reproducer/template.h"
#include "support/yaml_text.h"

#include <inttypes.h>

/* Only the elements of the layout, so that its gaps stay unwritten. */
static bool write_fill(Folder *folder, const char *path, const View *layout, const char *data,
                       GError **error)
{
    FILE *file = folder_create(folder, path, error);
    size_t size = layout->type->size;

    for (uint64_t k = 0; file && k < view_count(layout); k++)
        fwrite(data + view_index(layout, k) * size, size, 1, file);
    return file && folder_close(folder, file, error);
}

static bool write_suite(const Reproducer *reproducer, const HostBuffer *before, Folder *folder,
                        GError **error)
{
    const Plan *plan = reproducer->specimen->plan;
    g_autoptr(GString) text = g_string_new("format: 1\nsuite: repro\nsource: kernel.cl\noptions: ");
    g_autofree char *options = reproducer_options(reproducer, &plan->script);

    yaml_append_text(text, options);
    if (reproducer_variation(reproducer).width)
        g_string_append_printf(text, "\nsub-group-sizes: %u",
                               reproducer_variation(reproducer).width);
    g_string_append_printf(text, "\nlock-step: %u\naudit: true\ncases:\n  - name: main\n%s",
                           plan->lock_step, plan->buffers->len ? "    buffers:\n" : "");
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        g_autofree char *path = g_strdup_printf("data/%s.raw", buffer->name);
        g_autofree char *fill = buffer->fill ? g_strdup_printf("{file: %s}", path) : NULL;

        suite_put_buffer(text, buffer, fill, NULL);
        if (fill && !write_fill(folder, path, &buffer->layout, before[i].data, error))
            return false;
    }
    g_string_append(text, "    steps:\n");
    for (guint i = 0; i < plan->script.steps->len; i++)
        suite_put_step(text, script_step(&plan->script, i));
    return folder_write(folder, "suite.yaml", text->str, error);
}

bool clvet_host_write(const Reproducer *reproducer, const HostBuffer *before, Folder *folder,
                      GError **error)
{
    const DeviceInfo *device = reproducer->failure->device;
    const Engine *engine = reproducer->failure->how.setup.engine;
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(json_t) words = json_object();

    template_set_c_string(words, "clvet", self);
    template_set_c_string(words, "device", engine->has_own_device ? NULL : device->name);
    template_take(words, "settings", c_settings(device));
    json_object_set_new(words, "seed", json_sprintf("%" PRIu64, reproducer->specimen->seed));
    json_set_text(words, "engine", engine->name);
    json_set_text(words, "title", engine->title);

    g_autofree char *code = template_fill("clvet_host.c.in", words);
    return write_suite(reproducer, before, folder, error) &&
           folder_write(folder, "repro.c", code, error);
}
