#include "worker/programs.h"

#include "source/build_options.h"
#include "support/specialization.h"
#include "worker/build_log.h"
#include "worker/features.h"

#include <clvet/clvet.h>
#include <string.h>

enum {
    MOST_PROGRAMS = 48
};

struct Program {
    const Runtime *runtime;
    cl_program handle;
    cl_int code;
    char *log;
    GStrv names;
    GHashTable *kernels;
};

static void program_free(void *data)
{
    Program *program = data;
    g_hash_table_unref(program->kernels);
    g_clear_pointer(&program->handle, clReleaseProgram);
    g_strfreev(program->names);
    g_free(program->log);
    g_free(program);
}

GHashTable *programs_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, program_free);
}

void programs_trim(Runtime *runtime)
{
    if (g_hash_table_size(runtime->programs) > MOST_PROGRAMS) {
        g_hash_table_remove_all(runtime->programs);
        g_hash_table_remove_all(runtime->compiled);
    }
}

static char *read_log(const Program *program)
{
    cl_device_id device = program->runtime->device;
    size_t size = 0;
    clGetProgramBuildInfo(program->handle, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program->handle, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

static GStrv read_names(const Program *program)
{
    size_t count = 0;
    size_t size = 0;

    clGetProgramInfo(program->handle, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL);
    if (!count)
        return g_new0(char *, 1);
    clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    g_autofree char *names = g_malloc0(size + 1);
    clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    return g_strsplit(names, ";", -1);
}

static Program *build(const Runtime *runtime, const char *source, const char *options,
                      bool with_names)
{
    g_autofree char *all_options = g_strjoin(" ", options, with_names ? "-cl-kernel-arg-info" : "",
                                             runtime->engine->build_options, NULL);
    Program *program = g_new0(Program, 1);

    runtime_announce(PHASE_BUILD, "building the program");
    program->runtime = runtime;
    program->kernels =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)kernel_free);
    program->handle = clCreateProgramWithSource(runtime->context, 1, &source, NULL, &program->code);
    if (program->code == CL_SUCCESS)
        program->code = clBuildProgram(program->handle, 1, &runtime->device,
                                       g_strstrip(all_options), NULL, NULL);

    if (program->code == CL_SUCCESS) {
        /* Asked for a binary, PoCL makes machine code now rather than inside the first launch. */
        size_t size = 0;
        if (!runtime->engine->rewrites_kernels &&
            !device_specializes(&runtime->info, g_getenv(SPECIALIZATION)))
            clGetProgramInfo(program->handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
        program->names = read_names(program);
    } else if (program->handle) {
        g_autofree char *log = read_log(program);
        program->log = build_log_follow_lines(log, source);
    }
    runtime_announce(PHASE_HOST, "preparing the case");
    return program;
}

/* To a named GPU, a program that it cannot build is at fault. Takes the place from `error`. */
static void report_lack_of_gpu(const Runtime *runtime, const char *limit, const char *feature,
                               Finding *error, Outcome *outcome)
{
    Facts facts = {.object = runtime->info.gpu, .what = limit ? NULL : feature, .account = limit};
    Finding *finding =
        outcome_add(outcome, limit ? RULE_OVERSIZED_PROGRAM : RULE_MISSING_EXTENSION, facts);

    finding->places[0] = error->places[0];
    error->places[0] = (Place){0};
}

Program *program_get(Runtime *runtime, const char *source, const char *options, const Files *files,
                     Outcome *outcome)
{
    g_autofree char *key = g_strconcat(options, "\n", source, NULL);
    Program *program = g_hash_table_lookup(runtime->programs, key);

    if (!program) {
        g_autoptr(GError) error = NULL;
        if (!build_options_check(options, &error)) {
            outcome_stop(outcome, GAP_ERROR, "%s", error->message);
            return NULL;
        }
        program = build(runtime, source, options, true);
        /* NVIDIA's assembler rejects the empty list of names of a kernel without parameters. */
        if (program->log && runtime->info.family == FAMILY_NVIDIA &&
            strstr(program->log, "ptxas")) {
            program_free(program);
            program = build(runtime, source, options, false);
        }
        g_hash_table_insert(runtime->programs, g_steal_pointer(&key), program);
    }
    if (program->code == CL_BUILD_PROGRAM_FAILURE || program->code == CL_INVALID_BUILD_OPTIONS) {
        g_autofree char *fallback = g_strdup_printf("%s with the options '%s'",
                                                    clvet_cl_error_name(program->code), options);
        g_auto(Outcome) refusal = {0};
        build_log_report(program->log, fallback, files, &refusal);

        const Finding *error = refusal.findings;
        const Place *place = &error->places[0];
        const char *feature = feature_missed(
            &runtime->info, place->file || !error->detail ? error->message : error->detail,
            place->source);
        g_autofree char *lack = feature ? feature_describe_lack(&runtime->info, feature) : NULL;
        g_autofree char *limit = build_log_exceeded_limit(program->log);
        if (*runtime->info.gpu && (limit || feature))
            report_lack_of_gpu(runtime, limit, feature, refusal.findings, outcome);
        else if (limit)
            outcome_stop(outcome, GAP_SKIP, "the program is too large for the device: %s", limit);
        else if (lack)
            outcome_stop(outcome, runtime_lack(runtime), "%s (%s)", lack, error->message);
        else
            outcome_take(outcome, refusal.findings);
        return NULL;
    }
    return api_check(outcome, program->code, "building the program") ? program : NULL;
}

char *const *program_kernel_names(const Program *program)
{
    return program->names;
}

const Kernel *program_kernel(Program *program, const char *name, const Node *where,
                             Outcome *outcome)
{
    Kernel *kernel = g_hash_table_lookup(program->kernels, name);
    if (kernel)
        return kernel;

    if (!g_strv_contains((const char *const *)program->names, name)) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        g_autoptr(GError) error = NULL;
        for (char **known = program->names; *known; known++)
            g_ptr_array_add(names, *known);
        node_unknown(&error, where, "kernel", name, names);
        outcome_stop(outcome, GAP_ERROR, "%s", error->message);
        return NULL;
    }

    const Flaws *flaws = &program->runtime->engine->flaws;
    cl_int code = CL_SUCCESS;
    cl_kernel handle = clCreateKernel(program->handle, name, &code);
    if (code == CL_INVALID_KERNEL_NAME && flaws->partial_language) {
        outcome_stop(outcome, GAP_ENGINE, "it cannot simulate something in %s", name);
        return NULL;
    }
    if (!api_check(outcome, code, "clCreateKernel for %s", name))
        return NULL;
    kernel = kernel_new(handle, name, program->runtime->device);
    for (char **other = program->names; flaws->sums_local_arrays && *other; other++) {
        if (g_str_has_prefix(*other, name) && strcmp(*other, name) != 0)
            kernel->own_local_bytes = 0;
    }
    g_hash_table_insert(program->kernels, kernel->name, kernel);
    return kernel;
}
