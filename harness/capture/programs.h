/* Makes one self-contained source of what a recorded program was built from. */
#pragma once

#include "capture/recording.h"
#include "program/tree.h"

struct CapturedProgram {
    char *source, *options;
    char *obstacle; /* why no suite can have it; else NULL */
    Tree *tree;
    bool was_parsed;
    bool casts_to_floats; /* whether it has a cast such as `(global float *)` */
};

CapturedProgram *captured_program_new(Recording *recording, const json_t *parts);
void captured_program_free(CapturedProgram *program);

/* What a parameter's type, or the type that it points to, stands for. Its scalar is NULL for a
 * struct, and for a typedef if there is no clang to ask. */
VectorType captured_program_type(CapturedProgram *program, const char *declared);

/* NULL if there is no clang, or the program is too large to be worth reading. */
const Tree *captured_program_tree(CapturedProgram *program);
