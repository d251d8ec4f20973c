#include "capture/float_parts.h"

#include "capture/programs.h"

#include <math.h>

enum {
    MOST_BYTES = 1 << 20 /* of one type */
};

/* ---- The roles of a type's bytes ---- */

static bool has_word(const char *type, const char *word)
{
    g_auto(GStrv) words = g_strsplit_set(type, " [", -1);
    return g_strv_contains((const char *const *)words, word);
}

/* The struct that one of the type's words names, by its tag or by the typedef that follows it. */
static const Ast *find_struct(const Ast *scope, const char *type)
{
    for (size_t i = 0; i < scope->count; i++) {
        const Ast *node = scope->children[i];
        const Ast *next = i + 1 < scope->count ? scope->children[i + 1] : NULL;
        if (!ast_is(node, "RecordDecl") || !ast_child(node, "FieldDecl"))
            continue;
        const char *name = !*node->name && ast_is(next, "TypedefDecl") ? next->name : node->name;
        const Ast *found = *name && has_word(type, name) ? node : find_struct(node, type);
        if (found)
            return found;
    }
    return NULL;
}

static void pad(GByteArray *roles, size_t alignment)
{
    while (roles->len % alignment)
        g_byte_array_append(roles, (guint8[]){ROLE_PADDING}, 1);
}

static size_t lay_out(const Tree *tree, const char *type, GByteArray *roles);

static size_t asked_alignment(const Tree *tree, const Ast *declaration)
{
    const Ast *attribute = ast_child(declaration, "AlignedAttr");
    g_autofree char *text =
        attribute && attribute->count ? tree_text(tree, attribute->children[0]) : g_strdup("");
    return MAX(g_ascii_strtoull(text, NULL, 0), 1);
}

static size_t lay_out_struct(const Tree *tree, const Ast *record, GByteArray *roles)
{
    size_t alignment = asked_alignment(tree, record);

    if (g_str_has_prefix(tree->text + record->begin, "union"))
        return 0;
    for (size_t i = 0; i < record->count; i++) {
        const Ast *field = record->children[i];
        if (!ast_is(field, "FieldDecl"))
            continue;
        g_autoptr(GByteArray) member = g_byte_array_new();
        size_t own = lay_out(tree, field->type, member);
        if (!own || roles->len > MOST_BYTES)
            return 0;
        if (ast_child(record, "PackedAttr") || ast_child(field, "PackedAttr"))
            own = 1;
        own = MAX(own, asked_alignment(tree, field));
        pad(roles, own);
        g_byte_array_append(roles, member->data, member->len);
        alignment = MAX(alignment, own);
    }
    pad(roles, alignment);
    return alignment;
}

static size_t lay_out_number(const Tree *tree, const char *type, GByteArray *roles)
{
    g_autofree char *number = spelt_number(type);
    unsigned size = tree_element_size(tree, number);
    bool is_float =
        has_word(number, "half") || has_word(number, "float") || has_word(number, "double");

    for (unsigned i = 0; i < size * MAX(spelt_lanes(type), 1); i++)
        g_byte_array_append(roles, (guint8[]){is_float ? size : ROLE_OWN}, 1);
    if (spelt_lanes(type) == 3)
        pad(roles, 4 * size);
    return roles->len;
}

static size_t lay_out_array(const Tree *tree, const char *type, GByteArray *roles)
{
    g_autofree char *head = g_strndup(type, strcspn(type, "["));
    g_autofree char *inner = g_strconcat(head, strchr(type, ']') + 1, NULL);
    g_autoptr(GByteArray) element = g_byte_array_new();
    size_t alignment = lay_out(tree, inner, element);

    if (spelt_length(type) * element->len > MOST_BYTES)
        return 0;
    for (uint64_t i = 0; i < spelt_length(type); i++)
        g_byte_array_append(roles, element->data, element->len);
    return alignment;
}

/* Fills `roles`, which starts empty. Returns the type's alignment, or 0 if it cannot tell. */
static size_t lay_out(const Tree *tree, const char *type, GByteArray *roles)
{
    g_auto(GStrv) words = g_strsplit(type, " ", -1);

    if (strchr(type, '*'))
        return 0;
    if (spelt_array(type))
        return lay_out_array(tree, type, roles);
    if (find_struct(tree->root, type))
        return lay_out_struct(tree, find_struct(tree->root, type), roles);
    for (char **word = words; *word; word++) {
        const char *meaning = g_hash_table_lookup(tree->typedefs, *word);
        if (meaning && !has_word(meaning, *word))
            return lay_out(tree, meaning, roles);
    }
    return lay_out_number(tree, has_word(type, "enum") ? "int" : type, roles);
}

