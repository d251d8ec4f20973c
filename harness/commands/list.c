#include "commands/command.h"
#include "support/error.h"

#include <stdio.h>

static void print_cases(const GPtrArray *cases, bool groups_only)
{
    for (guint i = 0; i < cases->len; i++) {
        const Case *subject = cases->pdata[i];
        const Group *group = subject->group;
        if (groups_only && i > 0 && ((const Case *)cases->pdata[i - 1])->group == group)
            continue;
        g_autofree char *line = groups_only ? g_strjoin("/", group->suite->name, group->name, NULL)
                                            : g_strdup(subject->id);
        puts(make_printable(line));
    }
}

static bool print_programs(const GPtrArray *cases, uint64_t seed, GError **error)
{
    for (guint i = 0; i < cases->len; i++) {
        const Case *subject = cases->pdata[i];
        g_autoptr(Plan) plan = plan_to_show(subject->group, subject->plain_id, seed, error);
        if (!plan || !plan->generated)
            return fail(error, "--print-programs is for generated programs, and %s is none",
                        subject->id);

        const Range *range = &plan->generated->range;
        g_autofree char *id = make_printable(g_strdup(subject->id));
        printf("// %s: %zu x %zu x %zu items in groups of %zu x %zu x %zu\n%s\n", id,
               range->global[0], range->global[1], range->global[2], range->local[0],
               range->local[1], range->local[2], plan->generated->source);
    }
    return true;
}

static void print_builtins(void)
{
    g_auto(GStrv) names = suite_builtins();
    for (char **name = names; *name; name++)
        puts(*name);
}

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    gboolean audit = FALSE;
    gboolean groups = FALSE;
    gboolean suites = FALSE;
    gboolean programs = FALSE;
    const GOptionEntry own[] = {
        {"audit", 0, 0, G_OPTION_ARG_NONE, &audit, "Only the cases that audit takes", NULL},
        {"groups", 0, 0, G_OPTION_ARG_NONE, &groups, "Print suite/group, once each", NULL},
        {"suites", 0, 0, G_OPTION_ARG_NONE, &suites, "Print only the built-in suites' names", NULL},
        {"print-programs", 0, 0, G_OPTION_ARG_NONE, &programs,
         "Print each generated program's kernel", NULL},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &options.typed.seed,
         "The seed of those programs (default 1)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    Takes takes = TAKES_SOURCE | TAKES_CASES | TAKES_SHARD | TAKES_SWEEP | TAKES_ENGINE;
    if (!options_parse(&options, command, takes, own, argv, error))
        return EXIT_UNANSWERED;
    if (suites) {
        print_builtins();
        return EXIT_PASSED;
    }

    options.query.engine = audit ? options.auditor : NULL;
    g_autoptr(Selection) selection = selection_make(&options.query, error);
    g_autoptr(GPtrArray) cases =
        selection ? selection_shard(selection, NULL, options.shard, NULL, error) : NULL;
    if (!cases)
        return EXIT_UNANSWERED;
    if (programs)
        return print_programs(cases, options.how.attempt.seed, error) ? EXIT_PASSED
                                                                      : EXIT_UNANSWERED;
    print_cases(cases, groups);
    return EXIT_PASSED;
}

const Command command_list = {
    "list", "[SUITE...]",
    "Prints the ids of the selected cases; needs no device.\n"
    "A SUITE is a built-in name or a .yaml file; with none, all built-in suites are meant.",
    "clvet list bitonic --case '*pattern=nan*'\n      lists the bitonic cases with NaN keys", run};
