#include "worker/sessions.h"

#include "engines/ids.h"

#include <string.h>

/* To the look-back kernels this reads as a finished tile, so a missing clear shows. */
static const unsigned char poison = 0xa5;

typedef struct {
    cl_mem whole;
    size_t bytes; /* between the guard zones */
} Guarded;

struct Sessions {
    Runtime *runtime;
    GHashTable *by_setting;
    clvet_session *current;
    GArray *guarded; /* what the current call has allocated */
};

static void release_guarded(void *guarded)
{
    clReleaseMemObject(((Guarded *)guarded)->whole);
}

static Sessions *sessions_new(Runtime *runtime)
{
    Sessions *sessions = g_new0(Sessions, 1);
    sessions->runtime = runtime;
    sessions->by_setting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                 (GDestroyNotify)clvet_session_destroy);
    sessions->guarded = g_array_new(FALSE, FALSE, sizeof(Guarded));
    g_array_set_clear_func(sessions->guarded, release_guarded);
    return sessions;
}

void sessions_free(Sessions *sessions)
{
    g_hash_table_unref(sessions->by_setting);
    g_array_unref(sessions->guarded);
    g_free(sessions);
}

static void announce_build(G_GNUC_UNUSED void *user, bool building)
{
    if (building)
        runtime_announce(PHASE_BUILD, "building a libclvet program");
    else
        runtime_announce_run("running a libclvet call", NULL, false);
}

static cl_mem allocate_guarded(void *user, cl_context context, size_t bytes, cl_int *error)
{
    Sessions *sessions = user;
    size_t guard = sessions->runtime->guard;
    if (bytes + 2 * guard > sessions->runtime->info.limits[LIMIT_ALLOCATION])
        return clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, error);

    Guarded guarded = {clCreateBuffer(context, CL_MEM_READ_WRITE, bytes + 2 * guard, NULL, error),
                       bytes};
    if (!guarded.whole)
        return NULL;

    cl_mem inner = NULL;
    *error = buffer_fill(sessions->runtime->queue, guarded.whole, bytes + 2 * guard, poison);
    if (*error == CL_SUCCESS)
        inner = clCreateSubBuffer(guarded.whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){guard, bytes}, error);
    if (inner)
        g_array_append_val(sessions->guarded, guarded);
    else
        release_guarded(&guarded);
    return inner;
}

static cl_int launch(void *user, const clvet_launch *what)
{
    Runtime *runtime = ((Sessions *)user)->runtime;
    Range range = {1, {what->global_size, 1, 1}, {what->group_size, 1, 1}, {0}};
    cl_int code = CL_SUCCESS;

    for (cl_uint i = 0; i < what->argument_count && code == CL_SUCCESS; i++)
        code = clSetKernelArg(what->kernel, i, what->arguments[i].size, what->arguments[i].value);
    return code == CL_SUCCESS
               ? runtime_launch(runtime, what->queue, what->kernel, range, what->arguments)
               : code;
}

clvet_session *sessions_get(Runtime *runtime, const Attempt *attempt, Outcome *outcome)
{
    if (!runtime->sessions)
        runtime->sessions = sessions_new(runtime);
    Sessions *sessions = runtime->sessions;
    g_autofree char *prelude = ids_prelude(attempt->shake, SPARE_NOTHING, attempt->seed, NULL);
    g_autofree char *options = g_strconcat(attempt->options ? attempt->options : "", " ",
                                           runtime->engine->build_options, NULL);
    g_autofree char *key = g_strdup_printf("%d %s\n%s", attempt->timed, options, prelude);

    sessions->current = g_hash_table_lookup(sessions->by_setting, key);
    if (sessions->current)
        return sessions->current;

    const clvet_config config = {
        .build_options = g_strstrip(options),
        .prelude = prelude,
        .on_build = announce_build,
        .allocate = runtime->guard && !attempt->timed ? allocate_guarded : NULL,
        .user = sessions,
    };
    clvet_report report;
    if (clvet_session_create(runtime->context, &config, &sessions->current, &report) != CLVET_OK) {
        outcome_stop(outcome, GAP_ERROR, "libclvet: %s", report.message);
        return NULL;
    }
    if (!attempt->timed)
        clvet_session_hook(sessions->current, &(clvet_hooks){.launch = launch});
    g_hash_table_insert(sessions->by_setting, g_steal_pointer(&key), sessions->current);
    return sessions->current;
}

static bool check_guard(const Runtime *runtime, const Guarded *guarded, bool after,
                        Outcome *outcome)
{
    size_t guard = runtime->guard;
    g_autofree unsigned char *zone = g_malloc(guard);
    cl_int code =
        clEnqueueReadBuffer(runtime->queue, guarded->whole, CL_TRUE,
                            after ? guard + guarded->bytes : 0, guard, zone, 0, NULL, NULL);
    if (!api_check(outcome, code, "reading libclvet's scratch memory back"))
        return false;

    int64_t changed = 0;
    for (size_t i = 0; i < guard; i++)
        changed += zone[i] != poison;
    Facts facts = {.what = after ? "past the end of" : "before the start of",
                   .count = changed,
                   .total = (int64_t)guarded->bytes};
    if (changed)
        outcome_add(outcome, RULE_SCRATCH_OVERRUN, facts);
    return true;
}

bool sessions_check_scratch(Runtime *runtime, Outcome *outcome)
{
    Sessions *sessions = runtime->sessions;
    if (sessions->guarded->len == 0 && !runtime->engine->watches)
        return true;

    bool ok = api_check(outcome, clFinish(runtime->queue), "running a libclvet call");
    for (guint i = 0; ok && i < sessions->guarded->len; i++) {
        const Guarded *guarded = &g_array_index(sessions->guarded, Guarded, i);
        ok = check_guard(runtime, guarded, false, outcome) &&
             check_guard(runtime, guarded, true, outcome);
    }
    /* The next call gets unwritten buffers of exactly the size that it asks for. */
    clvet_session_trim(sessions->current);
    g_array_set_size(sessions->guarded, 0);
    return ok;
}
