#include "mutation/unit.h"

#include <inttypes.h>
#include <string.h>

typedef enum {
    ANYWHERE,
    BETWEEN_OPERANDS,
    BEFORE_OPERAND
} Position;

static const struct {
    const char *kind;
    const char *token, *replacement;
    Position position;
} swaps[] = {
    {"barrier", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE", ANYWHERE},
    {"barrier", "CLK_GLOBAL_MEM_FENCE", "CLK_LOCAL_MEM_FENCE", ANYWHERE},
    {"ordering", "memory_order_acquire", "memory_order_relaxed", ANYWHERE},
    {"ordering", "memory_order_release", "memory_order_relaxed", ANYWHERE},
    {"ordering", "memory_order_acq_rel", "memory_order_acquire", ANYWHERE},
    {"ordering", "memory_order_acq_rel", "memory_order_release", ANYWHERE},
    {"ordering", "memory_order_seq_cst", "memory_order_relaxed", ANYWHERE},
    {"ordering", "memory_scope_all_devices", "memory_scope_work_group", ANYWHERE},
    {"ordering", "memory_scope_all_svm_devices", "memory_scope_work_group", ANYWHERE},
    {"ordering", "memory_scope_device", "memory_scope_work_group", ANYWHERE},
    {"ordering", "memory_scope_work_group", "memory_scope_sub_group", ANYWHERE},
    {"comparison", "<", "<=", ANYWHERE},
    {"comparison", "<", ">", ANYWHERE},
    {"comparison", "<=", "<", ANYWHERE},
    {"comparison", "<=", ">", ANYWHERE},
    {"comparison", ">", ">=", ANYWHERE},
    {"comparison", ">", "<", ANYWHERE},
    {"comparison", ">=", ">", ANYWHERE},
    {"comparison", ">=", "<", ANYWHERE},
    {"comparison", "==", "!=", ANYWHERE},
    {"comparison", "!=", "==", ANYWHERE},
    {"operator", "+", "-", BETWEEN_OPERANDS},
    {"operator", "-", "+", BETWEEN_OPERANDS},
    {"operator", "*", "+", BETWEEN_OPERANDS},
    {"operator", "/", "*", ANYWHERE},
    {"operator", "%", "/", ANYWHERE},
    {"operator", "<<", ">>", ANYWHERE},
    {"operator", ">>", "<<", ANYWHERE},
    {"operator", "&", "|", BETWEEN_OPERANDS},
    {"operator", "|", "&", ANYWHERE},
    {"operator", "^", "|", ANYWHERE},
    {"operator", "&&", "||", ANYWHERE},
    {"operator", "||", "&&", ANYWHERE},
    {"operator", "+=", "-=", ANYWHERE},
    {"operator", "-=", "+=", ANYWHERE},
    {"operator", "*=", "/=", ANYWHERE},
    {"operator", "/=", "*=", ANYWHERE},
    {"operator", "<<=", ">>=", ANYWHERE},
    {"operator", ">>=", "<<=", ANYWHERE},
    {"operator", "&=", "|=", ANYWHERE},
    {"operator", "|=", "&=", ANYWHERE},
    {"operator", "^=", "|=", ANYWHERE},
    {"operator", "++", "--", ANYWHERE},
    {"operator", "--", "++", ANYWHERE},
    {"operator", "!", "", ANYWHERE},
    {"operator", "~", "", ANYWHERE},
    {"operator", "-", "", BEFORE_OPERAND},
    {"operator", "min", "max", ANYWHERE},
    {"operator", "max", "min", ANYWHERE},
    {"operator", "fmin", "fmax", ANYWHERE},
    {"operator", "fmax", "fmin", ANYWHERE},
    {"constant", "true", "false", ANYWHERE},
    {"constant", "false", "true", ANYWHERE},
    {"constant", "INFINITY", "FLT_MAX", ANYWHERE},
    {"constant", "INT_MAX", "(INT_MAX - 1)", ANYWHERE},
    {"constant", "INT_MIN", "(INT_MIN + 1)", ANYWHERE},
    {"constant", "UINT_MAX", "(UINT_MAX - 1)", ANYWHERE},
    {"id", "get_local_id", "get_global_id", ANYWHERE},
    {"id", "get_global_id", "get_local_id", ANYWHERE},
    {"id", "get_group_id", "get_global_id", ANYWHERE},
    {"id", "get_local_size", "get_global_size", ANYWHERE},
    {"id", "get_global_size", "get_local_size", ANYWHERE},
};

static Span span_of(const Token *token)
{
    return (Span){token->begin, token->end};
}

static bool ends_operand(const Token *token)
{
    /* The keywords that an operand may follow, and those that a pointer's star may. */
    static const char *const keywords[] = {
        "return", "case", "else",  "sizeof", "void",  "bool",     "char",     "short", "int",
        "long",   "half", "float", "double", "const", "volatile", "unsigned", NULL};
    if (token->kind == TOKEN_SIGN)
        return strchr(")]", *token->text) != NULL;
    return !g_strv_contains(keywords, token->text);
}

/* In the second and third dimension of one-dimensional groups, ids of all kinds agree. */
static bool is_moot(const Tokens *tokens, int i)
{
    return token_is(tokens, i, "get_group_id") && !token_is(tokens, i + 2, "0");
}

static void swap_token(Unit *unit, int i)
{
    const Tokens *tokens = unit->tokens;
    Position position = ends_operand(token_at(tokens, i - 1)) ? BETWEEN_OPERANDS : BEFORE_OPERAND;

    for (size_t row = 0; row < G_N_ELEMENTS(swaps) && !is_moot(tokens, i); row++) {
        if (token_is(tokens, i, swaps[row].token) &&
            (swaps[row].position == ANYWHERE || swaps[row].position == position))
            unit_edit(unit, swaps[row].kind, span_of(token_at(tokens, i)), swaps[row].replacement);
    }
}

/* 0 becomes 1, and any other whole number one less; a fraction becomes one more. */
static void change_number(Unit *unit, const Token *token)
{
    char *suffix = NULL;
    uint64_t number = g_ascii_strtoull(token->text, &suffix, 0);
    bool whole = !suffix[strspn(suffix, "uUlL")];
    g_autofree char *text = whole
                                ? g_strdup_printf("%" PRIu64 "%s", number ? number - 1 : 1, suffix)
                                : g_strdup_printf("(%s + 1)", token->text);
    unit_edit(unit, "constant", span_of(token), text);
}

static void remove_barrier(Unit *unit, int i)
{
    const Token *closing = token_at(unit->tokens, token_at(unit->tokens, i + 1)->partner);
    if (token_is(unit->tokens, i + 1, "(") && closing->kind != TOKEN_NONE)
        unit_edit(unit, "barrier", (Span){token_at(unit->tokens, i)->begin, closing->end},
                  "(void)0");
}

/* kernels/plain_atomics.cl defines the replacements. */
static void make_plain(Unit *unit, const Token *token)
{
    static const char *const names[] = {"_add", "_sub", "_inc", "_dec",  "_min",     "_max",
                                        "_and", "_or",  "_xor", "_xchg", "_cmpxchg", NULL};
    const char *name = token->text + strspn(token->text, G_CSET_a_2_z);
    g_autofree char *plain = g_strconcat("plain", name, NULL);
    if (g_strv_contains(names, name))
        unit_edit(unit, "atomic", span_of(token), plain);
}

/* An atomic of OpenCL C 2.0 that names no order has the strongest. */
static void relax(Unit *unit, int i)
{
    const Token *name = token_at(unit->tokens, i);
    const Token *closing = token_at(unit->tokens, token_at(unit->tokens, i + 1)->partner);
    if (!(builtin_named(name->text)->traits & TRAIT_ORDERED) ||
        g_str_has_suffix(name->text, "_explicit") || !token_is(unit->tokens, i + 1, "(") ||
        closing->kind == TOKEN_NONE)
        return;

    bool has_two_orders = g_str_has_prefix(name->text, "atomic_compare_");
    g_autofree char *call = g_strdup_printf(
        "%s_explicit%.*s, memory_order_relaxed%s)", name->text, closing->begin - name->end,
        unit->tree->text + name->end, has_two_orders ? ", memory_order_relaxed" : "");
    unit_edit(unit, "ordering", (Span){name->begin, closing->end}, call);
}

static void weaken_atomic(Unit *unit, int i)
{
    make_plain(unit, token_at(unit->tokens, i));
    relax(unit, i);
}

bool token_is_barrier(const Token *token)
{
    const Builtin *builtin = builtin_named(token->text);
    return builtin->effect == EFFECT_BARRIER && builtin->scope == CALLED_BY_WORK_GROUP;
}

void unit_edit_tokens(Unit *unit)
{
    for (int i = 0; i < unit->tokens->count; i++) {
        const Token *token = token_at(unit->tokens, i);
        if (token->kind == TOKEN_NUMBER)
            change_number(unit, token);
        else if (token_is_barrier(token))
            remove_barrier(unit, i);
        else if (builtin_is_atomic(builtin_named(token->text)))
            weaken_atomic(unit, i);
        else
            swap_token(unit, i);
    }
}
