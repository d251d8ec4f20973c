/* A program of the user's that works out what a case must give. docs/references.md has what it gets
 * and what it must leave. */
#pragma once

#include "core/host_buffer.h"
#include "core/view.h"

#include <glib.h>

typedef struct {
    const char *const *command; /* ends with NULL */
    const char *folder;         /* in which it starts */
    const char *description;    /* the text of case.json */
    const char *helper;         /* that of clvet_reference.py */
    const View *inputs;         /* ends with one that has no type */
    const char *identity;       /* shared by the commands that differ only in a case's numbers */
} OutsideProgram;

/* Is told of a program before it runs. */
typedef void Announcer(const char *identity, const char *command);

/* Names the command on stderr, unless one of that identity has been named. */
Announcer outside_program_announce;

/* For a process whose stderr nobody sees. */
void outside_program_set_announcer(Announcer *function);

/* The elements of `output`, packed, for the caller to free. */
void *outside_program_run(const OutsideProgram *program, const View *output,
                          const HostBuffer *before, GError **error);
