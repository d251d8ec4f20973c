/* Reads buffers, and the views of them that checks and calls name. */
#include "plan/planner.h"

#include "plan/scope.h"

#include <inttypes.h>
#include <string.h>

Buffer *planner_add_buffer(Planner *planner, const char *name)
{
    GPtrArray *buffers = planner->plan->buffers;
    Buffer *buffer = PLANNER_NEW(planner, Buffer, 1);
    *buffer = (Buffer){.name = name, .index = buffers->len, .type = &type_uchar, .lanes = 1};
    buffer->layout = view_whole(buffer->index, buffer->type, 0);
    g_ptr_array_add(buffers, buffer);
    return buffer;
}

static void plan_struct(Planner *planner, const Node *members, Buffer *buffer)
{
    buffer->fill =
        plan_keep_elements(planner->plan, planner_struct(planner, members, &buffer->count));
    buffer->layout.length = buffer->count;
    buffer->is_struct = true;
}

static void plan_array(Planner *planner, const Node *node, Buffer *buffer)
{
    const Node *count = node_get(node, "count");
    const Node *layout = node_get(node, "layout");
    const Node *fill = node_get(node, "fill");
    VectorType type = planner_type(planner, node_get(node, "type"));
    uint64_t elements = (uint64_t)planner_number(planner, count, 0, INT64_MAX, 0);
    const Node *image = node_get(node, "image");
    if (image)
        elements = planner_image(planner, node, type, &buffer->image);

    buffer_set_element(buffer, type);
    buffer->count = MIN(elements, MAX_BUFFER_BYTES + 1) * buffer->lanes;

    buffer->on_device = planner_flag(planner, node_get(node, "on-device"), false);
    buffer->scratch = buffer->on_device;
    planner_require(planner, !buffer->on_device || !fill, fill,
                    "a buffer that is only on the device has no 'fill'");

    bool listed = fill && fill->kind == NODE_LIST;
    bool is_file = node_get(fill, "file");
    planner_require(planner, count || layout || listed || image || is_file, node,
                    "missing key 'count': how many elements");
    if (!count && !layout && !image)
        buffer->count = listed ? fill->count
                        : is_file
                            ? planner_file_elements(planner, node_get(fill, "file"), buffer->type)
                            : 0;
    buffer->layout = layout ? planner_layout(planner, layout, buffer)
                            : view_whole(buffer->index, buffer->type, buffer->count);
    if (fill)
        buffer->fill = planner_content(planner, fill, &buffer->layout);
    planner_require(planner, !fill || buffer->fill->kind != CONTENT_PROGRAM, fill,
                    "a program can give what is expected, but no 'fill'");
}

