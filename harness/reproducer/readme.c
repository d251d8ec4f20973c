/* README.md: what the fault is, where it showed, and how to see it. */
#include "reproducer/reproducer.h"
#include "reproducer/template.h"
#include "source/flat_source.h"
#include "supervisor/driver_settings.h"
#include "support/shell.h"

#include <inttypes.h>

/* Text from users and drivers goes into code blocks, where Markdown leaves it alone. */
static void append_block(GString *text, const char *indent, const char *block)
{
    g_auto(GStrv) lines = g_strsplit_set(block ? block : "", "\r\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line)
            g_string_append_printf(text, "%s%s\n", indent, *line);
    }
}

static void append_place(GString *text, const Script *script, const Place *place)
{
    const char *file = place->file;
    const char *who = place->who;
    int64_t line = file ? flat_source_line(script->source, file, place->line) : 0;

    if (line)
        g_string_append_printf(text, "      kernel.cl:%" PRId64 "%s%s\n", line, who ? ": " : "",
                               who ? who : "");
    else
        append_block(text, "      ", who);
    append_block(text, "          ", place->source);
    if (place->caller) {
        g_string_append(text, "        called from\n");
        append_place(text, script, place->caller);
    }
}

static GString *describe_findings(const Specimen *specimen)
{
    const Outcome *outcome = &specimen->verdict.report.outcome;
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < outcome->finding_count; i++) {
        const Finding *finding = &outcome->findings[i];
        g_autofree char *headline =
            g_strconcat(kind_names[finding->kind], ": ", finding->message, NULL);
        append_block(text, "    ", headline);
        append_place(text, &specimen->plan->script, &finding->places[0]);
        append_place(text, &specimen->plan->script, &finding->places[1]);
        append_block(text, "      ", finding->detail);
        if (rule_table[finding->rule].cure)
            g_string_append_printf(text, "      to mend it, %s\n", rule_table[finding->rule].cure);
    }
    return text;
}

static GString *describe_conditions(const Failure *failure)
{
    const CaseOptions *how = &failure->how;
    ReplayKind replay = failure_replay(failure);
    const Engine *engine = how->setup.engine;
    GString *text = g_string_new("\n");

    if (replay == REPLAY_UNDER_OCLGRIND)
        g_string_append(text,
                        "The fault shows under Oclgrind, which the program starts by itself.\n");
    if (replay == REPLAY_WITH_CLVET)
        g_string_append_printf(text,
                               "Only %s shows the fault, so the program needs clvet: on the PATH, "
                               "or named in `CLVET`.\n"
                               "It audits `suite.yaml`, which has the launches.\n",
                               engine->title);
    if (replay == REPLAY_ON_DEVICE && engine->has_own_device)
        g_string_append_printf(text,
                               "Only %s shows the fault, so the program loads that driver from "
                               "where clvet has it.\n",
                               engine->title);
    if (how->attempt.shake != SHAKE_NONE)
        g_string_append(text, "The fault shows once `ids.h` has permuted the work-items' ids, so "
                              "the kernel relies on their order.\n");
    if (!engine->has_own_device)
        g_string_append(text,
                        "Set `REPRO_DEVICE` to part of a name to run it on another device.\n");
    return text;
}

static GString *describe_simulation(const Reproducer *reproducer, const char *obstacle)
{
    const Failure *failure = reproducer->failure;
    g_autofree char *options =
        g_strjoin(" ", "-cl-opt-disable", reproducer->specimen->plan->script.options,
                  failure->how.attempt.options, NULL);
    g_autoptr(GString) command = g_string_new("oclgrind-kernel --data-races --uninitialized");
    GString *text = g_string_new(NULL);

    shell_append_option(command, "--build-options", g_strchomp(options));
    shell_append(command, "kernel.sim");
    if (obstacle)
        g_string_printf(text, "There is no file for oclgrind-kernel, as %s.\n", obstacle);
    else
        append_block(g_string_assign(text, "This runs the same launch in Oclgrind and prints the "
                                           "outputs, but judges nothing:\n\n"),
                     "    ", command->str);
    return text;
}

static void set_line(json_t *words, const char *key, const char *text)
{
    g_autofree char *line = g_strdup(text ? text : "");
    json_set_text(words, key, g_strdelimit(line, "\r\n", ' '));
}

static GString *describe_triage(const Triage *triage)
{
    g_autofree char *witnesses = triage_list_witnesses(triage);
    GString *text = g_string_new(NULL);

    g_string_printf(text, "Suspect: **%s**. %c%s.\n%s", suspect_names[triage->suspect],
                    g_ascii_toupper(*triage->reason), triage->reason + 1, *witnesses ? "\n" : "");
    append_block(text, "    ", witnesses);
    return text;
}

char *readme_text(const Reproducer *reproducer, const char *no_simulation, bool is_short,
                  const Trial *trial)
{
    const Failure *failure = reproducer->failure;
    const Specimen *specimen = reproducer->specimen;
    g_autofree char *options = reproducer_options(reproducer, &specimen->plan->script);
    g_autoptr(json_t) words = json_object();

    set_line(words, "kind", kind_names[failure->kind]);
    set_line(words, "device", failure->device->name);
    set_line(words, "driver", failure->device->driver);
    set_line(words, "platform", failure->device->platform_version);
    g_auto(GStrv) settings = driver_settings(failure->device);
    g_autofree char *list = g_strjoinv(" ", settings);
    set_line(words, "settings", *list ? list : "none");
    set_line(words, "options", options);
    set_line(words, "case", specimen->plan->id);
    set_line(words, "version", CLVET_VERSION);
    set_line(words, "command", reproducer->command);
    json_set_text(words, "trial", trial->story);
    template_take(words, "conditions", describe_conditions(failure));
    g_autofree char *kernels = script_list_kernels(&specimen->plan->script, "`, `");
    json_object_set_new(words, "kernels",
                        kernels ? json_sprintf("`%s`", kernels) : json_string("a transfer"));
    template_take(words, "findings", describe_findings(specimen));
    json_object_set_new(words, "elements", json_sprintf("%" PRIu64, specimen_elements(specimen)));
    json_object_set_new(words, "original_elements",
                        json_sprintf("%" PRIu64 " element%s", reproducer->original_elements,
                                     reproducer->original_elements == 1 ? "" : "s"));
    template_take(words, "simulation", describe_simulation(reproducer, no_simulation));
    template_take(words, "triage", describe_triage(reproducer->triage));
    json_set_text(
        words, "host",
        is_short
            ? "`repro.c` has the launches, the input and the expected values."
            : "The launches and checks are at the end of `repro.c`, and the input is in `data/`.");
    return template_fill("README.md", words);
}
