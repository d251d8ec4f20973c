/* What a program uses. */
#pragma once

#include "program/tokens.h"
#include "program/tree.h"

typedef enum {
    USE_ASSEMBLY,
    USE_ATOMICS,
    USE_POLLING, /* volatile memory, or atomics of the kinds that can wait for a value */
    USE_GROUPS,  /* anything by which the size of a work-group can change a result */
    USE_SUB_GROUPS,
    USE_REAL_IDS, /* see TRAIT_BY_REAL_ID */
    USE_EXCHANGES,
    USE_STRIDED_COPIES,
} Use;

bool builtin_has_use(const Builtin *builtin, Use use);

/* Also for a keyword. Inline assembly may be an atomic, or go by the real ids. */
bool name_has_use(const char *name, Use use);

/* Whether any name in the source has it, in a dead branch or an unused macro too. This needs no
 * clang. */
bool source_may_use(const char *source, Use use);

/* Whether it names an attribute that sets the size of a kernel's sub-groups. */
bool source_requires_width(const char *source);

/* Whether it may use sub-groups, and leaves their size to the compiler. */
bool source_leaves_width_open(const char *source);

/* Adds to these definitions (Ast) each one that they reach by calls. */
void functions_add_callees(GPtrArray *functions);

/* Whether it declares a variable in local memory. */
bool ast_is_local_variable(const Ast *node);
