/* repro.c: the case's buffers, steps and checks as C, after the files of clvet's that they need. */
#include "reproducer/reproducer.h"

#include "reproducer/c_values.h"
#include "reproducer/runner_source.h"
#include "supervisor/driver_settings.h"
#include "support/c_text.h"
#include "support/specialization.h"
#include <inttypes.h>

static const char heading[] =
    "/* Reproduces a fault that clvet found in an OpenCL kernel or driver; README.md describes "
    "it.\n"
    " *\n"
    " *     cc *.c -lOpenCL -lm && ./a.out [KERNEL.cl]\n"
    " *\n"
    " * It exits with 1 while the fault is there, 0 once it is fixed, and 2 if it cannot tell.\n"
    " * The case itself (buffers, launches and checks) is at the end of this file. */\n"
    "#define _GNU_SOURCE\n"
    "#define CL_TARGET_OPENCL_VERSION 120\n\n";

/* ---- Buffers ---- */

static const char *access_name(cl_mem_flags access)
{
    if (!access)
        return "0";
    return access == CL_MEM_READ_ONLY ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY";
}

static void append_list(GString *text, const char *member, const uint64_t *numbers, unsigned count)
{
    g_string_append_printf(text, ", .%s = {", member);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, "%s%" PRIu64, i ? ", " : "", numbers[i]);
    g_string_append_c(text, '}');
}

/* `name` is the buffer's, or NULL for expected contents. */
static void append_view(GString *text, const char *name, const View *view)
{
    g_autofree char *index =
        name ? g_strconcat("BUFFER_", name, NULL) : g_strdup_printf("%zu", view->buffer);

    if (view->offset == 0 && view->stride == 1 && view->slices == 1) {
        g_string_append_printf(text, "view_whole(%s, &type_%s, %" PRIu64 ")", index,
                               view->type->name, view->length);
        return;
    }
    g_string_append_printf(text,
                           "(View){%s, &type_%s, .offset = %" PRIu64 ", .length = %" PRIu64
                           ", .stride = %" PRIu64 ", .slices = %" PRIu64 ", .dims = %u",
                           index, view->type->name, view->offset, view->length, view->stride,
                           view->slices, view->dims);
    if (view->dims) {
        append_list(text, "sizes", view->sizes, view->dims);
        append_list(text, "strides", view->strides, view->dims);
    }
    g_string_append_c(text, '}');
}

/* By its name, if it is its buffer's layout. */
static void append_buffer_view(GString *text, const Plan *plan, const View *view)
{
    const Buffer *buffer = plan->buffers->pdata[view->buffer];
    g_autoptr(GString) own = g_string_new(NULL);
    g_autoptr(GString) layout = g_string_new(NULL);

    append_view(own, buffer->name, view);
    append_view(layout, buffer->name, &buffer->layout);
    if (g_string_equal(own, layout))
        g_string_printf(own, "ALL_%s", buffer->name);
    g_string_append(text, own->str);
}

