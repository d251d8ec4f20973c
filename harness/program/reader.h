/* What the files that read a program share. */
#pragma once

#include "program/tree.h"

/* ---- places.c ---- */

/* Sets the tree's text and its lines. Unless it is kept as written, the text loses its line
 * markers, and its requests to unroll, which change no meaning. */
void places_read(Tree *tree, const char *text, bool as_written);

/* The place of the line with this number in the tree's text. */
SourcePlace place_of_line(const Tree *tree, uint64_t number);

/* The alignment that a `#pragma pack` allows at that offset; 0 for any. */
unsigned packing_at(const Tree *tree, int offset);

/* ---- type_names.c ---- */

/* The typedefs and tags that are in scope, while a program is read from its start to its end. */
typedef struct TypeNames TypeNames;

/* The types that it gives live in `arena`. */
TypeNames *type_names_new(Arena *arena);
void type_names_free(TypeNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TypeNames, type_names_free)

/* Leaving a scope takes the number that entering it gave. */
guint type_names_enter(const TypeNames *names);
void type_names_leave(TypeNames *names, guint scope);

void type_names_add_typedef(TypeNames *names, const char *name, const CType *type,
                            uint64_t alignment);

/* Returns the layout for the caller to fill in. */
Layout *type_names_add_tag(TypeNames *names, const char *tag, CTypeKind kind);

/* A struct or a union without a tag, whose layout has been filled in. */
void type_names_add_unnamed(TypeNames *names, const Layout *layout, CTypeKind kind);

/* The type that clang writes as `written`, and as `plain` without the typedefs at its top. Either
 * may be NULL. */
const CType *type_names_read(TypeNames *names, const char *written, const char *plain);

/* ---- types.c ---- */

/* What a declaration's `aligned` attribute asks for; 0 if it has none. */
uint64_t asked_alignment(const Ast *declaration);

void layout_record(Tree *tree, const Ast *record, bool is_union, Layout *layout);
