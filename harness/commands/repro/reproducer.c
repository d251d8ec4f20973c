#include "commands/repro/reproducer.h"

#include "commands/repro/flat_source.h"
#include "engines/ids.h"
#include "plan/inputs.h"
#include "source/embedded.h"
#include "support/error.h"

#include <inttypes.h>

enum {
    PER_LINE = 8
};

static bool has_calls(const Script *script)
{
    for (guint i = 0; i < script->steps->len; i++) {
        if (script_step(script, i)->kind == STEP_CALL)
            return true;
    }
    return false;
}

bool reproducer_supports(const Plan *plan, GError **error)
{
    if (has_calls(&plan->script) || has_calls(&plan->reference))
        return fail(error,
                    "%s calls libclvet, and a reproducer can only launch kernels; to report it, "
                    "give the command that reruns the case",
                    plan->id);
    if (!plan->script.source && !plan->skip)
        return fail(error, "%s launches no kernel, so there is nothing to reproduce", plan->id);
    g_autoptr(Export) checks = export_checks(plan, error);
    return checks != NULL;
}

char *reproducer_options(const Reproducer *reproducer, const Script *script)
{
    const CaseOptions *how = &reproducer->failure->how;
    const char *const parts[] = {script->options, how->attempt.options, "-cl-kernel-arg-info",
                                 how->setup.engine->simulates ? "-cl-opt-disable" : NULL};
    GString *options = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i] && *parts[i])
            g_string_append_printf(options, "%s%s", options->len ? " " : "", parts[i]);
    }
    return g_strchug(g_string_free(options, FALSE));
}

char *reproducer_data_path(const Buffer *buffer)
{
    return g_strdup_printf("data/%s.txt", buffer->name);
}

static const char *embedded(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const EmbeddedFile *file = embedded_files;
    while (file->name && strcmp(file->name, path) != 0)
        file++;
    if (!file->name)
        g_error("%s is not embedded", path);
    return file->text;
}

const char *reproducer_template(const char *name)
{
    return embedded("harness/commands/repro/templates", name);
}

/* With enough digits to give the same bits back. Only a NaN has no decimal form. */
static void write_element(FILE *file, const Type *type, uint64_t bits)
{
    int digits = type->kind != TYPE_FLOAT ? 20 : type->size == 4 ? 9 : 17;
    if (type_is_nan(type, bits))
        fprintf(file, "0x%" PRIx64, bits);
    else
        fprintf(file, "%.*Lg", digits, type_to_real(type, bits));
}

/* Each slice starts a line. */
static bool write_view(Folder *folder, const char *path, const View *view, const void *bytes,
                       GError **error)
{
    FILE *file = folder_create(folder, path, error);
    for (uint64_t k = 0; file && k < view_count(view); k++) {
        uint64_t written = k % view->length + 1;
        write_element(file, view->type, type_load(view->type, bytes, view_index(view, k)));
        fputc(written % PER_LINE == 0 || written == view->length ? '\n' : ' ', file);
    }
    return file && folder_close(folder, file, error);
}

static bool write_data(const Export *checks, void *const *data, Folder *folder, GError **error)
{
    const GPtrArray *buffers = checks->plan->buffers;

    for (guint i = 0; i < buffers->len; i++) {
        const Buffer *buffer = buffers->pdata[i];
        g_autofree char *path = reproducer_data_path(buffer);
        if (buffer->fill && !write_view(folder, path, &buffer->layout, data[i], error))
            return false;
    }
    for (guint i = 0; i < checks->files->len; i++) {
        const ExportedFile *file = &g_array_index(checks->files, ExportedFile, i);
        View packed = view_packed(&file->view);
        g_autofree void *expected = g_malloc_n(view_count(&packed), packed.type->size);
        if (!content_write(file->content, &packed, data, expected, error) ||
            !write_view(folder, file->path, &packed, expected, error))
            return false;
    }
    return true;
}

static bool write_sources(const Reproducer *reproducer, Folder *folder, GError **error)
{
    const Plan *plan = reproducer->specimen->plan;
    const CaseOptions *how = &reproducer->failure->how;
    g_autofree char *kernel = flat_source(plan->script.source);
    g_autofree char *reference =
        plan->reference.source ? flat_source(plan->reference.source) : NULL;
    g_autofree char *ids = how->setup.engine->simulates
                               ? g_strdup(embedded("kernels", "ids.cl"))
                               : ids_prelude(how->attempt.shake, reproducer->specimen->seed, NULL);

    return folder_write(folder, "kernel.cl", kernel, error) &&
           (!reference || folder_write(folder, "reference.cl", reference, error)) &&
           (!*ids || folder_write(folder, "ids.h", ids, error));
}

bool reproducer_write(const Reproducer *reproducer, const char *path, GError **error)
{
    const Plan *plan = reproducer->specimen->plan;
    g_auto(Outcome) trouble = {0};
    g_autoptr(GPtrArray) images = inputs_make(plan, 0, &trouble);
    if (!images)
        return fail(error, "%s", trouble.reason);
    g_autoptr(Export) checks = export_checks(plan, error);
    if (!checks)
        return false;

    const char *obstacle = simulation_obstacle(plan);
    g_autofree void **data = host_buffers_data(images);
    g_autofree char *program = program_text(reproducer, checks);
    g_autofree char *readme = readme_text(reproducer, obstacle);
    g_autoptr(Folder) folder = folder_new(path);
    bool written = write_sources(reproducer, folder, error) &&
                   write_data(checks, data, folder, error) &&
                   (obstacle || simulation_write(reproducer, data, folder, error)) &&
                   folder_write(folder, "repro.c", program, error) &&
                   folder_write(folder, "README.md", readme, error);
    if (written)
        folder_keep(folder);
    return written;
}
