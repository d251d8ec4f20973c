#include "program/tokens.h"

#include <string.h>

/* Skips blanks, comments and joined line ends. Notes in `new_line` if a line ends among them. */
static const char *skip_space(const char *at, bool *new_line)
{
    for (;;) {
        if (g_ascii_isspace(*at)) {
            *new_line |= *at++ == '\n';
        } else if (at[0] == '\\' && at[1 + strspn(at + 1, " \t\r")] == '\n') {
            at = strchr(at, '\n') + 1;
        } else if (at[0] == '/' && at[1] == '/') {
            while (*at && (*at != '\n' || at[-1] == '\\'))
                at++;
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : strchr(at, '\0');
        } else {
            return at;
        }
    }
}

static bool is_in_name(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

/* To the preprocessor, all of `1.5e+3f` is one number. */
static const char *past_number(const char *at)
{
    while (is_in_name(*at) || *at == '.' || ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

/* A quote that is never closed, as in the prose of an #error, ends with its line. */
static const char *past_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == quote ? at + 1 : at;
}

static const char *past_sign(const char *at)
{
    static const char *const longer[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                         "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                         "*=",  "/=",  "%=",  "&=", "|=", "^=", "##"};
    for (size_t i = 0; i < G_N_ELEMENTS(longer); i++) {
        if (*at == *longer[i] && strncmp(at, longer[i], strlen(longer[i])) == 0)
            return at + strlen(longer[i]);
    }
    return at + 1;
}

static const char *past_token(const char *at, TokenKind *kind)
{
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]))) {
        *kind = TOKEN_NUMBER;
        return past_number(at);
    }
    if (*at == '"' || *at == '\'') {
        *kind = TOKEN_QUOTED;
        return past_quoted(at);
    }
    if (!is_in_name(*at)) {
        *kind = TOKEN_SIGN;
        return past_sign(at);
    }
    *kind = TOKEN_NAME;
    while (is_in_name(*at))
        at++;
    return at;
}

/* The brackets of a directive pair only with each other. */
static void pair_brackets(Tokens *tokens)
{
    g_auto(GQueue) in_code = G_QUEUE_INIT;
    g_auto(GQueue) in_directive = G_QUEUE_INIT;

    for (int i = 0; i < tokens->count; i++) {
        Token *token = &tokens->all[i];
        GQueue *open = token->in_directive ? &in_directive : &in_code;
        if (token->starts_line)
            g_queue_clear(&in_directive);
        if (strchr("([{", *token->text)) {
            g_queue_push_tail(open, token);
        } else if (strchr(")]}", *token->text) && !g_queue_is_empty(open)) {
            Token *opening = g_queue_pop_tail(open);
            opening->partner = i;
            token->partner = (int)(opening - tokens->all);
        }
    }
}

Tokens *tokens_read(const char *source)
{
    Tokens *tokens = g_new(Tokens, 1);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Token));
    Token token = {.starts_line = true, .partner = -1};

    tokens->texts = g_string_chunk_new(4096);
    for (const char *at = source; *(at = skip_space(at, &token.starts_line));) {
        const char *end = past_token(at, &token.kind);
        token.text = g_string_chunk_insert_len(tokens->texts, at, end - at);
        token.begin = (int)(at - source);
        token.end = (int)(end - source);
        if (token.starts_line)
            token.in_directive = *at == '#';
        g_array_append_val(all, token);
        token.starts_line = false;
        at = end;
    }
    tokens->count = (int)all->len;
    tokens->all = (Token *)(void *)g_array_free(all, FALSE);
    pair_brackets(tokens);
    return tokens;
}

void tokens_free(Tokens *tokens)
{
    g_string_chunk_free(tokens->texts);
    g_free(tokens->all);
    g_free(tokens);
}

const Token *token_at(const Tokens *tokens, int index)
{
    static const Token none = {
        .text = "", .begin = G_MAXINT, .end = G_MAXINT, .starts_line = true, .partner = -1};
    return index >= 0 && index < tokens->count ? &tokens->all[index] : &none;
}

bool token_is(const Tokens *tokens, int index, const char *text)
{
    return strcmp(token_at(tokens, index)->text, text) == 0;
}

int token_from(const Tokens *tokens, int offset)
{
    int low = 0;
    for (int high = tokens->count; low < high;) {
        int middle = (low + high) / 2;
        if (tokens->all[middle].begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int token_ending_line(const Tokens *tokens, int index)
{
    while (!token_at(tokens, index + 1)->starts_line)
        index++;
    return index;
}

const char *token_directive(const Tokens *tokens, int index)
{
    const Token *sign = token_at(tokens, index);
    const Token *word = token_at(tokens, index + 1);
    return sign->in_directive && sign->starts_line && !word->starts_line ? word->text : "";
}

int token_local_array(const Tokens *tokens, int index)
{
    if (!token_is(tokens, index, "local") && !token_is(tokens, index, "__local"))
        return -1;
    /* Parentheses are an attribute's. */
    while (token_at(tokens, index)->kind == TOKEN_NAME || token_is(tokens, index, "("))
        index = MAX(index, token_at(tokens, index)->partner) + 1;
    return token_is(tokens, index, "[") ? index : -1;
}

bool tokens_have(const Tokens *tokens, const char *text)
{
    for (int i = 0; i < tokens->count; i++) {
        if (token_is(tokens, i, text))
            return true;
    }
    return false;
}
