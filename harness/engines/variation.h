/* What a GPU is free to choose about a launch: how wide its sub-groups are, and in which order its
 * groups and work-items run. A right kernel is right whatever it chooses. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    USUAL_SCHEDULE = 0,
    SCHEDULE_COUNT = 5,
};

typedef struct {
    unsigned width;    /* of a sub-group; 0 leaves it open */
    unsigned schedule; /* an index into `schedules` */
} Variation;

/* Which of the two a case can observe. */
typedef struct {
    bool width, schedule;
} Heeded;

typedef struct {
    const char *name;      /* in results */
    const char *constant;  /* in virtual/extension.h, whose value is this row's index */
    const char *condition; /* of a finding that shows first under it; NULL for the usual one */
} Schedule;

extern const Schedule schedules[SCHEDULE_COUNT];

/* A set of widths is their sum, since each is a power of two. The first of a set is the commonest
 * on real GPUs, or else the least; 0 if the set is empty. */
unsigned widths_first(uint64_t widths);

/* "8, 32 and 64", where `conjunction` is "and". */
char *widths_list(uint64_t widths, const char *conjunction);
