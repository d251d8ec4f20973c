/* What it takes to compile a kernel file: a version of the language, extensions, and macros. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    GUESSED_MACRO = 32 /* the value of one that is no type */
};

typedef struct {
    char *options;   /* with which clang reads it */
    GString *macros; /* options for the macros that its host must define, with guessed values */
    GPtrArray *extensions;
    bool needs_version_2;
    char *error; /* clang's first, if the file still does not compile */
} Dialect;

/* `offered` are a device's extensions, or NULL. Fails only if the file cannot be preprocessed. */
bool dialect_find(const char *source, const char *options, const char *offered, Dialect *dialect,
                  GError **error);
void dialect_clear(Dialect *dialect);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dialect, dialect_clear)
