#include "supervisor/waivers.h"
#include "commands/command.h"
#include "support/error.h"

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    bool ok = options_parse(&options, command, 0, NULL, argv, error) &&
              (options.query.suites || fail(error, "clvet waivers needs a results file")) &&
              waivers_print_draft(options.query.suites, error);
    return ok ? EXIT_PASSED : EXIT_UNANSWERED;
}

const Command command_waivers = {
    "waivers", "RESULTS...", "Prints a starting list of waivers for the failures in results files.",
    "clvet waivers nightly.jsonl > waivers.yaml\n      then: clvet run --waivers waivers.yaml",
    run};
