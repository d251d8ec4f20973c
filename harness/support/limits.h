/* What a suite may ask for. docs/suite-format.md states each of these. */
#pragma once

#include <stdint.h>

enum {
    MAX_FILE_BYTES = 4 << 20,    /* a suite, waiver list or kernel file */
    MAX_SOURCE_BYTES = 16 << 20, /* a program with its includes put in */
    MAX_INCLUDES = 10000,        /* files put into one program, counting each time */
    MAX_DIRECTIVES = 100000,     /* lines with a # in one program, likewise */
    MAX_NESTING = 64,            /* YAML collections, expressions, let chains and includes */
    MAX_NODES = 500000,          /* YAML values, counting each alias as what it stands for */
    BYTES_PER_NODE = 64,         /* a long value counts once more for each so many bytes */
    MAX_CASES = 1000000,         /* in one suite */
    MAX_ID_BYTES = 1024,
    MAX_STEPS = 100000,        /* launches, and loop turns, in one case */
    MAX_ARGUMENTS = 300000,    /* over all the launches of one case */
    MAX_OPERATIONS = 10000000, /* to plan one case; names and steps count as several */
    MAX_LIST_ITEMS = 4096,     /* in a list that `each` makes */
    MAX_BUFFERS = 256,
};

#define MAX_PLAN_BYTES (UINT64_C(48) << 20)    /* values and text worked out for one case */
#define MAX_BUFFER_BYTES (UINT64_C(256) << 30) /* all buffers of one case */
