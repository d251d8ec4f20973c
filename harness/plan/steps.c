/* Unrolls a suite's steps into a flat list. */
#include "plan/planner.h"

#include "plan/calls/call.h"
#include "plan/program.h"
#include "plan/scope.h"

#include <inttypes.h>

#define MOST_ITEMS (UINT64_C(1) << 40)

static void plan_steps(Planner *planner, const Node *steps, GArray *out);

/* Returns their product. */
static uint64_t read_sizes(Planner *planner, const Node *node, int64_t least, unsigned dims,
                           size_t sizes[3])
{
    int64_t numbers[3];
    size_t count = planner_numbers(planner, node, least, numbers, 3);
    uint64_t product = 1;

    planner_require(planner, count == dims, node, "expected %u sizes, as 'global' has", dims);
    for (size_t d = 0; d < count; d++) {
        sizes[d] = (size_t)numbers[d];
        if (__builtin_mul_overflow(product, sizes[d], &product))
            product = UINT64_MAX;
    }
    return product;
}

/* Returns false for an empty range, which host code would not launch. */
static bool plan_launch(Planner *planner, const Node *node, Launch *launch)
{
    const Node *global = node_get(node, "global");
    const Node *local = node_get(node, "local");
    const Node *offset = node_get(node, "offset");
    Range *range = &launch->range;
    int64_t ignored[3];

    *range = (Range){.global = {1, 1, 1}};
    launch->kernel = planner_text(planner, node_get(node, "kernel"), NULL);
    range->dims = (unsigned)planner_numbers(planner, global, 0, ignored, 3);
    planner_require(planner, range->dims > 0, global, "expected one to three sizes");
    uint64_t items = read_sizes(planner, global, 0, range->dims, range->global);
    planner_require(planner, items <= MOST_ITEMS, global, "overflow: more than 2^40 work-items");
    if (offset)
        read_sizes(planner, offset, 0, range->dims, range->offset);
    if (local) {
        range->local[0] = range->local[1] = range->local[2] = 1;
        read_sizes(planner, local, 1, range->dims, range->local);
    }
    bool uneven = planner_flag(planner, node_get(node, "uneven"), false);
    if (uneven && range_is_uneven(range)) {
        planner->plan->has_uneven_groups = true;
        planner_need_extension(planner, FEATURE_UNEVEN_GROUPS);
    }
    for (unsigned d = 0; local && !uneven && d < range->dims; d++)
        planner_require(planner, range->global[d] % range->local[d] == 0, global,
                        "the global size %zu is no multiple of the local size %zu; "
                        "round_up() makes it one, and 'uneven: true' allows a smaller last group",
                        range->global[d], range->local[d]);

    planner_arguments(planner, node_get(node, "args"), launch);
    planner->plan->cost += items;
    return items > 0;
}

static int64_t any_number(Planner *planner, const Node *node)
{
    return planner_number(planner, node, INT64_MIN, INT64_MAX, 0);
}

static void plan_loop(Planner *planner, const Node *node, GArray *out)
{
    const Node *loop = node_get(node, "for");
    const Node *name = node_get(loop, "var");
    const Node *condition = node_get(loop, "while");
    size_t mark = scope_enter(planner->scope);

    scope_declare(planner->scope, name, any_number(planner, node_get(loop, "from")));
    while (planner_flag(planner, condition, false) &&
           planner_require(planner,
                           ++planner->turns <= MAX_STEPS && planner->arguments <= MAX_ARGUMENTS,
                           condition,
                           "the loop over '%s' never ends, or is past the limit of %d "
                           "turns and %d arguments",
                           name->text, MAX_STEPS, MAX_ARGUMENTS)) {
        plan_steps(planner, node_get(node, "steps"), out);
        scope_set(planner->scope, name, any_number(planner, node_get(loop, "next")));
    }
    scope_leave(planner->scope, mark);
}

static void plan_choice(Planner *planner, const Node *node, GArray *out)
{
    bool holds = planner_flag(planner, node_get(node, "if"), false);
    plan_steps(planner, node_get(node, holds ? "steps" : "else"), out);
}

