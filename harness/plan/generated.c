/* Turns a generated program into buffers, a launch and checks. */
#include "core/random.h"
#include "plan/checks/oracle.h"
#include "suite/case_id.h"

/* By which findings quote the program. */
#define FILE_NAME "generated.cl"

static const Buffer *plan_buffer(Planner *planner, const GeneratedArgument *argument)
{
    Buffer *buffer = planner_add_buffer(planner, argument->name);

    buffer->type = argument->type;
    buffer->count = argument->count;
    buffer->layout = view_whole(buffer->index, buffer->type, buffer->count);
    buffer->fill = plan_keep_elements(planner->plan, argument->before);
    buffer->named = buffer;
    buffer->used = true;
    planner->plan->bytes += buffer_bytes(buffer);
    if (argument->after) {
        g_array_append_val(planner->plan->outputs, buffer->layout);
        planner_expect(planner, buffer->layout, plan_keep_elements(planner->plan, argument->after),
                       (Tolerance){0});
    }
    return buffer;
}

static void plan_launch(Planner *planner, const Generated *program, Step *step)
{
    Launch *launch = &step->launch;

    *launch = (Launch){program->kernel, program->range, program->argument_count,
                       PLANNER_NEW(planner, Argument, program->argument_count)};
    for (size_t i = 0; i < program->argument_count; i++) {
        const GeneratedArgument *from = &program->arguments[i];
        Argument *argument = &launch->arguments[i];

        *argument = (Argument){ARGUMENT_BUFFER, .node = step->node, .type = {from->type, 1}};
        if (from->kind == GENERATED_BUFFER) {
            argument->buffer = plan_buffer(planner, from);
            continue;
        }
        argument->kind = from->kind == GENERATED_LOCAL ? ARGUMENT_LOCAL : ARGUMENT_VALUE;
        argument->size = from->count * from->type->size;
        argument->value = from->before;
    }
}

/* Returns the program's build options. */
static const char *require_sub_groups(Planner *planner, const Generated *program)
{
    uint64_t version = planner->device->limits[LIMIT_C_VERSION];
    const char *language = version >= 300 ? "CL3.0" : version >= 200 ? "CL2.0" : "CL1.2";

    planner_need_extension(planner, "cl_khr_subgroups or __opencl_c_subgroups");
    planner_need_extension(planner, "cl_intel_required_subgroup_size");
    if (program->uses_shuffles)
        planner_need_extension(planner, "cl_khr_subgroup_shuffle");
    return arena_keep(&planner->plan->arena,
                      g_strchomp(g_strdup_printf("-cl-std=%s %s", language, program->options)));
}

void planner_generate(Planner *planner, const Node *node, Step *step)
{
    Plan *plan = planner->plan;
    int64_t number = planner_number(planner, node_get(node, "generate"), 0, INT64_MAX, 0);
    const char *edits = parameter_find(plan->parameters, "edits");
    unsigned width = (unsigned)plan->widths;

    planner_require(
        planner,
        node_length(group_get(plan->group, "steps")) == 1 && !plan->generated &&
            !group_get(plan->group, "check") && !plan->group->suite->sources,
        node, "a generated program is its case's only step, and brings its own source and checks");
    planner_require(planner, !width || (width >= LEAST_PROGRAM_WIDTH && !(width & (width - 1))),
                    node, "a generated program takes one size in 'sub-group-sizes', of at least %d",
                    LEAST_PROGRAM_WIDTH);
    /* Selecting thousands of programs must not take the time to make them. */
    if (!*planner->device->name)
        planner_skip(planner, "the program depends on the seed");
    if (!planner_going(planner))
        return;

    uint64_t seed = random_at(random_stream(plan->run_seed, plan->group->name), (uint64_t)number);
    const Generated *program = plan->generated =
        generator_make(&plan->arena, seed, width, edits ? edits : "");
    if (!program) {
        planner_require(planner, false, node, "these edits leave no valid program of this seed");
        return;
    }
    if (program->uses_doubles)
        planner_need_extension(planner, "cl_khr_fp64");
    files_put(plan->group->suite->files, FILE_NAME, program->source, strlen(program->source));
    plan->script.source =
        arena_keep(&plan->arena, g_strconcat("#line 1 \"" FILE_NAME "\"\n", program->source, NULL));
    plan->script.options = width ? require_sub_groups(planner, program) : program->options;
    plan->cost += program->operations / 16;
    plan_launch(planner, program, step);
}
