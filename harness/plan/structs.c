/* Reads an array of structs. Each member is a view with a type of its own, over a buffer of bytes.
 */
#include "plan/planner.h"

static View view_of_member(const Buffer *buffer, const Type *type, uint64_t start, uint64_t bytes,
                           uint64_t size, uint64_t count)
{
    return (View){
        buffer->index,      type, start / type->size, bytes / type->size, 1, count, 1, {count},
        {size / type->size}};
}

typedef struct {
    const char *name;
    const Node *fill;
    const Type *type;
    uint64_t start, bytes;
} Placed;

/* Returns the size of a struct. */
static uint64_t place_members(Planner *planner, const Node *members, GArray *placed)
{
    uint64_t alignment = 1;
    uint64_t end = 0;

    for (size_t i = 0; i <= members->count; i++) {
        const Node *member = i < members->count ? node_value(members, i) : NULL;
        VectorType type =
            member ? planner_type(planner, node_get(member, "type")) : (VectorType){&type_uchar, 1};
        uint64_t own = member ? vector_type_size(type) : alignment;
        uint64_t count =
            (uint64_t)planner_number(planner, node_get(member, "count"), 1, 1 << 20, 1);
        uint64_t gap = -end % own;

        if (gap)
            g_array_append_vals(placed, &(Placed){"", NULL, &type_uchar, end, gap}, 1);
        end += gap;
        if (!member)
            break;
        /* The fourth lane of a lone 3-vector is padding too. */
        uint64_t bytes = count == 1 ? type.lanes * type.scalar->size : count * own;
        g_array_append_vals(placed,
                            &(Placed){node_key(members, i)->text, node_get(member, "fill"),
                                      type.scalar, end, bytes},
                            1);
        if (bytes < count * own)
            g_array_append_vals(placed, &(Placed){"", NULL, &type_uchar, end + bytes, own - bytes},
                                1);
        end += count * own;
        alignment = MAX(alignment, own);
    }
    return end;
}

void planner_structs(Planner *planner, const Node *node, Buffer *buffer)
{
    const Node *table = node_get(node, "members");
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(Placed));
    uint64_t size = place_members(planner, table, placed);
    uint64_t count = (uint64_t)planner_number(planner, node_get(node, "count"), 1,
                                              (int64_t)(MAX_BUFFER_BYTES / MAX(size, 1)), 1);
    StructMember *members = PLANNER_NEW(planner, StructMember, placed->len + 1);
    ContentPart *parts = PLANNER_NEW(planner, ContentPart, placed->len + 1);
    Content *fill = PLANNER_NEW(planner, Content, 1);
    const char *name = buffer->name;

    planner_require(planner, size > 0, table, "the struct has no members");
    *fill = (Content){.kind = CONTENT_PARTS, .parts = parts};
    for (guint i = 0; i < placed->len && planner_going(planner); i++) {
        const Placed *member = &g_array_index(placed, Placed, i);
        members[i] =
            (StructMember){member->name, view_of_member(buffer, member->type, member->start,
                                                        member->bytes, size, count)};
        if (!member->fill)
            continue;
        /* Under a name of its own, each member gets other random numbers. */
        buffer->name =
            arena_keep(&planner->plan->arena, g_strconcat(name, ".", member->name, NULL));
        *parts = (ContentPart){planner_content(planner, member->fill, &members[i].view),
                               members[i].view};
        planner_require(planner, !content_is_derived(parts->content), member->fill,
                        "a member's fill cannot be worked out from other buffers");
        parts++;
    }
    buffer->name = name;
    buffer->count = buffer->layout.length = count * size;
    buffer->fill = fill;
    buffer->members = members;
    buffer->is_struct = true;
}

View planner_member(Planner *planner, const Node *node, const Buffer *buffer)
{
    const Node *name = node_get(node, "member");
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    planner_require(planner, node->count == 2, node, "a view of a member has no layout of its own");
    for (const StructMember *member = buffer->members; member && member->name; member++) {
        if (*member->name && g_str_equal(member->name, name->text))
            return member->view;
        if (*member->name)
            g_ptr_array_add(names, (void *)member->name);
    }
    planner_unknown(planner, name, "member", name->text, names);
    return buffer->layout;
}
