/* Launches the checked form of a kernel. */
#include "engines/native/launch.h"

#include "engines/kernel_width.h"

#include <string.h>

G_STATIC_ASSERT(sizeof(clv_Settings) <= CLV_SPARE_AT);

/* Even where libclvet leaves the groups to the driver, the stamps need to know them. */
static void count_groups(Launch *launch)
{
    const Range *range = &launch->range;

    launch->range =
        range_with_groups(launch->range, launch->checker->watched.info->limits[LIMIT_GROUP_SIZE]);
    launch->groups = 1;
    for (size_t d = 0; d < 3; d++)
        launch->groups *= (range->global[d] + range->local[d] - 1) / range->local[d];
}

static void describe_round(Launch *launch)
{
    Checker *checker = launch->checker;
    clv_Settings *settings = &launch->settings;

    for (guint i = 0; checker->round == ROUND_WATCH && i < checker->sightings->len; i++) {
        Sighting *race = SIGHTING(checker->sightings, i);
        if (!is_race(&race->report) || race->launch != checker->launches ||
            settings->watch_count == CLV_MOST_WATCHES)
            continue;
        launch->watches[settings->watch_count] = race;
        settings->watches[settings->watch_count++] = race->report;
    }
}

static cl_int set_arguments(const Launch *launch, cl_kernel plain, cl_kernel kernel)
{
    const Checker *checker = launch->checker;
    size_t near = NEAR_BYTES + (launch->pooled ? 0 : 8 * launch->settings.local_words);
    const clvet_argument hidden[] = {{sizeof(cl_mem), &checker->state},
                                     {sizeof(cl_mem), &checker->state},
                                     {sizeof(cl_mem), &checker->pool},
                                     {near, NULL}};
    cl_uint count = 0;
    cl_int code = clGetKernelInfo(plain, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);

    for (cl_uint i = 0; i < count && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, i, launch->arguments[i].size, launch->arguments[i].value);
    for (guint i = 0; i < launch->kernel->slots->len && code == CL_SUCCESS; i++) {
        const Shadow *shadow = launch->shadows[i];
        if (is_buffer(slot_at(launch, i)))
            code = clSetKernelArg(kernel, count++, sizeof(cl_mem),
                                  shadow && shadow->words ? &shadow->words : &checker->pool);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(hidden) && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, count++, hidden[i].size, hidden[i].value);
    return code;
}

/* The checks take registers and local memory, so the device may refuse this launch and no other. */
static cl_int enqueue(const Launch *launch, cl_kernel kernel)
{
    const WatchedCase *watched = &launch->checker->watched;
    cl_int code = watched->enqueue(watched->worker, launch->queue, kernel, launch->range);

    if (code != CL_OUT_OF_RESOURCES && code != CL_INVALID_WORK_GROUP_SIZE)
        return code;
    outcome_stop(watched->outcome, GAP_ENGINE, "its form of %s is refused with %s",
                 launch->kernel->name, clvet_cl_error_name(code));
    return ENGINE_STOPPED;
}

static cl_int run(Launch *launch, cl_kernel plain, cl_kernel kernel)
{
    Checker *checker = launch->checker;
    size_t bytes = CLV_LOG_AT + sizeof(clv_Log) +
                   2 * sizeof(cl_uint) * (launch->program->rewritten->sites->len + 1);
    g_autofree char *state = memcpy(g_malloc0(bytes), &launch->settings, sizeof launch->settings);
    cl_int code = checker_reserve(checker, &checker->state, &checker->state_bytes, bytes);

    code = code ? code
                : clEnqueueWriteBuffer(launch->queue, checker->state, CL_TRUE, 0, bytes, state, 0,
                                       NULL, NULL);
    code = code ? code : set_arguments(launch, plain, kernel);
    code = code ? code : enqueue(launch, kernel);
    code = code ? code
                : clEnqueueReadBuffer(launch->queue, checker->state, CL_TRUE, CLV_LOG_AT,
                                      sizeof(clv_Log), state, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        launch_take_log(launch, (const clv_Log *)state);
    checker->launches++;
    return code;
}

cl_int checker_launch(void *state, cl_command_queue queue, cl_kernel kernel, Range range,
                      const clvet_argument *arguments)
{
    g_autofree Launch *launch = g_new(Launch, 1);
    Checker *checker = state;
    char name[1024] = "";

    *launch = (Launch){checker, queue, checked_program_of(checker, kernel), .range = range,
                       .arguments = arguments};
    count_groups(launch);
    checker->build.macros = launch->program->macros;
    if (launch->program->uses_sub_groups)
        checker->build.width =
            kernel_width(checker->watched.device, checker->watched.info, kernel, &launch->range);
    if (!launch->program->rewritten) {
        outcome_stop(checker->watched.outcome, GAP_ENGINE, "it cannot rewrite the program: %s",
                     launch->program->trouble);
        return ENGINE_STOPPED;
    }
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    launch->kernel = rewritten_kernel(launch->program->rewritten, name);
    if (!launch->kernel || launch->kernel->obstacle) {
        outcome_stop(checker->watched.outcome, GAP_ENGINE, "in %s, %s", name,
                     launch->kernel ? launch->kernel->obstacle : "clang does not see that kernel");
        return ENGINE_STOPPED;
    }

    describe_round(launch);
    cl_int code = launch_lay_out(launch);
    cl_kernel checked =
        code ? NULL : checked_kernel(checker, launch->program, name, launch->pooled);
    return checked ? run(launch, kernel, checked) : code ? code : ENGINE_STOPPED;
}
