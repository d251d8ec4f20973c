/* A preprocessed OpenCL C program as clang understands it. */
#pragma once

#include "core/outcome.h"
#include "support/arena.h"

/* A node's members are as clang's JSON has them. A text that does not apply is empty. */
typedef struct Ast Ast;
struct Ast {
    const char *kind;
    const char *type; /* with typedefs resolved at the top level */
    const char *name; /* of a declaration, of what is referred to, or of a member */
    const char *op;   /* an operator, a cast's kind, or a storage class */
    uint64_t id;      /* of a declaration or label */
    uint64_t target;  /* what is referred or jumped to, or was declared before */
    int begin, end;   /* in the text; -1 if the node is not spelt there */
    int name_at;
    bool is_lvalue, is_arrow, is_inline;
    const Ast *parent;
    const Ast *initializer; /* of a variable; it is a child too */
    size_t count;
    const Ast **children;
};

typedef struct {
    char *text; /* without line markers */
    const Ast *root;
    GHashTable *typedefs;
    GArray *lines;
    GStrv arguments; /* with which clang understands it */
    Arena arena;
} Tree;

/* `preprocessed` is what `clang -E` wrote. `arguments`, which end with NULL, choose the language.
 */
Tree *tree_parse(const char *preprocessed, const char *const *arguments, GError **error);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* The file and line that a byte of the text came from. The tree owns the name. */
const char *tree_line(const Tree *tree, int offset, int64_t *line);

/* The node's text, for the caller to free. */
char *tree_text(const Tree *tree, const Ast *node);

/* Past a statement's last character, which may be a semicolon that its node leaves out. */
int tree_statement_end(const Tree *tree, const Ast *statement);

/* The type that a pointer points to, for the caller to free. */
char *tree_pointee(const Tree *tree, const Ast *pointer);

/* The size in bytes of each of these variables, for the caller to free. */
uint64_t *tree_sizes(const Tree *tree, const GPtrArray *variables, GError **error);

/* `kinds` are names with spaces between them. */
bool ast_is(const Ast *node, const char *kinds);
bool ast_is_op(const Ast *node, const char *kind, const char *op);

/* The first child of one of those kinds, or NULL. */
const Ast *ast_child(const Ast *node, const char *kinds);

const Ast *ast_without_parentheses(const Ast *node);

/* Also without implicit casts. */
const Ast *ast_bare(const Ast *node);

/* ---- Types, by their names (ast_types.c) ---- */

typedef enum {
    SPACE_LOCAL,
    SPACE_GLOBAL,
    SPACE_CONSTANT,
    SPACE_PRIVATE,
    SPACE_GENERIC,
} Space;

/* With two underscores in front. */
extern const char *const space_keywords[];

/* Where an object of this type lies. */
Space spelt_space(const char *type);

bool spelt_pointer(const char *type);
bool spelt_array(const char *type);

/* Whether the object itself has this qualifier. */
bool spelt_with(const char *type, const char *qualifier);

/* Of an array; 0 if it has none. */
uint64_t spelt_length(const char *type);

/* Of a vector; otherwise 0. */
unsigned spelt_lanes(const char *type);

/* Whether it is a number or a pointer. */
bool spelt_scalar(const char *type);

/* The type of a number or of a vector's lanes, for the caller to free. */
char *spelt_number(const char *type);

/* The bytes of a number or a vector, or of such an element of an array; otherwise 0. */
unsigned tree_element_size(const Tree *tree, const char *type);
