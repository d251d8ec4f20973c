/* How often the lines, branches and loops of kernels have run, added up by file. */
#pragma once

#include "support/json.h"

#include <stdbool.h>

typedef enum {
    COUNTED_LINE,   /* how often it ran */
    COUNTED_BRANCH, /* how often its condition was true, and how often false */
    COUNTED_LOOP,   /* how many turns it began, and how many of those were not its first */
    COUNTED_KINDS
} CountedKind;

typedef struct {
    CountedKind kind;
    unsigned line, column;
    unsigned index; /* tells apart the branches or loops of one macro */
    uint64_t counts[2];
} Counted;

typedef struct {
    char *path;
    char *source;        /* its text, or NULL */
    GHashTable *counted; /* a set of Counted, by kind and place */
} CoveredFile;

/* One thread at a time may use it, but any number may call coverage_add() and
 * coverage_add_json() at once. */
typedef struct Coverage Coverage;

Coverage *coverage_new(void);
void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

/* Adds the file if it is new. `source` may be NULL; the first text that a file gets stays. */
CoveredFile *coverage_file(Coverage *coverage, const char *path, const char *source);

void covered_file_add(CoveredFile *file, const Counted *counted);

/* Each CoveredFile, sorted by path. */
GPtrArray *coverage_files(const Coverage *coverage);

/* Each of its Counted, sorted by place. */
GPtrArray *covered_file_list(const CoveredFile *file);

/* The `coverage` of a results file; see docs/results.md. NULL if nothing has been counted. */
json_t *coverage_to_json(const Coverage *coverage);

void coverage_add(Coverage *coverage, const Coverage *other);

/* `json` may be NULL. */
void coverage_add_json(Coverage *coverage, const json_t *json);
