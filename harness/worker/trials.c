#include "worker/trials.h"

#include "support/error.h"
#include "worker/programs.h"

/* A worker that runs trials runs no cases, so its programs are never trimmed. */
static Program *program;

json_t *trials_build(Runtime *runtime, const json_t *request, GError **error)
{
    g_auto(Outcome) outcome = {0};

    program = program_get(runtime, json_get_text(request, "build"),
                          json_get_text(request, "options"), NULL, &outcome);
    if (program)
        return json_object();
    fail(error, "%s", outcome.finding_count ? outcome.findings->message : outcome.reason);
    return NULL;
}

json_t *trials_run(Runtime *runtime, const json_t *request, GError **error)
{
    const char *name = json_get_text(request, "kernel");
    g_auto(Outcome) outcome = {0};
    bool is_there =
        program && g_strv_contains((const char *const *)program_kernel_names(program), name);
    const Kernel *kernel = is_there ? program_kernel(program, name, NULL, &outcome) : NULL;

    if (!kernel || !runtime->engine->try_launch) {
        fail(error, "%s does not have it", runtime->engine->title);
        return NULL;
    }
    const Executor on = {runtime->context, runtime->queue, NULL};
    TrialLaunch trial = trial_from_json(json_object_get(request, "trial"));
    g_auto(TrialReport) report =
        runtime->engine->try_launch(runtime->engine_state, &on, kernel->handle, &trial);
    json_t *reply = trial_report_to_json(&report, &trial);
    g_free(trial.arguments);
    return reply;
}
