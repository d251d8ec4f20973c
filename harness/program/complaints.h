/* What keeps clang from compiling a program. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    size_t count;
    char *first;                         /* in clang's words; NULL if there is none */
    GStrv unknown_types, unknown_values; /* the names that nothing declares */
} Complaints;

/* Replaces what `complaints` holds, which may be all zeros. Fails only if clang does not run. */
bool complaints_read(const char *source, const char *options, Complaints *complaints,
                     GError **error);
void complaints_clear(Complaints *complaints);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Complaints, complaints_clear)
