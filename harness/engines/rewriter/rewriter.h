/* The parts of the rewriter. It first learns the program's functions and variables, then which
 * values differ between work-items, then which statements could part a group around a barrier. Last
 * it walks the tree in the order of the text, and adds the edits that put the checks in. */
#pragma once

#include "engines/rewriter/rewrite.h"
#include "program/edits.h"

#include "checker/state.h"

typedef struct {
    const Ast *definition;
    CheckedKernel *kernel; /* NULL for a helper */
    GPtrArray *variables;
    GPtrArray *calls; /* each call in it */
    GArray *splits;   /* pairs of offsets (int), between which the group may be split */
    bool is_kernel, is_called, has_goto;
    bool returns_varying, called_when_split;
    const char *obstacle;
    int doubt, poll; /* these three as in CheckedKernel */
    unsigned synchronization;
    bool takes_ballots;
} Function;

typedef struct {
    const Ast *declaration;
    Function *function; /* NULL at program scope */
    unsigned number;
    int slot;         /* -1 if it has none */
    bool escapes;     /* its address is taken, or it is used as a pointer */
    bool is_followed; /* a pointer, whose origin is kept in clv_fromN */
    bool is_flagged;  /* private and without an initialiser, so clv_writtenN says what is written */
    bool is_untracked; /* it would need those flags, but cannot have them */
    bool is_varying;
} Variable;

typedef enum {
    BALLOT_NONE,
    BALLOT_AGREE, /* its condition surely decides whether a barrier is reached */
    BALLOT_SPLIT, /* it may */
} Ballot;

/* What a statement needs, where the items of a group may go different ways in it. */
typedef struct {
    unsigned number;
    Ballot ballot;
    bool defers;        /* jumps out of it wait at its end, for a ballot */
    bool splits_rest;   /* a barrier only may come in what those leave out */
    bool rejoins;       /* items that such a jump has split meet again at its end */
    bool is_presumed;   /* as in Site */
    GPtrArray *jumps;   /* one of each kind that has been deferred */
    const Ast *barrier; /* the one that is at stake */
} Guard;

typedef struct {
    const Tree *tree;
    Rewritten *result;
    GHashTable *functions, *variables; /* by their first declarations */
    GHashTable *varying;               /* the nodes whose value or flow differs between items */
    GHashTable *syncs;                 /* nodes, to the first barrier in each */
    GHashTable *guards;                /* by node */
    GHashTable *kept; /* pointers whose origins are in clv_keptN, to N; of the function at hand */
    GPtrArray *all_functions, *globals;
    bool has_packing, searches;
    Arena arena;

    TextEdits *edits;
    int cursor; /* where the next edit goes */
    Function *function;
    bool as_kernel; /* a kernel that is also called is written twice */
    bool unevaluated;
} Rewriter;

/* ---- outline.c ---- */

void outline_read(Rewriter *rewriter);

/* These return NULL for anything else than a variable's name, or a call of a function with a body.
 */
Variable *variable_named(const Rewriter *rewriter, const Ast *node);
Function *function_called(const Rewriter *rewriter, const Ast *call);

Variable *variable_declared(const Rewriter *rewriter, const Ast *declaration);

/* Whether its flag clv_writtenN is one word for all of it, and not one for each byte. */
bool has_single_flag(const Variable *variable);

/* The bytes of a number or a vector, or of such an element of an array; otherwise 0. */
unsigned element_size(const CType *type);

/* ---- uniformity.c, guards.c ---- */

void uniformity_find(Rewriter *rewriter);
bool is_varying(const Rewriter *rewriter, const Ast *node);

void guards_find(Rewriter *rewriter);

/* Whether it is a call that all items of a group must make together. */
bool is_collective(const Ast *node);

/* Whether the group may be split there, so that a barrier must not be taken unasked. */
bool may_be_split(const Function *function, const Ast *node);

/* The next statement around `inner` at whose end `jump` waits, or NULL. */
const Ast *deferring_statement(const Rewriter *rewriter, const Ast *jump, const Ast *inner);

