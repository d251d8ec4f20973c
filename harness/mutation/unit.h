/* A program as libclang has parsed it. Places are byte offsets into its text. */
#pragma once

#include "mutation/edits.h"
#include "source/libclang.h"

typedef struct {
    size_t start, end;
} Span;

typedef struct {
    Span span;
    CXTokenKind kind;
    char *text;
} Token;

typedef struct {
    Libclang clang;
    CXIndex index;
    CXTranslationUnit parsed;
    CXFile file;
    const char *source;
    GArray *tokens;      /* but no comments */
    GArray *expansions;  /* the Span of each use of a macro */
    GArray *functions;   /* the CXCursor of each definition that the kernels reach, them first */
    size_t kernel_count; /* of those */
    const char **owners; /* for each byte of live code, its function or macro; else NULL */
    GArray *edits;
    Arena *arena;
} Unit;

Span unit_span(const Unit *unit, CXCursor cursor);

/* Where a declaration's name stands. */
size_t unit_name_offset(const Unit *unit, CXCursor cursor);

/* The Span of each branch that the preprocessor left out. */
GArray *unit_skipped(const Unit *unit);

/* The children (CXCursor) of `cursor`. */
GArray *unit_children(const Unit *unit, CXCursor cursor);

/* The index of the first token that starts at or after `offset`. */
size_t unit_token_from(const Unit *unit, size_t offset);

/* An empty one past either end. */
const Token *unit_token(const Unit *unit, size_t index);

/* Whether all of `span` comes out of one use of a macro. */
bool unit_is_expanded(const Unit *unit, Span span);

/* Adds an edit, unless the span is not all live code. */
void unit_edit(Unit *unit, const char *kind, Span span, const char *replacement);

/* reach.c: sets `functions`, `expansions` and `owners`. */
void unit_find_live_code(Unit *unit, const GPtrArray *kernels);

/* token_edits.c: those that need only tokens, and so also apply inside macros. */
void unit_edit_tokens(Unit *unit);
bool token_is_barrier(const Token *token);

/* tree_edits.c: those that need the syntax tree. */
void unit_edit_trees(Unit *unit);
