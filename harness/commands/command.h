/* The commands of the clvet program. Each is one file and a row in main.c. */
#pragma once

#include "commands/options.h"

typedef struct Command {
    const char *name;
    const char *arguments; /* as the usage line shows them */
    const char *summary;
    const char *example; /* a command line, and what it does */
    /* `argv` starts with the command's name. Having set `*error`, it returns EXIT_UNANSWERED, or
     * EXIT_FOUND if it found something first. */
    ExitStatus (*run)(const struct Command *command, char **argv, GError **error);
} Command;

extern const Command command_devices, command_list, command_run, command_audit, command_qualify,
    command_check, command_capture, command_init, command_bench, command_mutate, command_repro,
    command_report, command_compare, command_waivers, command_schema;
