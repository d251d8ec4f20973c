/* The texts that a program was made from. They go into its binary, so that a finding has its lines
 * even if the application keeps binaries in a cache. */
#pragma once

#include "base/support.h"

/* As log.h describes them. One that is all zeros is empty, and free(texts.bytes) ends it. */
typedef struct {
    char *bytes;
    size_t size;
    uint64_t number; /* 0 until the log has them */
} Texts;

void texts_append(Texts *texts, const void *bytes, size_t size);
void texts_add_header(Texts *texts, const char *name, const char *text);

/* Makes `source` the only text. Returns what the compiler is to get, for the caller to free. */
char *texts_set_source(Texts *texts, const char *source);
