/* The kinds of finding, and the rules that each has. A new kind or rule is added here and in
 * rules.c, and nowhere else in C. Results hold their ids, which therefore never change. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    KIND_MISMATCH,
    KIND_UNSTABLE,
    KIND_OUT_OF_BOUNDS,
    KIND_DATA_RACE,
    KIND_BARRIER_DIVERGENCE,
    KIND_UNINITIALIZED,
    KIND_UNDEFINED_ARITHMETIC,
    KIND_DEADLOCK,
    KIND_OVER_LIMIT,
    KIND_HOST_RACE,
    KIND_BUILD_ERROR,
    KIND_API_ERROR,
    KIND_CRASH,
    KIND_TIMEOUT,
    KIND_COUNT
} Kind;

extern const char *const kind_names[KIND_COUNT];

/* A set of kinds has this bit for each. */
#define KIND_BIT(kind) (1U << (kind))

enum {
    /* What takes watching each access. */
    ACCESS_KINDS = KIND_BIT(KIND_DATA_RACE) | KIND_BIT(KIND_BARRIER_DIVERGENCE) |
                   KIND_BIT(KIND_UNINITIALIZED) | KIND_BIT(KIND_OUT_OF_BOUNDS),
    /* All that an audit can find at a line. */
    AUDIT_KINDS = ACCESS_KINDS | KIND_BIT(KIND_UNDEFINED_ARITHMETIC) | KIND_BIT(KIND_DEADLOCK),
    /* What the results and the guard zones alone can show. */
    PLAIN_KINDS = ((KIND_BIT(KIND_COUNT) - 1) & ~AUDIT_KINDS & ~KIND_BIT(KIND_OVER_LIMIT) &
                   ~KIND_BIT(KIND_HOST_RACE)) |
                  KIND_BIT(KIND_OUT_OF_BOUNDS),
};

/* The `preferred` kind if the set has it, and else the likeliest cause of the others. */
Kind kind_at_root(unsigned kinds, Kind preferred);

typedef enum {
    RULE_NONE, /* in results that name none */
    RULE_WRONG_ELEMENTS,
    RULE_WRONG_FOLD,
    RULE_UNREPRODUCIBLE,
    RULE_REORDERED_TIES,
    RULE_CHANGED_GAP,
    RULE_CHANGED_GUARD,
    RULE_SCRATCH_OVERRUN,
    RULE_OVERRUN,
    RULE_BAD_INDEX,
    RULE_NULL_POINTER,
    RULE_WILD_POINTER,
    RULE_DANGLING_POINTER,
    RULE_OUTSIDE_IMAGE,
    RULE_MISALIGNED_ACCESS,
    RULE_FORBIDDEN_ACCESS,
    RULE_MISSING_LOCAL_BARRIER,
    RULE_MISSING_GLOBAL_BARRIER,
    RULE_MISSING_IMAGE_BARRIER,
    RULE_WEAK_BARRIER,
    RULE_RACE_WITH_COPY,
    RULE_RACE_BETWEEN_GROUPS,
    RULE_NARROW_ATOMIC,
    RULE_MISSING_RELEASE,
    RULE_NARROW_RELEASE,
    RULE_MISSING_ACQUIRE,
    RULE_NARROW_ACQUIRE,
    RULE_RACE_PAST_HAND_OFF,
    RULE_DIVERGENT_BARRIER,
    RULE_DIVERGENT_CALL,
    RULE_DIVERGENT_ARGUMENTS,
    RULE_UNWAITED_COPY,
    RULE_UNWRITTEN_READ,
    RULE_UNWRITTEN_VALUE,
    RULE_MISSING_RETURN,
    RULE_UNSPECIFIED_VALUE,
    RULE_SIGNED_OVERFLOW,
    RULE_DEADLOCK,
    RULE_LOCK_STEP_DEADLOCK,
    RULE_OVER_LIMIT,
    RULE_CALL_OVER_LIMIT,
    RULE_OVERSIZED_PROGRAM,
    RULE_MISSING_WIDTH,
    RULE_MISALIGNED_SUB_BUFFER,
    RULE_MISSING_EXTENSION,
    RULE_ENDLESS_WAIT,
    RULE_UNORDERED_COMMANDS,
    RULE_USE_WHILE_MAPPED,
    RULE_CHANGED_SOURCE,
    RULE_CHANGED_DESTINATION,
    RULE_EARLY_USE,
    RULE_UNAWAITED_READ,
    RULE_USE_AFTER_UNMAP,
    RULE_WRITE_TO_READ_MAP,
    RULE_UNMAPPED_WRITE,
    RULE_USE_WITHOUT_MAP,
    RULE_FREED_IN_USE,
    RULE_FAILED_BUILD,
    RULE_FAILED_CALL,
    RULE_REFUSED_CALL,
    RULE_USE_AFTER_RELEASE,
    RULE_HANDLE_AS_VALUE,
    RULE_FAILED_LIBRARY_CALL,
    RULE_UNKNOWN_EVENT,
    RULE_INVALID_CALL,
    RULE_IMAGE_ACCESS,
    RULE_CRASH,
    RULE_CRASH_IN_USED_WORKER,
    RULE_UNREACHABLE,
    RULE_TIMEOUT,
    RULE_ENDLESS_LAUNCH,
    RULE_COUNT
} Rule;

typedef struct {
    const char *id;
    Kind kind;
    /* {name} stands for a fact, and {name:one|many} for the word that fits its number. A part in
     * brackets is left out if the text that it names is not known. */
    const char *wording;
    const char *cure; /* what most likely mends it; NULL if the wording says all that is known */
} RuleInfo;

extern const RuleInfo rule_table[RULE_COUNT];

/* What is known of a finding. Each text may be NULL. */
typedef struct {
    const char *kernel;
    const char *object;    /* a buffer, a variable, or an element of one */
    const char *space;     /* its address space */
    const char *access;    /* what was done to it */
    const char *what;      /* is wrong, in words that do not change with a case's sizes */
    const char *account;   /* of what happened, in words that may */
    const char *condition; /* under which alone it happened */
    int64_t code;          /* of an OpenCL error, or a signal */
    int64_t offset, size, count, total;
} Facts;

typedef struct {
    const char *name; /* in wordings and in results */
    size_t at;        /* in Facts */
} FactField;

/* Each ends with a NULL name. */
extern const FactField fact_texts[], fact_numbers[];

#define FACT_TEXT(facts, field) (*(const char **)((char *)(facts) + (field)->at))
#define FACT_NUMBER(facts, field) (*(int64_t *)((char *)(facts) + (field)->at))

char *rule_word(Rule rule, Facts facts);
