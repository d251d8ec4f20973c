#include "commands/command.h"
#include "plan/format.h"
#include "supervisor/waivers.h"

#include <stdio.h>

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    gboolean waivers = FALSE;
    const GOptionEntry own[] = {
        {"waivers", 0, 0, G_OPTION_ARG_NONE, &waivers, "That of waiver lists instead", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!options_parse(&options, command, 0, own, argv, error))
        return EXIT_UNANSWERED;

    g_autoptr(json_t) schema = waivers ? shape_schema(&shape_waivers, "clvet waiver list")
                                       : shape_schema(&shape_suite, "clvet suite");
    g_autofree char *text = json_dumps(schema, JSON_INDENT(2));
    puts(text);
    return EXIT_PASSED;
}

const Command command_schema = {
    "schema", "", "Prints the JSON Schema of suite files, for editors.",
    "clvet schema > suite.schema.json\n"
    "      then start a suite with: # yaml-language-server: $schema=suite.schema.json",
    run};
