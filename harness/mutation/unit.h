/* A program in which faults are being planted. */
#pragma once

#include "mutation/edits.h"
#include "program/tokens.h"
#include "program/tree.h"

typedef struct {
    int begin, end;
} Span;

typedef struct {
    const Tree *tree;     /* as written */
    const Tokens *tokens; /* of its text, which has no dead branches */
    GPtrArray *functions; /* the definitions that the kernels reach, them first */
    const char **owners;  /* for each byte of live code, its function or macro; else NULL */
    int *use_ends;        /* for each byte in a call of one of its macros, where that ends */
    GArray *edits;
    Arena *arena;
} Unit;

/* Adds an edit, unless the span is not all live code. */
void unit_edit(Unit *unit, const char *kind, Span span, const char *replacement);

/* reach.c: sets `functions`, `owners` and `use_ends`. `source` has the dead branches still. */
void unit_find_live_code(Unit *unit, const char *source, const GPtrArray *kernels);

/* Whether all of the node comes out of one use of a macro. */
bool unit_is_expanded(const Unit *unit, const Ast *node);

/* token_edits.c: those that need only tokens, and so also apply inside macros. */
void unit_edit_tokens(Unit *unit);
bool token_is_barrier(const Token *token);

/* tree_edits.c: those that need the syntax tree. */
void unit_edit_trees(Unit *unit);
