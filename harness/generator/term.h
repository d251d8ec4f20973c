/* A generated program as a tree. Expressions mean what they mean in OpenCL C. */
#pragma once

#include "generator/generator.h"

enum {
    MOST_VARIABLES = 96,
    MOST_ITEMS = 256, /* in a group */
    MEMBERS = 4,      /* of a private array, vector or struct */
    PARTS = 4,
};

typedef struct Term Term;

typedef enum {
    SPACE_LOCAL,
    SPACE_GLOBAL,
    SPACE_PRIVATE,
    SPACE_PARAMETER
} Space;

typedef enum {
    AS_SCALAR,
    AS_ARRAY, /* in local memory, it has an element for each item */
    AS_VECTOR,
    AS_STRUCT
} Aggregate;

typedef struct {
    unsigned index;
    Space space;
    Aggregate aggregate;
    const Type *types[MEMBERS]; /* they differ only in a struct */
    bool is_counter;            /* a loop declares it */
    bool is_argument;           /* of a local array */
    bool is_input;              /* global memory that starts with data; the rest starts as 0 */
    Term *value;                /* of a parameter */
} Variable;

typedef enum {
    ASSIGN,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    /* These give a truth value. */
    LESS,
    AT_MOST,
    ABOVE,
    AT_LEAST,
    EQUAL,
    UNEQUAL,
    BOTH,
    EITHER,
    /* These are functions, whose arguments and result have the term's type. */
    MINIMUM,
    MAXIMUM,
    ROTATE,
    MULTIPLY_HIGH,
    ADD_SATURATED,
    FUSED_MULTIPLY_ADD,
    POPULATION,
    LEADING_ZEROS,
    OPERATOR_COUNT
} Operator;

typedef enum {
    ID_ITEM, /* in its group, counted through all dimensions */
    ID_SIZE,
    ID_GROUP,
    ID_GLOBAL,
    ID_LITERAL_SIZE, /* the group's size as a number */
    ID_X,            /* the local id along one dimension */
    ID_Y,
    ID_Z,
    ID_LANE, /* these take the place of the last three in a program with sub-groups */
    ID_SUB_GROUP,
    ID_LANES, /* of the item's own sub-group */
} Id;

typedef enum {
    COLLECTIVE_REDUCE,
    COLLECTIVE_INCLUSIVE_SCAN,
    COLLECTIVE_EXCLUSIVE_SCAN,
    COLLECTIVE_ALL,
    COLLECTIVE_ANY,
    /* These name a lane. */
    COLLECTIVE_BROADCAST,
    COLLECTIVE_SHUFFLE, /* the only one that part of a sub-group may call */
} Collective;

/* The comments give the `parts`. A part that is a statement is the first of a list. */
typedef enum {
    TERM_NUMBER,
    TERM_ID,
    TERM_PLACE,     /* an array's index; `number` is the member of a vector or struct */
    TERM_OPERATION, /* the operands */
    TERM_NEGATION,  /* the operand */
    TERM_CAST,      /* the operand */
    TERM_CHOICE,    /* condition, then, else */

    TERM_ASSIGNMENT, /* place, value */
    TERM_ATOMIC,     /* place, value */
    TERM_SWIZZLE,    /* a value for each lane of a vector; `number` has two bits for each lane */
    TERM_COLLECTIVE, /* place, value, lane; `number` is the Collective */
    TERM_SUB_GROUP_BARRIER, /* with a local fence */
    TERM_BARRIER,           /* `number` has a bit for each Space that it fences */
    TERM_IF,                /* condition, then, else */
    TERM_LOOP,   /* first value, condition, next value, body; `number` is 1 for do-while */
    TERM_SWITCH, /* selector, cases */
    TERM_CASE,   /* body */
    TERM_HELPER, /* body, which goes into a function of its own */
    TERM_BREAK,
    TERM_CONTINUE,
    TERM_RETURN,
} TermKind;

