#include "capture/float_parts.h"

#include "capture/programs.h"

#include <math.h>

enum {
    MOST_BYTES = 1 << 20 /* of one type */
};

/* ---- The roles of a type's bytes ---- */

/* Fills in `roles`, which starts as padding. Returns false if it cannot tell. */
static bool lay_out(const CType *type, uint8_t *roles)
{
    const Type *number = type->number;

    if (number) {
        memset(roles, number->kind == TYPE_FLOAT ? (int)number->size : ROLE_OWN,
               (size_t)number->size * MAX(type->lanes, 1));
        return true;
    }
    bool is_known = ctype_size(type) && (type->kind == CTYPE_ARRAY || type->kind == CTYPE_STRUCT);
    for (uint64_t i = 0; is_known && type->kind == CTYPE_ARRAY && i < type->length; i++)
        is_known = lay_out(type->element, roles + i * ctype_size(type->element));
    for (size_t i = 0; is_known && type->kind == CTYPE_STRUCT && i < type->layout->count; i++)
        is_known = lay_out(type->layout->members[i].type, roles + type->layout->members[i].offset);
    return is_known;
}

/* ---- The types as which a kernel sees a parameter ---- */

typedef struct {
    GHashTable *holders; /* the variables that may point into the buffer */
    GPtrArray *layouts;  /* the distinct roles (GBytes) of the types that are pointed to */
} Flow;

static bool points_into(const Flow *flow, const Ast *node)
{
    if (!node->is_lvalue && !ast_is_pointer(node))
        return false;
    for (size_t i = 0; i < node->count; i++) {
        if (points_into(flow, node->children[i]))
            return true;
    }
    return node->kind == AST_NAME && g_hash_table_contains(flow->holders, node->declaration);
}

/* A pointer to void or to bytes says nothing of what lies there. */
static void add_layout(const Flow *flow, const Ast *pointer)
{
    uint64_t size = ast_is_pointer(pointer) ? ctype_size(pointer->type->element) : 0;
    if (size <= 1 || size > MOST_BYTES)
        return;

    uint8_t *roles = memset(g_malloc(size), ROLE_PADDING, size);
    g_autoptr(GBytes) layout = g_bytes_new_take(roles, size);
    if (lay_out(pointer->type->element, roles) &&
        !g_ptr_array_find_with_equal_func(flow->layouts, layout, g_bytes_equal, NULL))
        g_ptr_array_add(flow->layouts, g_steal_pointer(&layout));
}

static void assign(const Flow *flow, const Ast *variable, const Ast *value)
{
    if (variable && ast_is_pointer(variable) && points_into(flow, value))
        g_hash_table_add(flow->holders, (void *)variable);
}

static void follow(const Flow *flow, const Ast *node)
{
    const Ast *callee = ast_callee(node);

    if (node->initializer)
        assign(flow, node, node->initializer);
    if (node->op == OPERATOR_ASSIGN)
        assign(flow, ast_bare(node->children[0])->declaration, node->children[1]);
    for (size_t i = 1; callee && i < node->count && i <= callee->count; i++)
        assign(flow, callee->children[i - 1], node->children[i]);
    if (node->op == CAST_BITS && points_into(flow, node))
        add_layout(flow, node);
    for (size_t i = 0; i < node->count; i++)
        follow(flow, node->children[i]);
}

static GPtrArray *layouts_of(const Tree *tree, const Ast *parameter)
{
    g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
    Flow flow = {holders, g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};

    g_hash_table_add(holders, (void *)parameter);
    add_layout(&flow, parameter);
    for (guint known = 0; known < g_hash_table_size(holders);) {
        known = g_hash_table_size(holders);
        follow(&flow, tree->root);
    }
    return flow.layouts;
}

/* ---- The roles of a buffer's bytes ---- */

/* Few integers have the bits of a float of a likely size. */
static bool is_likely_float(const char *bytes, unsigned size)
{
    const Type *type = size == 2 ? &type_half : size == 4 ? &type_float : &type_double;
    long double magnitude = fabsl(type_to_real(type, type_load(type, bytes, 0)));
    return magnitude >= fmaxl(1e-20L, type_least_normal(type)) && magnitude <= 1e20L;
}

static bool is_float_role(uint8_t role)
{
    return role != ROLE_OWN && role != ROLE_PADDING;
}

/* Where the kernel sees the buffer as several types, its contents must tell them apart. */
static void apply(const Captured *memory, const Argument *passed, GBytes *layout, bool is_certain)
{
    const char *contents = g_bytes_get_data(memory->after ? memory->after : memory->before, NULL);
    size_t period = 0;
    const uint8_t *roles = g_bytes_get_data(layout, &period);

    for (uint64_t k = 0, size = 1; k < passed->size; k += size) {
        uint64_t at = passed->offset + k;
        uint8_t role = roles[k % period];
        size = is_float_role(role) ? role : 1;
        if (at % size || k + size > passed->size || memory->roles[at] != ROLE_OWN)
            continue;
        if (is_certain || (is_float_role(role) && is_likely_float(contents + at, role)))
            memset(memory->roles + at, role, size);
    }
}

/* Whether all of them have floats of one size and nothing else, as float and float4 have. */
static bool agree(const GPtrArray *layouts)
{
    uint8_t first = *(const uint8_t *)g_bytes_get_data(layouts->pdata[0], NULL);

    for (guint i = 0; layouts->len > 1 && i < layouts->len; i++) {
        size_t size = 0;
        const uint8_t *roles = g_bytes_get_data(layouts->pdata[i], &size);
        for (size_t k = 0; k < size; k++) {
            if (roles[k] != first)
                return false;
        }
    }
    return true;
}

static bool may_hide_floats(const Captured *memory, const CapturedProgram *program)
{
    if (!memory || !memory->is_writable || memory->buffer.image.kind ||
        memory->buffer.type->kind == TYPE_FLOAT)
        return false;
    return memory->buffer.type->size == 1 || program->casts_to_floats;
}

void float_parts_find(Recording *recording, Recorded *recorded)
{
    for (size_t i = 0; i < recorded->launch.argument_count; i++) {
        const Argument *passed = &recorded->launch.arguments[i];
        Captured *memory = passed->buffer ? &recorded->memory[passed->buffer->index] : NULL;
        const Tree *tree = may_hide_floats(memory, recorded->program)
                               ? captured_program_tree(recorded->program)
                               : NULL;
        const Ast *kernel = tree ? tree_function(tree, recorded->launch.kernel) : NULL;
        if (!kernel || i >= kernel->count)
            continue;

        g_autoptr(GPtrArray) layouts = layouts_of(tree, kernel->children[i]);
        if (layouts->len && !memory->roles)
            memory->roles = arena_alloc(&recording->arena, memory->size, 1);
        for (guint k = 0; k < layouts->len; k++)
            apply(memory, passed, layouts->pdata[k], agree(layouts));
    }
}
