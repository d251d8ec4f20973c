#include "worker/local_arrays.h"

#include "program/uses.h"
#include "support/json.h"

GHashTable *local_arrays_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)json_decref);
}

void local_arrays_trim(GHashTable *known)
{
    const guint most_programs = 48;
    if (g_hash_table_size(known) > most_programs)
        g_hash_table_remove_all(known);
}

/* `local` before an array's brackets, or in a macro or a typedef that could stand there. */
static bool may_have_arrays(const char *source)
{
    g_autoptr(Tokens) tokens = tokens_read(source);
    bool is_typedef = false;

    for (int i = 0; i < tokens->count; i++) {
        bool is_local = token_is(tokens, i, "local") || token_is(tokens, i, "__local");
        is_typedef = token_is(tokens, i, "typedef") || (is_typedef && !token_is(tokens, i, ";"));
        if (is_local &&
            (is_typedef || token_at(tokens, i)->in_directive || token_local_array(tokens, i) >= 0))
            return true;
    }
    return false;
}

/* A compiler gives no room to a variable that nothing names. */
static uint64_t count_bytes(const Ast *node, GHashTable *counted)
{
    const Ast *variable = node->kind == AST_NAME ? node->declaration : NULL;
    uint64_t bytes = 0;

    if (ast_is_local_variable(variable) && g_hash_table_add(counted, (void *)variable))
        bytes = ctype_size(variable->type);
    for (size_t i = 0; i < node->count; i++)
        bytes += count_bytes(node->children[i], counted);
    return bytes;
}

/* Kernels' names, mapped to their bytes. */
static json_t *measure(const char *source, const char *options)
{
    json_t *sizes = json_object();
    if (!may_have_arrays(source))
        return sizes;

    g_auto(SourceLanguage) language = language_of_options(options);
    g_autoptr(Tree) tree = tree_read(source, &language, READ_AS_WRITTEN | READ_FORGIVING, NULL);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; tree && i < tree->kernels->len; i++) {
        const Ast *kernel = ((const Signature *)tree->kernels->pdata[i])->definition;
        json_set_int(sizes, kernel->name, (int64_t)count_bytes(kernel, counted));
    }
    return sizes;
}

uint64_t local_arrays_size(GHashTable *known, const char *source, const char *options,
                           const char *kernel)
{
    g_autofree char *key = g_strconcat(options, "\n", source, NULL);
    json_t *sizes = g_hash_table_lookup(known, key);

    if (!sizes) {
        sizes = measure(source, options);
        g_hash_table_insert(known, g_steal_pointer(&key), sizes);
    }
    return (uint64_t)json_get_int(sizes, kernel);
}