static void append_inputs(GString *text, const Plan *plan)
{
    for (guint i = 0; i < plan->buffers->len; i++)
        g_string_append_printf(text, "%sBUFFER_%s, ", i ? "" : "enum { ", buffer_at(plan, i)->name);
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        g_string_append_printf(text, "%s\n#define ALL_%s ", i ? "" : "};", buffer->name);
        append_view(text, buffer->name, &buffer->layout);
    }
    g_string_append_printf(text,
                           "\n\nstatic HostBuffer *make_inputs(Poison *poison)\n{\n"
                           "    HostBuffer *buffers = allocate(%u, sizeof *buffers);\n",
                           plan->buffers->len);
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        g_autofree char *path = reproducer_data_path(buffer);
        g_autoptr(GString) more = g_string_new(buffer->padded ? ", .padded = true" : "");
        const Image *image = &buffer->image;
        if (buffer->access)
            g_string_append_printf(more, ", .access = %s", access_name(buffer->access));
        if (image->kind)
            g_string_append_printf(more, ",\n        .image = {%#x, {%#x, %#x}, {%zu, %zu, %zu}}",
                                   image->kind, image->format.image_channel_order,
                                   image->format.image_channel_data_type, image->size[0],
                                   image->size[1], image->size[2]);
        g_string_append_printf(
            text,
            "    make_buffer(buffers, (HostBuffer){\"%s\", &type_%s, BUFFER_%s, .%sbytes = %" PRIu64
            "%s}, poison);\n",
            buffer->name, buffer->type->name, buffer->name, buffer->on_device ? "device_" : "",
            buffer_bytes(buffer), more->str);
        if (buffer->fill)
            g_string_append_printf(text, "    read_data(\"%s\", buffers, ALL_%s);\n", path,
                                   buffer->name);
    }
    g_string_append_printf(text, "%s    return buffers;\n}\n\n",
                           plan->buffers->len ? "" : "    (void)poison;\n");
}

static void append_expected(GString *text, const Plan *plan)
{
    g_string_append_printf(text, "    HostBuffer *buffers = allocate(%u, sizeof *buffers);\n",
                           plan->expected->len);
    for (guint i = 0; i < plan->expected->len; i++) {
        const View *view = &g_array_index(plan->expected, Expected, i).view;
        g_autofree char *path = reproducer_expected_path(i);
        g_string_append_printf(
            text,
            "    make_buffer(buffers, (HostBuffer){\"expected\", &type_%s, %u, .bytes = %" PRIu64
            "}, poison_at);\n",
            view->type->name, i, view_count(view) * view->type->size);
        g_string_append_printf(text, "    read_data(\"%s\", buffers, ", path);
        append_view(text, NULL, view);
        g_string_append(text, ");\n");
    }
    g_string_append(text, "    evidence->expected = buffers;\n");
}

/* ---- Steps ---- */

static void append_pass(GString *text, size_t position, const Argument *argument)
{
    const Sampler *sampler = &argument->sampler;
    const char *function = argument->kind == ARGUMENT_SAMPLER ? "pass_sampler" : "pass";

    if (argument->buffer)
        function = argument->sub_buffer ? "pass_part" : "pass_buffer";
    g_string_append_printf(text, "    %s(kernel, ", function);
    append_argument(text, position, argument);
    if (argument->buffer)
        g_string_append_printf(text, "BUFFER_%s", argument->buffer->name);
    if (argument->sub_buffer)
        g_string_append_printf(text, ", %" PRIu64 ", %" PRIu64 ", %s", argument->offset,
                               argument->size, access_name(argument->access));
    if (argument->kind == ARGUMENT_SAMPLER)
        g_string_append_printf(text, "(Sampler){%u, %#x, %#x}", sampler->normalized,
                               sampler->addressing, sampler->filter);
    g_string_append(text, ");\n");
}

static void append_sizes(GString *text, const char *member, const size_t sizes[3])
{
    if (sizes[0] || sizes[1] || sizes[2])
        g_string_append_printf(text, ", .%s = {%zu, %zu, %zu}", member, sizes[0], sizes[1],
                               sizes[2]);
}

static bool goes_as_rows(const Reproducer *reproducer, const Range *range)
{
    return reproducer->failure->how.setup.engine->replay == REPLAY_UNDER_OCLGRIND &&
           range_needs_rows(range);
}

