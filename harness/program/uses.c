#include "program/uses.h"

bool builtin_has_use(const Builtin *builtin, Use use)
{
    switch (use) {
    case USE_ASSEMBLY:
        return false;
    case USE_ATOMICS:
        return builtin_is_atomic(builtin);
    case USE_POLLING:
        return builtin->traits & TRAIT_POLLS;
    case USE_GROUPS:
        return builtin->effect == EFFECT_LOCAL_ID || builtin->effect == EFFECT_GROUP_ID ||
               builtin->traits & (TRAIT_GROUP_SIZE | TRAIT_SUB_GROUPS) ||
               builtin->scope != CALLED_ALONE;
    case USE_SUB_GROUPS:
        return builtin->traits & TRAIT_SUB_GROUPS;
    case USE_REAL_IDS:
        return builtin->traits & TRAIT_BY_REAL_ID;
    case USE_EXCHANGES:
        return builtin->traits & TRAIT_EXCHANGES;
    case USE_STRIDED_COPIES:
        return builtin->effect == EFFECT_ASYNC_STRIDED_COPY;
    }
    return false;
}

bool name_has_use(const char *name, Use use)
{
    if (g_str_equal(name, "asm") || g_str_equal(name, "__asm") || g_str_equal(name, "__asm__"))
        return use == USE_ASSEMBLY || use == USE_ATOMICS || use == USE_REAL_IDS;
    if (g_str_equal(name, "volatile"))
        return use == USE_POLLING;
    if (g_str_equal(name, "local") || g_str_equal(name, "__local"))
        return use == USE_GROUPS;
    return builtin_has_use(builtin_named(name), use);
}

bool source_may_use(const char *source, Use use)
{
    g_autoptr(Tokens) tokens = tokens_read(source);

    for (int i = 0; i < tokens->count; i++) {
        if (token_at(tokens, i)->kind == TOKEN_NAME && name_has_use(token_at(tokens, i)->text, use))
            return true;
    }
    return false;
}

bool source_requires_width(const char *source)
{
    g_autoptr(Tokens) tokens = tokens_read(source);
    return tokens_have(tokens, "intel_reqd_sub_group_size") ||
           tokens_have(tokens, "qcom_reqd_sub_group_size");
}

bool source_leaves_width_open(const char *source)
{
    return source_may_use(source, USE_SUB_GROUPS) && !source_requires_width(source);
}

static void add_callees(const Ast *node, GPtrArray *functions)
{
    const Ast *callee = ast_callee(node);
    if (callee && !g_ptr_array_find(functions, callee, NULL))
        g_ptr_array_add(functions, (void *)callee);
    for (size_t i = 0; i < node->count; i++)
        add_callees(node->children[i], functions);
}

void functions_add_callees(GPtrArray *functions)
{
    for (guint i = 0; i < functions->len; i++)
        add_callees(functions->pdata[i], functions);
}

bool ast_is_local_variable(const Ast *node)
{
    return ast_is(node, AST_VARIABLE) && ctype_innermost(node->type)->space == SPACE_LOCAL;
}