cl_mem_flags planner_access(Planner *planner, const Node *node)
{
    static const char *const words[] = {"read-write", "read-only", "write-only", NULL};
    static const cl_mem_flags flags[] = {0, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
    return flags[planner_word(planner, node, words)];
}

static void plan_buffer(Planner *planner, const Node *node, Buffer *buffer)
{
    Plan *plan = planner->plan;
    if (!planner_require(planner, plan->buffers->len <= MAX_BUFFERS, node,
                         "the case has more than the limit of %d buffers", MAX_BUFFERS))
        return;

    /* A buffer is the same whichever turn of a loop names it first. */
    size_t mark = scope_hide(planner->scope);
    if (node_get(node, "struct"))
        plan_struct(planner, node_get(node, "struct"), buffer);
    else if (node_get(node, "members"))
        planner_structs(planner, node, buffer);
    else
        plan_array(planner, node, buffer);
    buffer->scratch |= planner_flag(planner, node_get(node, "scratch"), false);
    buffer->access = planner_access(planner, node_get(node, "access"));
    scope_reveal(planner->scope, mark);

    buffer->count = MAX(buffer->count, 1);
    plan->bytes += buffer_bytes(buffer);
    planner_require(planner, plan->bytes <= MAX_BUFFER_BYTES, node,
                    "the case's buffers take more than the limit of %d GiB",
                    (int)(MAX_BUFFER_BYTES >> 30));
}

Buffer *planner_buffer(Planner *planner, const Node *node)
{
    const Plan *plan = planner->plan;
    const char *name = planner_text(planner, node, NULL);

    scope_spend(planner->scope, cost_of_search(name, plan->buffers->len), node);
    for (guint i = 0; i < plan->buffers->len; i++) {
        Buffer *buffer = plan->buffers->pdata[i];
        if (strcmp(buffer->name, name) != 0)
            continue;
        planner_require(planner, buffer->named, node, "the fill of '%s' needs itself", name);
        buffer->named = buffer->named ? buffer->named : buffer;
        return buffer;
    }

    Buffer *buffer = planner_add_buffer(planner, name);
    const Node *declaration = group_entry(plan->group, "buffers", name);
    if (declaration) {
        plan_buffer(planner, declaration, buffer);
    } else {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        group_add_names(plan->group, "buffers", names);
        planner_unknown(planner, node, "buffer", name, names);
    }
    buffer->named = buffer;
    return buffer;
}

static Buffer *buffer_of(Planner *planner, const Node *view)
{
    return planner_buffer(planner, view->kind == NODE_MAP ? node_get(view, "buffer") : view);
}

static View view_as(Planner *planner, const Node *node, const Buffer *buffer)
{
    const Node *as = node_get(node, "as");
    VectorType type = planner_type(planner, as);
    Buffer cast = *buffer;

    cast.type = type.scalar;
    cast.count = buffer_bytes(buffer) / type.scalar->size;
    planner_require(planner, type.lanes == 1, as, "a view has scalars, such as float");
    planner_require(planner, !buffer->padded || cast.type->size == buffer->type->size, as,
                    "the lanes of 3-vectors can be seen only as scalars of the same size");
    if (!planner_require(planner, cast.count > 0, as, "'%s' is too small for one %s", buffer->name,
                         cast.type->name))
        return buffer->layout;
    return planner_layout(planner, node, &cast);
}

static View view_of(Planner *planner, const Node *node, Buffer *buffer)
{
    planner_require(planner, !buffer->on_device, node,
                    "'%s' is only on the device, so no check can see it", buffer->name);
    if (node_get(node, "member"))
        return planner_member(planner, node, buffer);
    if (node_get(node, "as"))
        return view_as(planner, node, buffer);
    bool has_layout = node->kind == NODE_MAP && node->count > 1;
    return has_layout ? planner_layout(planner, node, buffer) : buffer->layout;
}

View planner_start(Planner *planner, const Node *node)
{
    return view_of(planner, node, buffer_of(planner, node));
}

View planner_input(Planner *planner, const Node *node)
{
    Buffer *buffer = buffer_of(planner, node);
    planner_require(planner, buffer->fill, node,
                    "'%s' is read as an input, but has no 'fill', so it starts poisoned",
                    buffer->name);
    return view_of(planner, node, buffer);
}

Buffer *planner_use(Planner *planner, const Node *node)
{
    Buffer *buffer = buffer_of(planner, node)->named;
    buffer->used = true;
    return buffer;
}

View planner_view(Planner *planner, const Node *node)
{
    return view_of(planner, node, buffer_of(planner, node)->named);
}

View planner_output(Planner *planner, const Node *node)
{
    View view = planner_view(planner, node);
    g_array_append_val(planner->plan->outputs, view);
    return view;
}

bool planner_same_shape(Planner *planner, const Node *node, const View *a, const View *b)
{
    return planner_require(planner, a->slices == b->slices && a->length == b->length, node,
                           "'%s' has %" PRIu64 " x %" PRIu64 " elements, but '%s' has %" PRIu64
                           " x %" PRIu64 " (slices x length)",
                           buffer_at(planner->plan, a->buffer)->name, a->slices, a->length,
                           buffer_at(planner->plan, b->buffer)->name, b->slices, b->length);
}

bool planner_same_type(Planner *planner, const Node *node, const View *a, const View *b)
{
    return planner_require(planner, a->type == b->type, node, "'%s' holds %s, but '%s' holds %s",
                           buffer_at(planner->plan, a->buffer)->name, a->type->name,
                           buffer_at(planner->plan, b->buffer)->name, b->type->name);
}
