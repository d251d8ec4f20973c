/* Runs the user's clang, which turns OpenCL C into LLVM bitcode. */
#pragma once

#include "compiler/options.h"
#include "compiler/program.h"

typedef struct {
    char *path;
    unsigned version; /* the major one */
    char *trouble;    /* NULL if it can be used */
} Clang;

/* It is looked for at the first call. */
const Clang *the_clang(void);

/* What all runs for one program have in common. */
typedef struct {
    Words command;
    char *folder;  /* that has the program's headers, or NULL */
    bool wraps;    /* signed overflow is defined, by -fwrapv */
    bool is_quiet; /* warnings are not wanted, by -w */
} ClangJob;

typedef struct {
    BuildStatus status;
    char *output; /* bitcode, unless options ask for something else; NULL unless it is done */
    size_t size;
    char *log;
} ClangResult;

/* The result has only a status, and a log if that is not BUILD_DONE. The job must be ended either
 * way. */
ClangResult clang_begin(ClangJob *job, const char *options, const Header *headers,
                        size_t header_count);
void clang_end(ClangJob *job);

/* `more` has further options for clang. The second takes a text that has been preprocessed, and so
 * puts no declarations before it. */
ClangResult clang_compile(const ClangJob *job, const char *more, const char *source);
ClangResult clang_run(const ClangJob *job, const char *more, const char *text);

void clang_result_free(ClangResult *result);
