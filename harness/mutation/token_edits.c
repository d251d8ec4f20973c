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
            make_plain(unit, token);
        else
            swap_token(unit, i);
    }
}
