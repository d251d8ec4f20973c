#include "reproducer/reproducer.h"

#include "engines/ids.h"
#include "plan/inputs.h"
#include "source/flat_source.h"
#include "source/headers.h"
#include "supervisor/devices.h"
#include "support/error.h"

#include <inttypes.h>
#include <sys/stat.h>

enum {
    PER_LINE = 8
};

bool reproducer_supports(const Plan *plan, GError **error)
{
    if (script_has(&plan->script, STEP_CALL) || script_has(&plan->reference, STEP_CALL))
        return fail(error,
                    "%s calls libclvet, and a reproducer can only launch kernels; to report it, "
                    "give the command that reruns the case",
                    plan->id);
    for (guint i = 0; i < plan->buffers->len; i++) {
        const char *name = buffer_at(plan, i)->name;
        if (!g_regex_match_simple("^\\w+\\z", name, G_REGEX_RAW, 0))
            return fail(error,
                        "a reproducer needs buffers' names to be identifiers, and '%s' is none",
                        name);
    }
    if (!plan->script.source && !plan->skip)
        return fail(error, "%s launches no kernel, so there is nothing to reproduce", plan->id);
    return true;
}

Range range_as_required(const Launch *launch, const json_t *kernels)
{
    const json_t *required =
        json_object_get(json_object_get(kernels, launch->kernel), "required_size");
    Range range = launch->range;

    for (size_t d = 0; d < 3 && !launch->range.local[0]; d++)
        range.local[d] = (size_t)json_integer_value(json_array_get(required, d));
    return range;
}

Range reproducer_range(const Reproducer *reproducer, const Launch *launch, const json_t *kernels)
{
    const Failure *failure = reproducer->failure;
    if (!failure->how.setup.engine->watches)
        return launch->range;
    uint64_t simulated = failure->how.setup.group_size;
    return range_with_groups(range_as_required(launch, kernels),
                             simulated ? simulated : failure->device->limits[LIMIT_GROUP_SIZE]);
}

char *reproducer_options(const Reproducer *reproducer, const Script *script)
{
    const CaseOptions *how = &reproducer->failure->how;
    const char *const parts[] = {
        script->source && headers_are_left(script->source) ? "-Iinclude" : NULL, script->options,
        how->attempt.options, "-cl-kernel-arg-info", how->setup.engine->build_options};
    GString *options = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i] && *parts[i])
            g_string_append_printf(options, "%s%s", options->len ? " " : "", parts[i]);
    }
    return g_strchug(g_string_free(options, FALSE));
}

Variation reproducer_variation(const Reproducer *reproducer)
{
    const Failure *failure = reproducer->failure;
    return (Variation){.width = failure->how.attempt.variation.width,
                       .schedule =
                           reproducer->specimen->verdict.report.showed[failure->kind].schedule};
}

char *reproducer_data_path(const Buffer *buffer)
{
    return g_strdup_printf("data/%s.txt", buffer->name);
}

char *reproducer_expected_path(size_t index)
{
    return g_strdup_printf("data/expected-%zu.txt", index + 1);
}

/* With enough digits to give the same bits back. Only a NaN has no decimal form. */
static void write_element(FILE *file, const Type *type, uint64_t bits)
{
    if (type_is_nan(type, bits))
        fprintf(file, "0x%" PRIx64, bits);
    else
        fprintf(file, "%.*Lg", type_digits(type), type_to_real(type, bits));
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

static bool write_data(const Plan *plan, const HostBuffer *before, Folder *folder, GError **error)
{
    g_auto(Outcome) trouble = {0};
    g_autoptr(HostBuffer) expected = inputs_expected(plan, before, &trouble);
    if (!expected)
        return fail(error, "%s", trouble.reason);

    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        g_autofree char *path = reproducer_data_path(buffer);
        if (buffer->fill && !write_view(folder, path, &buffer->layout, before[i].data, error))
            return false;
    }
    for (guint i = 0; i < plan->expected->len; i++) {
        g_autofree char *path = reproducer_expected_path(i);
        if (!write_view(folder, path, &g_array_index(plan->expected, Expected, i).view,
                        expected[i].data, error))
            return false;
    }
    return true;
}

/* Each header that the compiler finds itself goes under include/, by the name that it is found by.
 */