static void append_launch(GString *text, const Reproducer *reproducer, const Launch *launch,
                          Range range, guint program)
{
    bool as_rows = goes_as_rows(reproducer, &range);
    g_auto(GStrv) environment = driver_environment();
    bool compiles = device_specializes(reproducer->failure->device,
                                       g_environ_getenv(environment, SPECIALIZATION));

    g_string_append_printf(text, "\n    kernel = kernel_of(program%u", program);
    append_c_string(text, ", ", launch->kernel);
    g_string_append(text, ");\n");
    for (size_t i = 0; i < launch->argument_count; i++)
        append_pass(text, i, &launch->arguments[i]);
    g_string_append_printf(text, "    enqueue%s(kernel, %s(Range){%u", compiles ? "_compiling" : "",
                           as_rows ? "range_as_rows(" : "", launch->range.dims);
    append_sizes(text, "global", launch->range.global);
    append_sizes(text, "local", range.local);
    append_sizes(text, "offset", launch->range.offset);
    g_string_append(text, as_rows ? "}));\n" : "});\n");
}

static void append_transfer(GString *text, const Step *step)
{
    static const char *const methods[] = {"COPY",           "RECTANGLE", "HOST",          "MAP",
                                          "MAP_INVALIDATE", "FILL",      "HOST_RECTANGLE"};
    const Transfer *t = &step->transfer;

    g_string_append_printf(
        text,
        "\n    must(executor_transfer(&repro.on, (Transfer){TRANSFER_%s, BUFFER_%s, %zu, "
        "BUFFER_%s, %zu,\n"
        "        .size = %zu, .unit = %zu, .alignment = %zu, .rows = %zu,\n"
        "        .from_pitch = {%zu, %zu}, .to_pitch = {%zu, %zu}}), \"the transfer\");\n",
        methods[t->method], step->from->name, t->from_offset, step->to->name, t->to_offset, t->size,
        t->unit, t->alignment, t->rows, t->from_pitch.row, t->from_pitch.slice, t->to_pitch.row,
        t->to_pitch.slice);
}

/* An expression for the text that goes before the launch's source. */
static char *prelude_of(const Reproducer *reproducer, Range range, bool is_subject)
{
    const CaseOptions *how = &reproducer->failure->how;

    if (goes_as_rows(reproducer, &range)) {
        g_autofree char *macros = ids_shape_macros(&range);
        g_autofree char *escaped = g_strescape(macros, NULL);
        return g_strdup_printf("with_ids(\"%s\")", escaped);
    }
    if (how->setup.engine->replay == REPLAY_UNDER_OCLGRIND)
        return g_strdup("with_ids(\"\")");
    return g_strdup(is_subject && how->attempt.shake != SHAKE_NONE ? "read_text(\"ids.h\")"
                                                                   : "\"\"");
}

static void append_steps(GString *text, const Reproducer *reproducer, const Script *script)
{
    bool is_subject = script == &reproducer->specimen->plan->script;
    g_autofree char *options = reproducer_options(reproducer, script);
    const json_t *kernels = is_subject ? reproducer->kernels : reproducer->reference_kernels;
    g_autoptr(GPtrArray) preludes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) steps =
        g_string_new(script_has(script, STEP_LAUNCH) ? "    cl_kernel kernel = NULL;\n" : "");

    g_string_append_printf(text, "static void %s_steps(void)\n{\n",
                           is_subject ? "kernel" : "reference");
    for (guint i = 0; i < script->steps->len; i++) {
        const Step *step = script_step(script, i);
        if (step->kind == STEP_COPY)
            g_string_append_printf(
                steps, "    must(executor_copy(&repro.on, BUFFER_%s, BUFFER_%s), \"copying\");\n",
                step->from->name, step->to->name);
        if (step->kind == STEP_REFILL)
            g_string_append_printf(
                steps, "    must(executor_refill(&repro.on, BUFFER_%s), \"refilling\");\n",
                step->to->name);
        if (step->kind == STEP_TRANSFER)
            append_transfer(steps, step);
        if (step->kind != STEP_LAUNCH)
            continue;

        Range range = reproducer_range(reproducer, &step->launch, kernels);
        g_autofree char *prelude = prelude_of(reproducer, range, is_subject);
        guint program = preludes->len;
        if (!g_ptr_array_find_with_equal_func(preludes, prelude, g_str_equal, &program)) {
            g_string_append_printf(text, "    cl_program program%u = build(%s, %s", program,
                                   prelude, is_subject ? "repro.file" : "\"reference.cl\"");
            append_c_string(text, ", ", options);
            g_string_append(text, ");\n");
            g_ptr_array_add(preludes, g_steal_pointer(&prelude));
        }
        append_launch(steps, reproducer, &step->launch, range, program);
    }
    g_string_append_printf(text, "%s}\n\n", steps->str);
}

