#include "starter/clues.h"

#include "program/uses.h"
#include "support/error.h"

#include <string.h>

#define SIZE_PREFIX "clvet_size_"

/* ---- Reading the file ---- */

/* In `tile[2 * WIDTH + 1]`, the macro says more about the group than the whole size does. */
static const char *macro_in_size(const Tokens *tokens, int bracket)
{
    for (int i = bracket; i < token_at(tokens, bracket)->partner; i++) {
        if (token_at(tokens, i)->kind == TOKEN_NAME && !token_is(tokens, i + 1, "("))
            return token_at(tokens, i)->text;
    }
    return NULL;
}

/* A tree has no macros, so each one whose value is wanted gets an enumerator. */
static char *with_enumerators(const char *source, const Tokens *tokens)
{
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);
    GString *text = g_string_new(source);

    for (int i = 0; i < tokens->count; i++) {
        const char *macro = macro_in_size(tokens, token_local_array(tokens, i));
        if (macro && g_hash_table_add(asked, (void *)macro))
            g_string_append_printf(text,
                                   "\n\n#ifdef %s\nenum { " SIZE_PREFIX "%s = (%s) };\n#endif",
                                   macro, macro, macro);
    }
    return g_string_free(text, FALSE);
}

static bool has_invalid_part(const Ast *node)
{
    for (size_t i = 0; i < node->count; i++) {
        if (node->children[i]->kind != AST_BLOCK && has_invalid_part(node->children[i]))
            return true;
    }
    return node->is_invalid;
}

bool reading_make(const char *source, const char *options, Reading *reading, GError **error)
{
    reading->tokens = tokens_read(source);
    reading->sizes = g_hash_table_new(g_str_hash, g_str_equal);

    g_auto(SourceLanguage) language = language_of_options(options);
    g_autofree char *text = with_enumerators(source, reading->tokens);
    reading->tree = tree_read(text, &language, READ_AS_WRITTEN | READ_FORGIVING, error);
    if (!reading->tree)
        return false;

    for (size_t i = 0; i < reading->tree->root->count; i++) {
        const Ast *node = reading->tree->root->children[i];
        const Ast *size = ast_child(node, AST_ENUMERATOR);
        bool is_helper = node->kind == AST_FUNCTION && !ast_child(node, AST_KERNEL_ATTRIBUTE);
        if (size && g_str_has_prefix(size->name, SIZE_PREFIX))
            g_hash_table_insert(reading->sizes, (char *)size->name + strlen(SIZE_PREFIX),
                                (void *)size);
        else if (!is_helper && has_invalid_part(node))
            return fail(error, "%s", reading->tree->errors);
    }
    return true;
}

void reading_clear(Reading *reading)
{
    tree_free(reading->tree);
    g_clear_pointer(&reading->tokens, tokens_free);
    g_clear_pointer(&reading->sizes, g_hash_table_unref);
}

/* ---- The clues of one kernel ---- */

static bool multiplies_macros(const Tokens *tokens, int bracket)
{
    bool has_macro = false;
    for (int i = bracket; i < token_at(tokens, bracket)->partner; i++) {
        int factor = token_is(tokens, i + 1, "(") ? i + 2 : i + 1;
        if (has_macro && token_is(tokens, i, "*") &&
            g_ascii_isupper(*token_at(tokens, factor)->text))
            return true;
        has_macro |= g_ascii_isupper(*token_at(tokens, i)->text);
    }
    return false;
}

static void note_array(const Reading *reading, const Ast *array, Clues *clues)
{
    const Tokens *tokens = reading->tokens;
    int after_name = token_from(tokens, array->name_at) + 1;
    int bracket = token_is(tokens, after_name, "[") ? after_name : -1;
    const char *macro = macro_in_size(tokens, bracket);
    const Ast *size = macro ? g_hash_table_lookup(reading->sizes, macro) : NULL;

    if (!clues->array_size)
        clues->array_size = size && size->value > 0 ? (uint64_t)size->value : array->type->length;
    if (array->type->element->kind == CTYPE_ARRAY || multiplies_macros(tokens, bracket))
        clues->array_is_tile = true;
}

static unsigned dims_of(const Ast *call)
{
    int64_t dim = 0;
    bool is_known = call->count > 1 && ast_evaluate(call->children[1], &dim);
    return is_known && (dim == 1 || dim == 2) ? (unsigned)dim + 1 : 1;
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
        clues->local_dims = MAX(clues->local_dims, dims_of(call));
    if (effect == EFFECT_LOCAL_ID || effect == EFFECT_GLOBAL_ID)
        clues->dims = MAX(clues->dims, dims_of(call));
    if (effect == EFFECT_IMAGE_READ)
        note_pixel(call, call, clues);
    if (effect == EFFECT_IMAGE_WRITE)
        note_pixel(call, call->children[call->count - 1], clues);
    clues->knows_groups |= effect == EFFECT_GLOBAL_ID || effect == EFFECT_GROUP_ID;
    clues->uses_sub_groups |= builtin_has_use(call->builtin, USE_SUB_GROUPS);
    clues->is_parallel |= clues->dims || clues->knows_groups || clues->uses_sub_groups ||
                          effect == EFFECT_BARRIER || builtin_is_atomic(call->builtin);
}

static void note_store(const Ast *target, Clues *clues)
{
    const Ast *index = target->kind == AST_SUBSCRIPT ? ast_bare(target->children[1]) : NULL;
    if (ast_is(index, AST_SUBSCRIPT))
        g_hash_table_add(clues->places, (void *)ast_bare(index->children[0])->name);
}

static void note(const Reading *reading, const Ast *node, Clues *clues)
{
    if (node->builtin)
        note_call(node, clues);
    if (node->op == OPERATOR_ASSIGN)
        note_store(node->children[0], clues);
    if (ast_is_local_variable(node) && node->type->kind == CTYPE_ARRAY)
        note_array(reading, node, clues);
    clues->has_loop |= ast_is(node, AST_LOOPS);
    for (size_t i = 0; i < node->count; i++)
        note(reading, node->children[i], clues);
}

Clues clues_read(const Reading *reading, const Ast *kernel)
{
    Clues clues = {.places = g_hash_table_new(g_str_hash, g_str_equal),
                   .pixels = g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GPtrArray) functions = g_ptr_array_new();

    g_ptr_array_add(functions, (void *)kernel);
    functions_add_callees(functions);
    for (guint i = 0; i < functions->len; i++)
        note(reading, functions->pdata[i], &clues);
    return clues;
}

void clues_clear(Clues *clues)
{
    g_hash_table_unref(clues->places);
    g_hash_table_unref(clues->pixels);
}
