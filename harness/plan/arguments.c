/* Reads a launch's `args`. */
#include "plan/planner.h"

#include "plan/scope.h"

#include <string.h>

static void pad(GByteArray *bytes, size_t alignment)
{
    while (bytes->len % alignment)
        g_byte_array_append(bytes, (const guint8 *)"", 1);
}

/* The bits (uint64_t) of a value, of a list of values, or of a let that is a list. */
static GArray *read_scalars(Planner *planner, const Node *node, const Type *type)
{
    GArray *scalars = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    Value list = node->expr ? scope_evaluate(planner->scope, node->expr, node) : (Value){0};
    bool is_let = list.kind == VALUE_LIST;

    scope_spend(planner->scope, COST_OF_LITERAL + list.count, node);
    for (size_t i = 0; i < (is_let ? list.count : node_length(node)); i++) {
        uint64_t bits = is_let ? type_from_int(type, list.items[i])
                               : planner_literal(planner, node_item(node, i), type);
        planner_require(planner, !is_let || type_holds(type, list.items[i]), node,
                        "overflow: item %zu does not fit the type %s", i, type->name);
        g_array_append_val(scalars, bits);
    }
    return scalars;
}

/* Appends `{TYPE: VALUE}` at its alignment. In a struct, more values make an array. */
static VectorType append_member(Planner *planner, const Node *node, bool in_struct,
                                GByteArray *bytes)
{
    if (!planner_require(planner, node->count == 1, node, "expected {TYPE: VALUE}"))
        return (VectorType){&type_uint, 1};

    VectorType type = planner_type(planner, node_key(node, 0));
    g_autoptr(GArray) scalars = read_scalars(planner, node_value(node, 0), type.scalar);
    bool splat = scalars->len == 1;
    bool whole =
        in_struct ? scalars->len && scalars->len % type.lanes == 0 : scalars->len == type.lanes;
    planner_require(planner, splat || whole, node_value(node, 0),
                    "got %u values for a type with %u", scalars->len, type.lanes);

    pad(bytes, vector_type_size(type));
    for (guint i = 0; i < (splat ? type.lanes : scalars->len); i++) {
        const uint64_t *bits = &g_array_index(scalars, uint64_t, splat ? 0 : i);
        g_byte_array_append(bytes, (const guint8 *)bits, type.scalar->size);
        if ((i + 1) % type.lanes == 0)
            pad(bytes, vector_type_size(type));
    }
    return type;
}

static const void *keep_bytes(Planner *planner, const GByteArray *bytes, uint64_t *size)
{
    void *kept = arena_alloc(&planner->plan->arena, bytes->len, 1);
    *size = bytes->len;
    return bytes->len ? memcpy(kept, bytes->data, bytes->len) : kept;
}

const void *planner_struct(Planner *planner, const Node *members, uint64_t *size)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    size_t alignment = 1;

    planner_require(planner, members->count > 0, members, "the struct has no members");
    for (size_t i = 0; i < members->count && planner_going(planner); i++) {
        size_t member = vector_type_size(append_member(planner, members->items[i], true, bytes));
        alignment = MAX(alignment, member);
        planner_require(planner, bytes->len <= MAX_FILE_BYTES, members,
                        "the struct is larger than the limit of %d MiB", MAX_FILE_BYTES >> 20);
    }
    pad(bytes, alignment);
    return keep_bytes(planner, bytes, size);
}

static void plan_sub_buffer(Planner *planner, const Node *node, Argument *argument)
{
    const Buffer *buffer = argument->buffer;
    int64_t count = (int64_t)(buffer->count / buffer->lanes);
    int64_t offset = planner_number(planner, node_get(node, "offset"), 0, count - 1, 0);
    count = planner_number(planner, node_get(node, "count"), 1, count - offset, count - offset);

    planner_require(planner, !buffer->image.kind, node, "an image has no sub-buffers");
    argument->sub_buffer = true;
    argument->access = planner_access(planner, node_get(node, "access"));
    planner_require(
        planner, !node_get(node, "access") || !buffer->access || argument->access == buffer->access,
        node_get(node, "access"), "a sub-buffer cannot allow what the 'access' of '%s' forbids",
        buffer->name);
    argument->offset = (uint64_t)offset * buffer->lanes * buffer->type->size;
    argument->size = (uint64_t)count * buffer->lanes * buffer->type->size;
}

static void plan_pointer(Planner *planner, const Node *node, Argument *argument)
{
    const Node *name = node->kind == NODE_MAP ? node_get(node, "buffer") : node;
    bool declared = group_entry(planner->plan->group, "buffers", name->text) != NULL;
    bool is_value =
        value_of_text(name->text).kind == VALUE_NUMBER || scope_knows(planner->scope, name->text);

    argument->kind = ARGUMENT_BUFFER;
    if (!declared && strcmp(name->text, "null") == 0)
        return;
    planner_require(planner, declared || !is_value, name,
                    "'%s' is no buffer; a value needs its type, as in {uint: %s}", name->text,
                    name->text);

    argument->buffer = planner_use(planner, name);
    if (node_get(node, "as"))
        argument->type = planner_type(planner, node_get(node, "as"));
    else if (!argument->buffer->is_struct)
        argument->type = (VectorType){argument->buffer->type, argument->buffer->lanes};
    if (node_get(node, "offset") || node_get(node, "count") || node_get(node, "access"))
        plan_sub_buffer(planner, node, argument);
}

static void plan_argument(Planner *planner, const Node *node, Argument *argument)
{
    argument->node = node;
    if (node->kind == NODE_SCALAR || node_get(node, "buffer")) {
        plan_pointer(planner, node, argument);
    } else if (node_get(node, "local")) {
        int64_t count = planner_number(planner, node_get(node, "count"), 1, INT64_C(1) << 40, 1);
        argument->kind = ARGUMENT_LOCAL;
        argument->type = planner_type(planner, node_get(node, "local"));
        argument->size = (uint64_t)count * vector_type_size(argument->type);
    } else if (node_get(node, "sampler")) {
        argument->kind = ARGUMENT_SAMPLER;
        argument->sampler = planner_sampler(planner, node);
    } else if (node_get(node, "struct")) {
        argument->kind = ARGUMENT_VALUE;
        argument->value = planner_struct(planner, node_get(node, "struct"), &argument->size);
    } else {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        argument->kind = ARGUMENT_VALUE;
        argument->type = append_member(planner, node, false, bytes);
        argument->value = keep_bytes(planner, bytes, &argument->size);
    }
}

void planner_arguments(Planner *planner, const Node *args, Launch *launch)
{
    if (!args)
        return;
    planner->arguments += args->count;

    bool by_name = args->kind == NODE_MAP;
    launch->argument_count = args->count;
    launch->arguments = PLANNER_NEW(planner, Argument, args->count);
    for (size_t i = 0; i < args->count && planner_going(planner); i++) {
        launch->arguments[i].name = by_name ? node_key(args, i)->text : NULL;
        plan_argument(planner, by_name ? node_value(args, i) : args->items[i],
                      &launch->arguments[i]);
    }
}