static bool is_varied(const Reproducer *reproducer)
{
    Variation variation = reproducer_variation(reproducer);
    return variation.width || variation.schedule != USUAL_SCHEDULE;
}

static void append_variation(GString *text, const Reproducer *reproducer, unsigned schedule)
{
    if (is_varied(reproducer))
        g_string_append_printf(text, "    vary(%u, %s, %" PRIu64 ");\n",
                               reproducer_variation(reproducer).width, schedules[schedule].constant,
                               reproducer->specimen->seed);
}

static void append_runs(GString *text, const Reproducer *reproducer)
{
    const Plan *plan = reproducer->specimen->plan;
    g_autofree char *options = reproducer_options(reproducer, &plan->script);
    unsigned flushed = device_flushed_size(reproducer->failure->device, options);
    bool compares_runs = plan_has_judge(plan, judge_reproducible);

    g_string_append(text, "static void run_case(Evidence *evidence)\n{\n");
    if (plan->expected->len)
        append_expected(text, plan);
    if (flushed)
        g_string_append_printf(text, "    evidence->flushed_size = %u;\n", flushed);
    append_variation(text, reproducer, reproducer_variation(reproducer).schedule);
    g_string_append_printf(text,
                           "    evidence->before = make_inputs(%s);\n"
                           "    evidence->after = run_steps(evidence->before, kernel_steps);\n",
                           plan->poison == poison_at ? "poison_at" : "poison_none");
    if (compares_runs)
        append_variation(text, reproducer, USUAL_SCHEDULE);
    if (compares_runs || plan_has_judge(plan, judge_written))
        g_string_append(
            text, "    evidence->again = run_steps(make_inputs(poison_other_at), kernel_steps);\n");
    if (plan->has_reference && !compares_runs)
        append_variation(text, reproducer, USUAL_SCHEDULE);
    if (plan->has_reference)
        g_string_append(
            text, "    evidence->reference = run_steps(evidence->before, reference_steps);\n");
    g_string_append(text, "}\n\n");
}

/* ---- Checks ---- */

/* Leaves the text empty for a member that is zero. */
static void append_member(GString *text, const Plan *plan, const Check *check, const Member *member)
{
    static const char *const ops[] = {"OP_SUM", "OP_MIN", "OP_MAX", "OP_INTERVAL"};
    const void *value = (const char *)check->settings + member->offset;
    const View *view = value;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (member->kind == MEMBER_VIEW && view->type) {
        bool is_expected =
            (check->judge == judge_equal && member->offset == offsetof(Comparison, wanted)) ||
            g_str_equal(member->name, "ignored") || g_str_equal(member->name, "allowed");
        if (is_expected)
            append_view(text, NULL, view);
        else
            append_buffer_view(text, plan, view);
    }
    if (member->kind == MEMBER_FLAG && *(const bool *)value)
        g_string_append(text, "true");
    if (member->kind == MEMBER_REAL && *(const double *)value != 0)
        g_string_append(text, g_ascii_dtostr(digits, sizeof digits, *(const double *)value));
    if (member->kind == MEMBER_UNSIGNED && *(const unsigned *)value)
        append_scalar(text, &type_uint, *(const unsigned *)value);
    if (member->kind == MEMBER_UINT64 && *(const uint64_t *)value)
        append_scalar(text, &type_ulong, *(const uint64_t *)value);
    if (member->kind == MEMBER_OPERATION)
        g_string_append(text, ops[*(const Op *)value]);
}

