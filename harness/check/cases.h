/* Sorts what the logs hold into cases: one for the host's code, and one for each kernel's name. */
#pragma once

#include "check/logs.h"
#include "check/program_texts.h"

typedef struct {
    char *id;
    const char *kernel; /* NULL for the host's code */
    uint64_t launches;
    bool is_checked; /* or else --kernel has left it out */
    Outcome outcome;
    GArray *counts; /* of each finding, a uint64_t */
} CheckedCase;

/* The first is the host's. The cases point into the logs. */
GPtrArray *cases_from_logs(const Logs *logs, ProgramTexts *programs, const char *suite);