/* ---- The types as which a kernel sees a parameter ---- */

typedef struct {
    const Tree *tree;
    GHashTable *holders; /* the ids of the variables that may point into the buffer */
    GPtrArray *layouts;  /* the distinct roles (GBytes) of the types that are pointed to */
} Flow;

static const Ast *find_definition(const Tree *tree, const char *name)
{
    for (size_t i = 0; i < tree->root->count; i++) {
        const Ast *node = tree->root->children[i];
        if (ast_is(node, "FunctionDecl") && g_str_equal(node->name, name) &&
            ast_child(node, "CompoundStmt"))
            return node;
    }
    return NULL;
}

static bool points_into(const Flow *flow, const Ast *node)
{
    if (!node->is_lvalue && !spelt_pointer(node->type))
        return false;
    for (size_t i = 0; i < node->count; i++) {
        if (points_into(flow, node->children[i]))
            return true;
    }
    return ast_is(node, "DeclRefExpr") && g_hash_table_contains(flow->holders, &node->target);
}

/* A pointer to void or to bytes says nothing of what lies there. */
static void add_layout(const Flow *flow, const Ast *pointer)
{
    g_autofree char *type = tree_pointee(flow->tree, pointer);
    g_autoptr(GByteArray) roles = g_byte_array_new();

    if (!lay_out(flow->tree, type, roles) || roles->len <= 1)
        return;
    g_autoptr(GBytes) layout = g_bytes_new(roles->data, roles->len);
    if (!g_ptr_array_find_with_equal_func(flow->layouts, layout, g_bytes_equal, NULL))
        g_ptr_array_add(flow->layouts, g_steal_pointer(&layout));
}

static void follow(const Flow *flow, const Ast *node)
{
    const Ast *callee = ast_is(node, "CallExpr")
                            ? find_definition(flow->tree, ast_bare(node->children[0])->name)
                            : NULL;

    if (node->initializer && spelt_pointer(node->type) && points_into(flow, node->initializer))
        g_hash_table_add(flow->holders, (void *)&node->id);
    if (ast_is_op(node, "BinaryOperator", "=") && spelt_pointer(node->type) &&
        points_into(flow, node->children[1]))
        g_hash_table_add(flow->holders, (void *)&ast_bare(node->children[0])->target);
    for (size_t i = 1; callee && i < node->count && i <= callee->count; i++) {
        if (points_into(flow, node->children[i]))
            g_hash_table_add(flow->holders, (void *)&callee->children[i - 1]->id);
    }
    if (ast_is(node, "CStyleCastExpr ImplicitCastExpr") && g_str_equal(node->op, "BitCast") &&
        points_into(flow, node))
        add_layout(flow, node);
    for (size_t i = 0; i < node->count; i++)
        follow(flow, node->children[i]);
}

static GPtrArray *layouts_of(const Tree *tree, const Ast *parameter)
{
    g_autoptr(GHashTable) holders = g_hash_table_new(g_int64_hash, g_int64_equal);
    Flow flow = {tree, holders, g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};

    g_hash_table_add(holders, (void *)&parameter->id);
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

static bool may_hide_floats(const Captured *memory, const char *source)
{
    if (!memory || !memory->is_writable || memory->buffer.image.kind ||
        memory->buffer.type->kind == TYPE_FLOAT)
        return false;
    if (memory->buffer.type->size == 1)
        return true;
    return g_regex_match_simple("\\([\\w\\s]*\\b(half|float|double)\\d*[\\w\\s]*\\*\\s*\\)", source,
                                G_REGEX_RAW, 0);
}

void float_parts_find(Recording *recording, Recorded *recorded)
{
    for (size_t i = 0; i < recorded->launch.argument_count; i++) {
        const Argument *passed = &recorded->launch.arguments[i];
        Captured *memory = passed->buffer ? &recorded->memory[passed->buffer->index] : NULL;
        const Tree *tree = may_hide_floats(memory, recorded->program->source)
                               ? captured_program_tree(recorded->program)
                               : NULL;
        const Ast *kernel = tree ? find_definition(tree, recorded->launch.kernel) : NULL;
        if (!kernel || i >= kernel->count)
            continue;

        g_autoptr(GPtrArray) layouts = layouts_of(tree, kernel->children[i]);
        if (layouts->len && !memory->roles)
            memory->roles = arena_alloc(&recording->arena, memory->size, 1);
        for (guint k = 0; k < layouts->len; k++)
            apply(memory, passed, layouts->pdata[k], agree(layouts));
    }
}