static void plan_swap(Planner *planner, const Node *names)
{
    if (!planner_require(planner, names->count == 2, names, "expected two buffers"))
        return;
    Buffer *a = planner_buffer(planner, names->items[0]);
    Buffer *b = planner_buffer(planner, names->items[1]);
    planner_same_type(planner, names, &a->layout, &b->layout);

    Buffer *was_a = a->named;
    a->named = b->named;
    b->named = was_a;
    a->swapped = b->swapped = true;
}

static void plan_set(Planner *planner, const Node *table)
{
    for (size_t i = 0; i < table->count && planner_going(planner); i++)
        scope_set(planner->scope, node_key(table, i), any_number(planner, node_value(table, i)));
}

/* Only whole buffers: after a partial write, Oclgrind takes the rest for uninitialized. */
static void plan_copy(Planner *planner, const Node *node, Step *step)
{
    step->kind = STEP_COPY;
    step->from = planner_buffer(planner, node_get(node, "copy"))->named;
    step->to = planner_use(planner, node_get(node, "to"));
    planner_require(planner, !step->from->on_device && !step->to->on_device, node,
                    "a buffer that is only on the device needs a 'transfer'");
    planner_require(planner, step->from != step->to, node, "a buffer cannot be copied to itself");
    planner_require(planner, buffer_bytes(step->from) == buffer_bytes(step->to), node,
                    "'%s' has %" PRIu64 " bytes, but '%s' has %" PRIu64, step->from->name,
                    buffer_bytes(step->from), step->to->name, buffer_bytes(step->to));
}

static void plan_refill(Planner *planner, const Node *name, Step *step)
{
    step->kind = STEP_REFILL;
    step->to = planner_use(planner, name);
    planner_require(planner, step->to->fill, name, "'%s' has no 'fill'", step->to->name);
}

static void plan_call(Planner *planner, const Node *node, Step *step)
{
    step->kind = STEP_CALL;
    step->call = planner_call(planner, node);
    planner->plan->reads_limits = true;
}

/* Returns whether the step does something on the device. */
static bool plan_step(Planner *planner, const Node *node, GArray *out, Step *step)
{
    if (node_get(node, "kernel"))
        return plan_launch(planner, node, &step->launch);
    if (node_get(node, "generate")) {
        planner_generate(planner, node, step);
        return true;
    }
    if (node_get(node, "probe")) {
        planner_probe(planner, node, step);
        return true;
    }

    if (node_get(node, "for"))
        plan_loop(planner, node, out);
    else if (node_get(node, "if"))
        plan_choice(planner, node, out);
    else if (node_get(node, "swap"))
        plan_swap(planner, node_get(node, "swap"));
    else if (node_get(node, "set"))
        plan_set(planner, node_get(node, "set"));
    else if (node_get(node, "copy"))
        plan_copy(planner, node, step);
    else if (node_get(node, "transfer"))
        planner_transfer(planner, node, step);
    else if (node_get(node, "refill"))
        plan_refill(planner, node_get(node, "refill"), step);
    else
        plan_call(planner, node_get(node, "call"), step);
    planner_require(planner,
                    !(step->to && step->to->image.kind) && !(step->from && step->from->image.kind),
                    node, "only kernels can read or write an image");
    return step->kind != STEP_LAUNCH;
}

static void plan_steps(Planner *planner, const Node *steps, GArray *out)
{
    for (size_t i = 0; i < node_length(steps) && planner_going(planner); i++) {
        Step step = {.node = steps->items[i]};
        if (scope_spend(planner->scope, COST_OF_STEP, step.node) &&
            plan_step(planner, step.node, out, &step) &&
            planner_require(planner, out->len <= MAX_STEPS, step.node,
                            "the case has more than the limit of %d steps; does a loop never end?",
                            MAX_STEPS))
            g_array_append_val(out, step);
    }
}

void planner_script(Planner *planner, const Node *steps, const Node *sources, Script *script)
{
    plan_steps(planner, steps, script->steps);

    for (guint i = 0; !script->source && i < script->steps->len; i++) {
        if (script_step(script, i)->kind == STEP_LAUNCH) {
            plan_program(planner, sources, script_step(script, i)->node, script);
            return;
        }
    }
}