static bool write_headers(const Reproducer *reproducer, const Script *script, GHashTable *written,
                          Folder *folder, GError **error)
{
    if (!script->source)
        return true;
    Files *files = reproducer->specimen->plan->group->suite->files;
    g_autofree char *options =
        g_strjoin(" ", script->options, reproducer->failure->how.attempt.options, NULL);
    g_auto(GStrv) paths = headers_read(files, script->source, options);
    g_auto(GStrv) folders = headers_folders(options);

    for (char **path = paths; *path; path++) {
        for (char **from = folders; *from; from++) {
            g_autofree char *root = g_canonicalize_filename(*from, NULL);
            g_autofree char *whole = g_canonicalize_filename(*path, NULL);
            if (!g_str_has_prefix(whole, root) || whole[strlen(root)] != '/')
                continue;
            char *name = g_strconcat("include", whole + strlen(root), NULL);
            if (g_hash_table_add(written, name) &&
                !folder_write(folder, name, files_read(files, *path, ON_DISK, NULL)->str, error))
                return false;
        }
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
    /* The host reads ids.h whenever the case was shaken, so that is never empty. */
    Spare spared = MIN(reproducer->specimen->verdict.report.spared, SPARE_LOCAL_IDS);
    g_autofree char *ids =
        how->setup.engine->replay == REPLAY_UNDER_OCLGRIND
            ? g_strdup(files_embedded_text("kernels/ids.cl"))
            : ids_prelude(how->attempt.shake, spared, reproducer->specimen->seed, NULL);

    g_autoptr(GHashTable) headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    return folder_write(folder, "kernel.cl", kernel, error) &&
           write_headers(reproducer, &plan->script, headers, folder, error) &&
           write_headers(reproducer, &plan->reference, headers, folder, error) &&
           (!reference || folder_write(folder, "reference.cl", reference, error)) &&
           (!*ids || folder_write(folder, "ids.h", ids, error));
}

/* Whether only the kernels can tell some launch's groups, or the order of its arguments. */
static bool needs_signatures(const Script *script)
{
    for (guint i = 0; i < script->steps->len; i++) {
        const Launch *launch = &script_step(script, i)->launch;
        if (launch->kernel &&
            (!launch->range.local[0] || (launch->argument_count && launch->arguments->name)))
            return true;
    }
    return false;
}

/* NULL if they are not needed, or the program does not build. */
static json_t *read_kernels(const Failure *failure, const Script *script)
{
    if (!needs_signatures(script))
        return NULL;

    g_autofree char *options = g_strjoin(" ", script->options, failure->how.attempt.options, NULL);
    g_autoptr(Workers) workers = workers_new(&failure->settings);
    return device_kernels(workers, &failure->how.setup, script->source, options);
}

static bool write_host(const Reproducer *reproducer, const char *short_host,
                       const HostBuffer *before, Folder *folder, GError **error)
{
    const Plan *plan = reproducer->specimen->plan;

    if (failure_replay(reproducer->failure) == REPLAY_WITH_CLVET)
        return clvet_host_write(reproducer, before, folder, error);
    if (short_host)
        return folder_write(folder, "repro.c", short_host, error);

    g_autofree char *code = case_code(reproducer);
    return write_data(plan, before, folder, error) && folder_write(folder, "repro.c", code, error);
}

bool reproducer_write(Reproducer reproducer, const char *path, Trial *trial, GError **error)
{
    const Plan *plan = reproducer.specimen->plan;
    g_auto(Outcome) trouble = {0};
    g_autoptr(HostBuffer) before = inputs_make(plan, 0, plan->poison, &trouble);
    if (!before)
        return fail(error, "%s", trouble.reason);

    g_autoptr(json_t) kernels = read_kernels(reproducer.failure, &plan->script);
    g_autoptr(json_t) reference_kernels = read_kernels(reproducer.failure, &plan->reference);
    reproducer.kernels = kernels;
    reproducer.reference_kernels = reference_kernels;

    const char *obstacle = simulation_obstacle(plan);
    g_autofree char *short_host = short_host_code(&reproducer);
    g_autoptr(Folder) folder = folder_new(path);
    if (!write_sources(&reproducer, folder, error) ||
        !write_host(&reproducer, short_host, before, folder, error) ||
        (!obstacle && !simulation_write(&reproducer, before, folder, error)))
        return false;

    *trial = trial_run(folder_place(folder), reproducer.timeout);
    g_autofree char *readme = readme_text(&reproducer, obstacle, short_host, trial);
    return folder_write(folder, "README.md", readme, error) && folder_keep(folder, error);
}

bool reproducer_is_whole(const char *path)
{
    /* README.md is written last. */
    static const char *const names[] = {"kernel.cl", "repro.c", "README.md"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *file = g_build_filename(path, names[i], NULL);
        struct stat status;
        if (stat(file, &status) != 0 || status.st_size == 0)
            return false;
    }
    return true;
}