static void append_checks(GString *text, const Plan *plan)
{
    g_string_append(text, "static void check_case(const Evidence *evidence)\n{\n");
    for (guint i = 0; i < plan->checks->len; i++) {
        const Check *check = plan_check(plan, i);
        bool is_short = !check->members[1].name;
        g_string_append_printf(text, "    %s(&(%s){", check->judge_name, check->settings_name);
        for (const Member *member = check->members; member->name; member++) {
            g_autoptr(GString) value = g_string_new(NULL);
            append_member(value, plan, check, member);
            if (is_short)
                g_string_append(text, value->str);
            else if (value->len)
                g_string_append_printf(text, "\n        .%s = %s,", member->name, value->str);
        }
        g_string_append_printf(text, "%s}, evidence);\n", is_short ? "" : "\n    ");
    }
    g_string_append(text, "}\n\n");
}

/* ---- The program ---- */

/* Sets the variables by which a worker gets the engine's own device. */
static void append_own_device(GString *text, const EngineSetup *setup)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_auto(GStrv) variables = g_new0(char *, 1);

    setup->engine->wrap_worker(setup, command, &variables, NULL);
    for (char **entry = variables; *entry; entry++) {
        append_c_string(text, "    putenv(", *entry);
        g_string_append(text, ");\n");
    }
}

static void append_main(GString *text, const Reproducer *reproducer)
{
    const Failure *failure = reproducer->failure;
    const Engine *engine = failure->how.setup.engine;
    unsigned kinds = outcome_kinds(&reproducer->specimen->verdict.report.outcome);
    g_autoptr(GString) settings = c_settings(failure->device);

    g_string_append_printf(text, "int main(int argc, char **argv)\n{\n%s", settings->str);
    if (engine->has_own_device && failure_replay(failure) == REPLAY_ON_DEVICE)
        append_own_device(text, &failure->how.setup);
    if (engine->replay == REPLAY_UNDER_OCLGRIND && failure->how.setup.group_size)
        g_string_append_printf(text,
                               "    setenv(\"OCLGRIND_MAX_WGSIZE\", \"%" PRIu64 "\", true);\n",
                               failure->how.setup.group_size);
    append_c_string(text, "    repro.platform = ", failure->device->platform);
    append_c_string(text, ";\n    repro.device_name = ", failure->device->name);
    g_string_append_printf(text, ";\n    repro.timeout = %.3g;\n    repro.guard = %zu;\n",
                           MIN(reproducer->timeout, 1e8), engine_guard(engine, failure->device));
    if (kinds & (KIND_BIT(KIND_BUILD_ERROR) | KIND_BIT(KIND_API_ERROR)))
        g_string_append(text, "    repro.refusal_is_fault = true;\n");
    g_string_append_printf(
        text, "    repro.run = run_case;\n%s    return %s(argc, argv);\n}\n",
        reproducer->specimen->plan->checks->len ? "    repro.check = check_case;\n" : "",
        engine->replay == REPLAY_UNDER_OCLGRIND ? "run_under_oclgrind" : "run_on_device");
}

char *case_code(const Reproducer *reproducer)
{
    const Plan *plan = reproducer->specimen->plan;
    GString *text = g_string_new(heading);

    if (reproducer->failure->how.setup.engine->replay == REPLAY_UNDER_OCLGRIND)
        runner_source_append(text, plan, "oclgrind.c");
    else
        runner_source_append(text, plan, is_varied(reproducer) ? "variation.c" : NULL);
    g_string_append(text, "/* ---- The case ---- */\n\n");
    append_inputs(text, plan);
    append_steps(text, reproducer, &plan->script);
    if (plan->has_reference)
        append_steps(text, reproducer, &plan->reference);
    append_runs(text, reproducer);
    if (plan->checks->len)
        append_checks(text, plan);
    append_main(text, reproducer);
    return g_string_free(text, FALSE);
}
