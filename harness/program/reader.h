/* What the files that read a program share. */
#pragma once

#include "program/tree.h"
#include "support/json.h"

enum {
    /* The JSON names a location's file only when it changes. So the program goes after more blanks
     * than clang's headers have bytes, and an offset alone tells whether it is the program's. */
    PADDING = 4 << 20,

    /* The first arguments of the annotations that stand for a kernel's attributes. */
    MARK_GROUP_SIZE = 0x636c7601,
    MARK_SUB_GROUP_SIZE = 0x636c7602,
};

/* ---- nodes.c ---- */

/* Sets the tree's root, functions and kernels. */
void nodes_read(Tree *tree, const json_t *json);

/* ---- places.c ---- */

/* Sets the tree's text and its lines. Unless it is kept as written, the text loses its line
 * markers, and its requests to unroll, which change no meaning. */
void places_read(Tree *tree, const char *source, bool as_written);

/* The place of the line with this number in the tree's text. */
SourcePlace place_of_line(const Tree *tree, uint64_t number);

/* The alignment that a `#pragma pack` allows at that offset; 0 for any. */
unsigned packing_at(const Tree *tree, int offset);

/* Up to and with the parenthesis that closes the first one. */
size_t length_with_parentheses(const char *text);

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

/* These leave the layout empty if they cannot work it out. */
void layout_record(Tree *tree, const Ast *record, bool is_union, Layout *layout);
void layout_enum(const Ast *declaration, Layout *layout);
