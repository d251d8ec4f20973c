#include "suite/expr_tree.h"

#include "support/error.h"
#include "support/limits.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum {
    LONGEST_EXPRESSION = 4096
};

typedef struct {
    Arena *arena;
    const char *at;
    unsigned depth;
    GError **error;
} Parser;

/* Longer spellings stand before their prefixes. */
static const struct {
    const char *spelling;
    Operator op;
    int precedence;
} binary_operators[] = {
    {"||", EXPR_OR, 1},         {"&&", EXPR_AND, 2},         {"==", EXPR_EQUAL, 6},
    {"!=", EXPR_UNEQUAL, 6},    {"<=", EXPR_LESS_EQUAL, 7},  {">=", EXPR_GREATER_EQUAL, 7},
    {"<<", EXPR_SHIFT_LEFT, 8}, {">>", EXPR_SHIFT_RIGHT, 8}, {"|", EXPR_BIT_OR, 3},
    {"^", EXPR_BIT_XOR, 4},     {"&", EXPR_BIT_AND, 5},      {"<", EXPR_LESS, 7},
    {">", EXPR_GREATER, 7},     {"+", EXPR_ADD, 9},          {"-", EXPR_SUBTRACT, 9},
    {"*", EXPR_MULTIPLY, 10},   {"/", EXPR_DIVIDE, 10},      {"%", EXPR_REMAINDER, 10},
};

static bool failed(const Parser *parser)
{
    return *parser->error != NULL;
}

static char peek(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return *parser->at;
}

static bool accept(Parser *parser, char wanted)
{
    bool found = !failed(parser) && peek(parser) == wanted;
    parser->at += found;
    return found;
}

static Expr *expected(Parser *parser, const char *what)
{
    if (peek(parser))
        fail(parser->error, "expected %s at '%.20s'", what, parser->at);
    else
        fail(parser->error, "expected %s at the end", what);
    return NULL;
}

static Expr *too_deep(const Parser *parser)
{
    fail(parser->error, "the expression is nested deeper than the limit of %d", MAX_NESTING);
    return NULL;
}

/* Gives NULL once parsing has failed, so that callers need not check their operands. */
static Expr *make(Parser *parser, Operator op, size_t count, const Expr *const *operands)
{
    if (failed(parser))
        return NULL;
    Expr *expr = arena_alloc(parser->arena, 1, sizeof(Expr) + count * sizeof(const Expr *));
    expr->op = op;
    expr->count = count;
    for (size_t i = 0; i < count; i++) {
        expr->operands[i] = operands[i];
        expr->height = MAX(expr->height, operands[i]->height + 1);
    }
    return expr->height > MAX_NESTING ? too_deep(parser) : expr;
}

static Expr *leaf(Parser *parser, Operator op, Value value)
{
    Expr *expr = make(parser, op, 0, NULL);
    if (expr)
        expr->literal = value;
    return expr;
}

static const char *take(Parser *parser, size_t length)
{
    parser->at += length;
    return arena_keep(parser->arena, g_strndup(parser->at - length, length));
}

static const Expr *parse_choice(Parser *parser);

static const Expr *parse_real(Parser *parser)
{
    char *end = NULL;
    double real = g_ascii_strtod(parser->at, &end);
    if (g_ascii_isalnum(*end) || *end == '.' || *end == '_' || !isfinite(real))
        return expected(parser, "a finite number");
    parser->at = end;
    return leaf(parser, EXPR_LITERAL, (Value){.kind = VALUE_REAL, .real = real});
}

static const Expr *parse_number(Parser *parser)
{
    bool hex = g_ascii_strncasecmp(parser->at, "0x", 2) == 0;
    char *end = NULL;
    char next = parser->at[strspn(parser->at, G_CSET_DIGITS)];
    if (!hex && next && strchr(".eE", next))
        return parse_real(parser);
    errno = 0;
    int64_t number = g_ascii_strtoll(parser->at, &end, hex ? 16 : 10);
    if (errno == ERANGE)
        fail(parser->error, "overflow: %.30s does not fit 64 signed bits", parser->at);
    if (g_ascii_isalnum(*end) || *end == '.' || *end == '_')
        return expected(parser, "a whole number");
    parser->at = end;
    return leaf(parser, EXPR_LITERAL, (Value){.number = number});
}

static const Expr *parse_text(Parser *parser)
{
    const char *close = strchr(parser->at + 1, *parser->at);
    if (!close)
        return expected(parser, "a closing quote");
    parser->at++;
    const char *text = take(parser, (size_t)(close - parser->at));
    parser->at++;
    return leaf(parser, EXPR_LITERAL, (Value){.kind = VALUE_TEXT, .text = text});
}