struct Term {
    TermKind kind;
    unsigned serial; /* by which an edit names it */
    Operator op;
    int64_t number;
    const Type *type;
    Variable *variable;
    Term *parts[PARTS];
    Term *next;
};

typedef struct {
    Arena *arena;
    Term *body;
    unsigned terms;
    Variable *variables[MOST_VARIABLES];
    unsigned variable_count;
    unsigned dims;
    size_t local[3], groups[3];
    unsigned width;      /* of a sub-group, or 0 in a program that uses none */
    uint64_t input_seed; /* with 0, the input counts from 1 */
    const Type *id_type;
    bool inline_ids, restricted, requires_size, unoptimised;
} Tree;

static inline size_t tree_items(const Tree *tree)
{
    return tree->local[0] * tree->local[1] * tree->local[2];
}

static inline size_t tree_groups(const Tree *tree)
{
    return tree->groups[0] * tree->groups[1] * tree->groups[2];
}

static inline bool is_real(const Type *type)
{
    return type->kind == TYPE_FLOAT;
}

static inline bool is_statement(const Term *term)
{
    return term->kind >= TERM_ASSIGNMENT;
}

/* Whether its first part is a place that it writes. */
static inline bool is_store(const Term *term)
{
    return term->kind == TERM_ASSIGNMENT || term->kind == TERM_ATOMIC ||
           term->kind == TERM_COLLECTIVE;
}

/* ---- term.c ---- */

/* A copy of `term` in the tree's arena, with a serial. */
Term *term_new(Tree *tree, Term term);
const Type *term_type(const Tree *tree, const Term *term);
const Type *place_type(const Term *place);
/* C's integer promotion, and its usual arithmetic conversions. */
const Type *type_promoted(const Type *type);
const Type *type_common(const Type *a, const Type *b);

/* What some statements mention. */
typedef struct {
    Variable *in_order[MOST_VARIABLES];
    unsigned count;
    bool used[MOST_VARIABLES], written[MOST_VARIABLES], counted[MOST_VARIABLES];
    unsigned ids, kinds; /* a bit for each Id, and for each TermKind */
    bool uses_doubles, uses_shuffles;
} Uses;

void uses_add(Uses *uses, const Term *term);
Uses uses_of_list(const Term *first);

/* ---- arithmetic.c. A result without a type is undefined, or may differ between devices. ---- */

typedef struct {
    const Type *type;
    uint64_t bits;
} Scalar;

Scalar scalar_convert(Scalar value, const Type *type);
bool scalar_is_true(Scalar value);
/* `type` is that of a function. */
Scalar scalar_operate(Operator op, const Type *type, const Scalar operands[3]);

/* ---- collectives.c ---- */

/* What each lane brings to a call. The value of a lane that stays away has no type. */
typedef struct {
    const Scalar *values;
    const uint64_t *sources; /* the lanes that they name, or zeros */
    size_t size;
} SubGroup;

/* Of the value that the function takes. */
const Type *collective_type(const Term *call);
/* It has no type if the call is undefined. */
Scalar collective_result(const Term *call, const SubGroup *sub_group, size_t lane);

/* ---- The stages, in order: draw_program.c, edits.c, interpreter.c, printer.c ---- */

void tree_draw(Tree *tree, uint64_t seed);

/* False if an edit does not apply. */
bool tree_edit(Tree *tree, const char *edits);
const char **tree_list_edits(const Tree *tree);

/* By the variables' index, for those in global memory and for parameters. */
typedef struct {
    void *before[MOST_VARIABLES], *after[MOST_VARIABLES];
    uint64_t counts[MOST_VARIABLES];
    uint64_t operations;
} Interpretation;

/* False if the program races, diverges, does anything undefined or inexact, or changes nothing. */
bool tree_interpret(const Tree *tree, Interpretation *result);

/* `names` gets each variable's name. The kernel's parameters are in the order of `uses`. */
char *tree_print(const Tree *tree, const Uses *uses, const char *names[MOST_VARIABLES]);
bool variable_is_kernel_argument(const Variable *variable);
