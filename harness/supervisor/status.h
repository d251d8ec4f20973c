/* The verdicts on cases, and what they add up to. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* From best to worst. */
typedef enum {
    STATUS_PASS,
    STATUS_SKIP,
    STATUS_XFAIL,
    STATUS_ERROR,
    STATUS_XPASS,
    STATUS_FAIL,
    STATUS_FLAKY,
    STATUS_TIMEOUT,
    STATUS_CRASH,
    STATUS_COUNT
} Status;

typedef enum {
    EXIT_PASSED = 0,
    EXIT_FOUND = 1,
    EXIT_UNANSWERED = 2
} ExitStatus;

const char *status_name(Status status);

/* STATUS_COUNT for a name that no status has. */
Status status_find(const char *name);

/* Whether the status says that something is wrong, rather than unknown or fine. */
bool status_is_failure(Status status);

/* The exit status for a run with so many cases of each status. */
ExitStatus exit_status(const size_t totals[STATUS_COUNT]);

/* The exit status for two runs together: a finding outranks an open question. */
ExitStatus exit_status_merge(ExitStatus a, ExitStatus b);
