#include "calls/library.h"

#include "calls/sessions.h"
#include "worker/build_log.h"

#include <string.h>

/* Each list is in the order of its enumeration. */
static const char *const paths[] = {"auto", "portable", "cpu", "nvidia", NULL};
static const char *const types[] = {"uint", "int", "float", "ulong", "long", "double", NULL};
static const char *const ops[] = {"sum", "min", "max", NULL};

const Shape shape_library_op = {.scalar = SCALAR_TEXT, .words = ops};

const Field route_fields[] = {
    {"path", &(const Shape){.scalar = SCALAR_TEXT, .words = paths},
     "forces a path; a device that cannot take it skips the case", false},
    {"max-group-size", &shape_expression, "caps the portable path's groups; 0 does not", false},
    {"expect", &shape_text, "the algorithm that must run, or `any`", false},
    {0},
};

Route route_plan(Planner *planner, const Node *node)
{
    const char *expected = planner_text(planner, node_get(node, "expect"), "any");
    const char *platform = planner->device->platform;
    clvet_path path = (clvet_path)planner_word(planner, node_get(node, "path"), paths);

    /* The library would say so too, but only after the case's input had been made. */
    if (path == CLVET_PATH_NVIDIA && *platform && !strstr(platform, "NVIDIA"))
        planner_skip(planner, "the device cannot take the nvidia path: it needs NVIDIA's driver");
    return (Route){
        path,
        (size_t)planner_number(planner, node_get(node, "max-group-size"), 0, INT32_MAX, 0),
        strcmp(expected, "any") == 0 ? NULL : expected,
    };
}

clvet_op library_plan_op(Planner *planner, const Node *node)
{
    return (clvet_op)planner_word(planner, node, ops);
}

clvet_type library_type(const Type *type)
{
    size_t i = 0;
    while (types[i] && strcmp(types[i], type->name) != 0)
        i++;
    return (clvet_type)i;
}

View library_plan_view(Planner *planner, const Node *node)
{
    View view = planner_view(planner, node);
    planner_require(planner, types[library_type(view.type)], node,
                    "libclvet takes 32- and 64-bit types, not %s", view.type->name);
    planner->plan->cost += view_count(&view);
    return view;
}

View library_plan_vector(Planner *planner, const Node *node)
{
    View view = library_plan_view(planner, node);
    planner_require(planner, view.slices == 1 && view.stride == 1, node,
                    "this call takes one slice with a stride of 1");
    return view;
}

clvet_vector library_vector(const Execution *execution, const View *view)
{
    return (clvet_vector){execution->memory[view->buffer]->inner, library_type(view->type),
                          view->offset};
}

bool library_begin(Execution *execution, const Route *route, clvet_call *call)
{
    *call = (clvet_call){
        .session = sessions_get(execution->runtime, execution->attempt, execution->outcome),
        .queue = execution->runtime->queue,
        .path = route->path,
        .max_group_size = route->max_group_size,
    };
    return call->session;
}

static void report_failure(const Execution *execution, const clvet_report *report)
{
    Outcome *outcome = execution->outcome;
    g_autofree char *first_line = g_strndup(report->message, strcspn(report->message, "\n"));

    if (report->status == CLVET_UNSUPPORTED || report->status == CLVET_OUT_OF_MEMORY)
        outcome_stop(outcome, GAP_SKIP, "%s", report->message);
    else if (report->status == CLVET_BUILD_FAILED)
        build_log_report(report->message + strlen(first_line), first_line,
                         execution->plan->group->suite->files, outcome);
    else if (report->cl_error != CL_SUCCESS)
        outcome_add(outcome, KIND_API_ERROR, "libclvet: %s", report->message);
    else
        outcome_stop(outcome, GAP_ERROR, "libclvet refuses the call: %s", report->message);
}

static void record_path(const Execution *execution, const clvet_report *report)
{
    Report *attempt = execution->report;
    g_autofree char *ran =
        g_strdup_printf("%s (%s)", report->algorithm, clvet_path_name(report->path));
    g_autofree char *earlier = g_steal_pointer(&attempt->path);

    if (!earlier)
        attempt->path = g_steal_pointer(&ran);
    else
        attempt->path = strstr(earlier, ran) ? g_steal_pointer(&earlier)
                                             : g_strconcat(earlier, ", ", ran, NULL);
    if (execution->attempt->shake != SHAKE_NONE && report->path == CLVET_PATH_NVIDIA)
        attempt->unshaken = true;
}

bool library_end(Execution *execution, const Route *route, const clvet_report *report)
{
    bool sound = sessions_check_scratch(execution->runtime, execution->outcome);
    if (report->status != CLVET_OK) {
        report_failure(execution, report);
        return false;
    }
    record_path(execution, report);
    if (route->expected && strcmp(route->expected, report->algorithm) != 0) {
        outcome_stop(execution->outcome, GAP_ERROR,
                     "the case is meant for %s, but libclvet chose %s", route->expected,
                     report->algorithm);
        return false;
    }
    return sound;
}
