/* The tokens of a source as it is written, with its directives and all branches of its conditions.
 * Reading them needs no clang. Places are byte offsets into the source. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TOKEN_NONE, /* past either end */
    TOKEN_NAME, /* a keyword too */
    TOKEN_NUMBER,
    TOKEN_QUOTED, /* a string or a character */
    TOKEN_SIGN,
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    int begin, end;
    bool starts_line; /* a backslash at the end of a line joins it to the next */
    bool in_directive;
    int partner; /* of a bracket, the index of the one that it pairs with; otherwise -1 */
} Token;

typedef struct {
    Token *all; /* comments are left out */
    int count;
    GStringChunk *texts;
} Tokens;

Tokens *tokens_read(const char *source);
void tokens_free(Tokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tokens, tokens_free)

/* Any index will do. */
const Token *token_at(const Tokens *tokens, int index);
bool token_is(const Tokens *tokens, int index, const char *text);

/* The index of the first token that begins at or after `offset`. */
int token_from(const Tokens *tokens, int offset);

/* The index of the last token in the same line. */
int token_ending_line(const Tokens *tokens, int index);

/* The word of the directive that starts with this token, such as "define"; otherwise empty. */
const char *token_directive(const Tokens *tokens, int index);

/* If `local TYPE NAME[` starts with this token, the index of its bracket; otherwise -1. */
int token_local_array(const Tokens *tokens, int index);

bool tokens_have(const Tokens *tokens, const char *text);
