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

static bool ends_operand(const Token *token)
{
    return token->kind == CXToken_Identifier || token->kind == CXToken_Literal ||
           strcmp(token->text, ")") == 0 || strcmp(token->text, "]") == 0;
}

/* In the second and third dimension of one-dimensional groups, ids of all kinds agree. */
static bool is_moot(const Unit *unit, size_t i)
{
    return strcmp(unit_token(unit, i)->text, "get_group_id") == 0 &&
           strcmp(unit_token(unit, i + 2)->text, "0") != 0;
}

static void swap_token(Unit *unit, size_t i)
{
    const Token *token = unit_token(unit, i);
    Position position = ends_operand(unit_token(unit, i - 1)) ? BETWEEN_OPERANDS : BEFORE_OPERAND;

    for (size_t row = 0; row < G_N_ELEMENTS(swaps) && !is_moot(unit, i); row++) {
        if (strcmp(swaps[row].token, token->text) == 0 &&
            (swaps[row].position == ANYWHERE || swaps[row].position == position))
            unit_edit(unit, swaps[row].kind, token->span, swaps[row].replacement);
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
    unit_edit(unit, "constant", token->span, text);
}

static void remove_barrier(Unit *unit, size_t i)
{
    Span span = unit_token(unit, i)->span;
    int depth = 0;

    do {
        const Token *token = unit_token(unit, ++i);
        depth += (strcmp(token->text, "(") == 0) - (strcmp(token->text, ")") == 0);
        span.end = token->span.end;
    } while (depth > 0 && span.end != SIZE_MAX);
    if (span.end != SIZE_MAX)
        unit_edit(unit, "barrier", span, "(void)0");
}

/* kernels/plain_atomics.cl defines the replacements. */
static void make_plain(Unit *unit, const Token *token)
{
    static const char *const names[] = {"add", "sub", "inc", "dec",  "min",     "max",
                                        "and", "or",  "xor", "xchg", "cmpxchg", NULL};
    const char *name = strchr(token->text, '_') + 1;
    g_autofree char *plain = g_strconcat("plain_", name, NULL);
    if (g_strv_contains(names, name))
        unit_edit(unit, "atomic", token->span, plain);
}

bool token_is_barrier(const Token *token)
{
    return strcmp(token->text, "barrier") == 0 || strcmp(token->text, "work_group_barrier") == 0;
}

void unit_edit_tokens(Unit *unit)
{
    for (size_t i = 0; i < unit->tokens->len; i++) {
        const Token *token = unit_token(unit, i);
        if (token->kind == CXToken_Literal &&
            (g_ascii_isdigit(*token->text) || *token->text == '.'))
            change_number(unit, token);
        else if (token_is_barrier(token))
            remove_barrier(unit, i);
        else if (g_str_has_prefix(token->text, "atomic_") || g_str_has_prefix(token->text, "atom_"))
            make_plain(unit, token);
        else
            swap_token(unit, i);
    }
}
