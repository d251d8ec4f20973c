#include "plan/calls/call.h"

#include <string.h>

static const CallReader *const readers[] = {&call_sort, &call_scan, &call_reduce, NULL};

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

const Field *call_field(size_t index)
{
    return readers[index] ? &readers[index]->field : NULL;
}

static void plan_route(Planner *planner, const Node *node, Call *call)
{
    const char *expected = planner_text(planner, node_get(node, "expect"), "any");
    const DeviceInfo *device = planner->device;

    call->path = (clvet_path)planner_word(planner, node_get(node, "path"), paths);
    call->max_group_size =
        (size_t)planner_number(planner, node_get(node, "max-group-size"), 0, INT32_MAX, 0);
    call->expected = strcmp(expected, "any") == 0 ? NULL : expected;
    /* The library would say so too, but only after the case's input had been made. */
    if (call->path == CLVET_PATH_NVIDIA && *device->platform && device->family != FAMILY_NVIDIA)
        planner_skip(planner, "the device cannot take the nvidia path: it needs NVIDIA's driver");
}

const Call *planner_call(Planner *planner, const Node *node)
{
    Call *call = PLANNER_NEW(planner, Call, 1);
    call->name = node_key(node, 0)->text;
    plan_route(planner, node_value(node, 0), call);
    for (const CallReader *const *reader = readers; *reader; reader++) {
        if (strcmp((*reader)->field.name, call->name) == 0)
            (*reader)->plan(planner, node_value(node, 0), call);
    }
    return call;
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
    planner_use(planner, node);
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
