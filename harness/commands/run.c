/* `run` and `audit`, which differ only in their device. */
#include "commands/command.h"
#include "commands/session.h"

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    bool audit = command == &command_audit;
    Takes takes =
        TAKES_CASE_RUNS | (audit ? TAKES_LIMITS | TAKES_ENGINE | TAKES_GPU | TAKES_COVERAGE
                                 : TAKES_SWEEP | TAKES_SHAKE | TAKES_TRIAGE);
    g_auto(Options) options = {.audits = audit, .query.need_check = !audit};

    return options_parse(&options, command, takes, NULL, argv, error)
               ? session_run(&options, (FollowUp){0}, error)
               : EXIT_UNANSWERED;
}

const Command command_run = {
    "run", "[SUITE...]",
    "Runs cases on a device, and checks their results.\n"
    "A SUITE is a built-in name or a .yaml file; with none, all built-in suites are meant.\n"
    "The default device is the first GPU, or else the first device.",
    "clvet run bitonic --source my_sort.cl --require stable --device nvidia\n"
    "      holds your kernel to the bitonic contract, and to stability",
    run};

const Command command_audit = {
    "audit", "[SUITE...]",
    "Runs cases and watches each access, to find races and the like.\n"
    "It also finds divergent barriers, overruns, uninitialized values, undefined arithmetic and\n"
    "deadlocks, and checks results as run does. It uses clvet's virtual GPU, which needs no "
    "driver.\n"
    "With --device, the native engine audits on that device instead.",
    "clvet audit reduce --source my_reduce.cl\n      looks for races in your reduction", run};
