#include "starter/clues.h"

#include "program/uses.h"
#include "support/error.h"

enum {
    LEAST_NUMBER = 8,
    GREATEST_NUMBER = 1024,
    MOST_NUMBERS = 8,
};

static bool has_invalid_part(const Ast *node)
{
    for (size_t i = 0; i < node->count; i++) {
        if (node->children[i]->kind != AST_BLOCK && has_invalid_part(node->children[i]))
            return true;
    }
    return node->is_invalid;
}

Tree *clues_read_file(const char *source, const char *options, GError **error)
{
    g_auto(SourceLanguage) language = language_of_options(options);
    g_autoptr(Tree) tree = tree_read(source, &language, READ_AS_WRITTEN | READ_FORGIVING, error);

    for (size_t i = 0; tree && i < tree->root->count; i++) {
        const Ast *node = tree->root->children[i];
        bool is_helper = node->kind == AST_FUNCTION && !ast_child(node, AST_KERNEL_ATTRIBUTE);
        if (!is_helper && has_invalid_part(node)) {
            fail(error, "%s", tree->errors);
            return NULL;
        }
    }
    return g_steal_pointer(&tree);
}

static void note_number(Clues *clues, uint64_t number)
{
    GArray *numbers = clues->numbers;
    bool is_wanted = number >= LEAST_NUMBER && number <= GREATEST_NUMBER && (number & (number - 1));

    for (guint i = 0; i < numbers->len; i++)
        is_wanted &= g_array_index(numbers, uint64_t, i) != number;
    if (is_wanted && numbers->len < MOST_NUMBERS)
        g_array_append_val(numbers, number);
}

static void note_array(const CType *type, Clues *clues)
{
    bool has_rows = type->element->kind == CTYPE_ARRAY;

    if (!clues->array_length) {
        clues->array_length = has_rows ? type->element->length : type->length;
        clues->array_rows = has_rows ? type->length : 0;
    }
    note_number(clues, type->length);
}

unsigned clues_dimensions(const Ast *call)
{
    int64_t dim = 0;
    bool is_known = call->count > 1 && ast_evaluate(call->children[1], &dim);
    return is_known && (dim == 1 || dim == 2) ? 1U << dim : 1;
}

static void note_pixel(const Ast *call, const Ast *pixel, Clues *clues)
{
    const char *image = call->count > 1 ? ast_bare(call->children[1])->name : NULL;
    if (image && pixel->type->number && !g_hash_table_contains(clues->pixels, image))
        g_hash_table_insert(clues->pixels, (void *)image, (void *)pixel->type->number);
}

static void note_call(const Ast *call, Clues *clues)
{
    BuiltinEffect effect = call->builtin->effect;

    if (effect == EFFECT_LOCAL_ID)
        clues->local_ids |= clues_dimensions(call);
    if (effect == EFFECT_GLOBAL_ID)
        clues->global_ids |= clues_dimensions(call);
    if (effect == EFFECT_GROUP_ID)
        clues->group_ids |= clues_dimensions(call);
    if (effect == EFFECT_IMAGE_READ)
        note_pixel(call, call, clues);
    if (effect == EFFECT_IMAGE_WRITE)
        note_pixel(call, call->children[call->count - 1], clues);
    clues->uses_sub_groups |= builtin_has_use(call->builtin, USE_SUB_GROUPS);
    clues->has_barrier |= call->builtin->scope == CALLED_BY_WORK_GROUP;
    clues->has_atomic |= builtin_is_atomic(call->builtin);
}

static void note(const Ast *node, Clues *clues)
{
    if (node->builtin)
        note_call(node, clues);
    if (node->kind == AST_INTEGER && node->has_value)
        note_number(clues, (uint64_t)node->value);
    if (ast_is_local_variable(node) && node->type->kind == CTYPE_ARRAY)
        note_array(node->type, clues);
    clues->has_local_memory |= ast_is_local_variable(node) ||
                               (ast_is_pointer(node) && node->type->element->space == SPACE_LOCAL);
    clues->has_loop |= ast_is(node, AST_LOOPS);
    for (size_t i = 0; i < node->count; i++)
        note(node->children[i], clues);
}

Clues clues_read(const Signature *kernel)
{
    Clues clues = {.functions = g_ptr_array_new(),
                   .numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                   .pixels = g_hash_table_new(g_str_hash, g_str_equal)};

    g_ptr_array_add(clues.functions, (void *)kernel->definition);
    functions_add_callees(clues.functions);
    for (guint i = 0; i < clues.functions->len; i++)
        note(clues.functions->pdata[i], &clues);
    return clues;
}

void clues_clear(Clues *clues)
{
    g_ptr_array_unref(clues->functions);
    g_array_unref(clues->numbers);
    g_hash_table_unref(clues->pixels);
}
