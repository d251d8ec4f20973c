/* A temporary folder, and perhaps a program that works in it, neither of which outlives this
 * process. A second process keeps them, and clears up when this one ends, even by SIGKILL. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Keeper Keeper;

typedef struct {
    char *const *command, *const *environment;
    const char *start_folder;
    unsigned most_seconds;
} KeptProgram;

/* A path in `parent` that nothing has, for keeper_new(). */
char *keeper_choose_folder(const char *parent, const char *prefix);

/* Makes `folder`, which must not exist. `program` may be NULL. */
Keeper *keeper_new(const char *folder, int mode, const KeptProgram *program, GError **error);

/* Runs the program, once, and then kills whatever that has started. `status` is as from waitpid().
 * Fails if the program takes too long. */
bool keeper_run(Keeper *keeper, int *status, GError **error);

/* The file behind the program's stderr. Its stdin and stdout lead nowhere. */
int keeper_errors(const Keeper *keeper);

/* Removes the folder with all that is in it, unless it has been renamed. */
void keeper_free(Keeper *keeper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keeper, keeper_free)