static const Expr *parse_call(Parser *parser, const char *name)
{
    const Function *function = function_find(name, parser->error);
    const Expr *args[MAX_OPERANDS] = {0};
    size_t count = 0;
    if (!function)
        return NULL;

    do
        args[count++] = parse_choice(parser);
    while (count < MAX_OPERANDS && accept(parser, ','));
    if (!accept(parser, ')'))
        return expected(parser, "')'");
    if (count < function->least || count > function->most)
        fail(parser->error, "%s() takes %s%zu argument%s, not %zu", name,
             function->least == function->most ? "" : "up to ", function->most,
             function->most == 1 ? "" : "s", count);

    Expr *call = make(parser, function->apply || function->apply_real ? EXPR_CALL : EXPR_CHOOSE,
                      count, args);
    if (call)
        call->function = function;
    return call;
}

static const Expr *parse_name(Parser *parser)
{
    size_t length = 0;
    while (g_ascii_isalnum(parser->at[length]) || parser->at[length] == '_' ||
           parser->at[length] == '.')
        length++;
    const char *name = take(parser, length);
    Value value = value_of_text(name);

    if (accept(parser, '('))
        return parse_call(parser, name);
    const Expr *expr = leaf(parser, value.kind == VALUE_NUMBER ? EXPR_LITERAL : EXPR_NAME, value);
    if (!accept(parser, '['))
        return expr;
    const Expr *index = parse_choice(parser);
    if (!accept(parser, ']'))
        return expected(parser, "']'");
    return make(parser, EXPR_INDEX, 2, (const Expr *[]){expr, index});
}

static const Expr *parse_primary(Parser *parser)
{
    if (accept(parser, '(')) {
        const Expr *inner = parse_choice(parser);
        return accept(parser, ')') ? inner : expected(parser, "')'");
    }
    accept(parser, '$'); /* `$n` means n here too */
    char next = peek(parser);
    if (g_ascii_isdigit(next))
        return parse_number(parser);
    if (next == '\'' || next == '"')
        return parse_text(parser);
    if (g_ascii_isalpha(next) || next == '_')
        return parse_name(parser);
    return expected(parser, "a number or a name");
}

static const Expr *parse_unary(Parser *parser)
{
    static const char signs[] = "-!~";
    char next = peek(parser);
    const char *sign = next ? strchr(signs, next) : NULL;
    if (!sign)
        return parse_primary(parser);
    if (++parser->depth > MAX_NESTING)
        return too_deep(parser);

    parser->at++;
    const Expr *operand = parse_unary(parser);
    parser->depth--;
    return make(parser, (Operator)(EXPR_NEGATE + (sign - signs)), 1, &operand);
}

static const Expr *parse_binary(Parser *parser, int least_precedence)
{
    const Expr *left = parse_unary(parser);

    while (!failed(parser) && peek(parser)) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(binary_operators) &&
               !g_str_has_prefix(parser->at, binary_operators[i].spelling))
            i++;
        if (i == G_N_ELEMENTS(binary_operators) ||
            binary_operators[i].precedence < least_precedence)
            break;
        parser->at += strlen(binary_operators[i].spelling);
        const Expr *right = parse_binary(parser, binary_operators[i].precedence + 1);
        left = make(parser, binary_operators[i].op, 2, (const Expr *[]){left, right});
    }
    return left;
}

static const Expr *parse_choice(Parser *parser)
{
    if (++parser->depth > MAX_NESTING)
        return too_deep(parser);

    const Expr *expr = parse_binary(parser, 0);
    if (accept(parser, '?')) {
        const Expr *yes = parse_choice(parser);
        const Expr *no = accept(parser, ':') ? parse_choice(parser) : expected(parser, "':'");
        expr = make(parser, EXPR_CHOOSE, 3, (const Expr *[]){expr, yes, no});
    }
    parser->depth--;
    return expr;
}

const Expr *expr_parse(Arena *arena, const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Parser parser = {.arena = arena, .at = text, .error = &cause};

    if (strlen(text) > LONGEST_EXPRESSION) {
        fail(error, "the expression is longer than the limit of %d characters", LONGEST_EXPRESSION);
        return NULL;
    }
    const Expr *expr = parse_choice(&parser);
    if (peek(&parser))
        expected(&parser, "an operator");
    if (!cause)
        return expr;
    fail(error, "%s", cause->message);
    return NULL;
}

bool is_identifier(const char *text)
{
    const char *at = text;
    while (g_ascii_isalnum(*at) || *at == '_')
        at++;
    return at > text && !*at && !g_ascii_isdigit(*text);
}

Value value_of_text(const char *text)
{
    Value value = {.text = text};
    char *end = NULL;

    if (g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0) {
        value.number = g_ascii_tolower(*text) == 't';
        return value;
    }
    errno = 0;
    value.number = g_ascii_strtoll(text, &end, 10);
    if (end == text || *end || errno == ERANGE)
        value.kind = VALUE_TEXT;
    return value;
}
