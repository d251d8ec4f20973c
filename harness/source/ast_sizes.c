/* The syntax tree has no sizes, so clang is asked again, with a typedef after each variable. */
#include "source/ast.h"

#include "source/clang.h"

#include <string.h>

static int declaration_end(const Tree *tree, const Ast *variable)
{
    return ast_is(variable->parent, "DeclStmt") ? variable->parent->end : (int)strlen(tree->text);
}

uint64_t *tree_sizes(const Tree *tree, const GPtrArray *variables, GError **error)
{
    g_autofree uint64_t *sizes = g_new0(uint64_t, variables->len + 1);
    g_autoptr(GString) text = g_string_new(tree->text);

    if (variables->len == 0)
        return g_steal_pointer(&sizes);
    for (guint i = 0; i < variables->len; i++) {
        const Ast *variable = variables->pdata[i];
        g_autofree char *probe =
            g_strdup_printf(" typedef char clv_size_%04u[sizeof %s];", i, variable->name);
        int at = declaration_end(tree, variable);
        int end = at;
        /* Earlier probes have moved the text. */
        for (guint k = 0; k < i; k++) {
            const Ast *earlier = variables->pdata[k];
            at += declaration_end(tree, earlier) <= end ? (int)sizes[k] : 0;
        }
        sizes[i] = strlen(probe);
        g_string_insert(text, at, probe);
    }

    g_autofree char *dump =
        clang_run(text->str, "-Xclang -ast-dump -Xclang -ast-dump-filter=clv_size_",
                  (const char *const *)tree->arguments, error);
    for (guint i = 0; dump && i < variables->len; i++) {
        g_autofree char *name = g_strdup_printf(" clv_size_%04u '", i);
        const char *at = strstr(dump, name);
        sizes[i] = at ? g_ascii_strtoull(strchr(at, '[') + 1, NULL, 10) : 0;
    }
    return dump ? g_steal_pointer(&sizes) : NULL;
}