/* ---- Writing (output.c) ---- */

/* These move the cursor forward. The first keeps the text that it passes, and the second drops it.
 */
void copy_to(Rewriter *rewriter, int offset);
void skip_to(Rewriter *rewriter, int offset);
void emit(Rewriter *rewriter, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Copies the text up to the node's start or end, and then writes. */
void emit_before(Rewriter *rewriter, const Ast *node, const char *format, ...) G_GNUC_PRINTF(3, 4);
void emit_after(Rewriter *rewriter, const Ast *node, const char *text);

/* Returns the new site's number. */
unsigned add_site(Rewriter *rewriter, const Ast *node, const char *name);

/* The same for a site at which the checks may meet `what`, which they cannot decide. */
unsigned add_doubtful_site(Rewriter *rewriter, const Ast *node, const char *what);

/* Puts in doubt each launch of a kernel that has or calls the function at hand. */
void add_doubt(Rewriter *rewriter, const Ast *node, const char *what);

/* Makes the function at hand, and each kernel that calls it, one that cannot be rewritten. */
void add_obstacle(Rewriter *rewriter, const Ast *node, const char *what);

/* ---- statements.c, expressions.c, arithmetic.c, builtins.c, assembly.c ---- */

void walk(Rewriter *rewriter, const Ast *node);
void walk_children(Rewriter *rewriter, const Ast *node);
void walk_expression(Rewriter *rewriter, const Ast *node);

/* For a pointer whose origin the caller passes on or checks against. */
void walk_pointer(Rewriter *rewriter, const Ast *node);

/* Likewise if the node is a pointer, and otherwise as walk(). */
void walk_operand(Rewriter *rewriter, const Ast *node);

/* `how` is a set of CLV_ kinds. */
void walk_access(Rewriter *rewriter, const Ast *lvalue, unsigned how);

void walk_builtin(Rewriter *rewriter, const Ast *call);
void walk_assembly(Rewriter *rewriter, const Ast *statement);

/* Writes a call's argument in parentheses. */
void walk_argument(Rewriter *rewriter, const Ast *node);

/* Returns false, and writes nothing, for an operation that has a result for all operands. */
bool walk_arithmetic(Rewriter *rewriter, const Ast *node);

/* Says that an atomic or volatile read may be waiting for another group. */
void add_poll(Rewriter *rewriter, const Ast *read);

/* ---- origins.c ---- */

/* The array that a pointer was derived from. */
typedef struct {
    enum {
        ORIGIN_LOST,
        ORIGIN_NOWHERE, /* the pointer is null */
        ORIGIN_VARIABLE,
        ORIGIN_FOLLOWED, /* it is that of the pointer in `variable` */
        ORIGIN_KEPT,     /* it is put aside when `source` is worked out */
    } kind;
    const Variable *variable;
    const Ast *source;
} Origin;

Origin find_origin(const Rewriter *rewriter, const Ast *pointer);

/* Declares a variable for each origin that a function's body puts aside. */
void declare_kept_origins(Rewriter *rewriter, const Ast *node);

/* Expressions of the type clv_Origin, which the rewriter owns. They have no side effects, and hold
 * once the pointer has been worked out. */
const char *origin_of_pointer(Rewriter *rewriter, const Ast *pointer);
const char *origin_of_lvalue(Rewriter *rewriter, const Ast *lvalue);
const char *origin_of_variable(Rewriter *rewriter, const Variable *variable);

/* The operand from which a pointer has its origin, or NULL. */
const Ast *origin_operand(const Rewriter *rewriter, const Ast *pointer);

/* Whether an assignment to a followed pointer could leave it pointing into a block that ends. */
bool may_dangle(const Rewriter *rewriter, const Ast *assignment);

/* Where a pointer points. */
Space pointer_space(const Ast *pointer);

/* That space's keyword, for the name of a check. */
const char *checked_space(Rewriter *rewriter, const Ast *pointer);
