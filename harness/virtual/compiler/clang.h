/* Runs the user's clang, which turns OpenCL C into LLVM bitcode. */
#pragma once

#include "base/support.h"
#include "compiler/program.h"

typedef struct {
    char *path;
    unsigned version; /* the major one */
    char *trouble;    /* NULL if it can be used */
} Clang;

/* It is looked for at the first call. */
const Clang *the_clang(void);

typedef struct {
    BuildStatus status;
    char *bitcode; /* NULL unless it is done */
    size_t size;
    char *log;
} Compilation;

Compilation clang_compile(const char *source, const char *options, const Header *headers,
                          size_t header_count);
