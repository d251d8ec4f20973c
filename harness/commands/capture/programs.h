/* Makes one self-contained source of what a recorded program was built from. */
#pragma once

#include "commands/capture/recording.h"
#include "commands/init/probe.h"

typedef struct {
    char *source, *options; /* the first is NULL if a part is missing */
    Probe *probe;
    bool was_probed;
} CapturedProgram;

CapturedProgram *captured_program_new(Recording *recording, const json_t *parts);
void captured_program_free(CapturedProgram *program);

/* What a parameter's type, or the type that it points to, stands for. Its scalar is NULL for a
 * struct, and for a typedef if there is no clang to ask. */
VectorType captured_program_type(CapturedProgram *program, const char *declared);
