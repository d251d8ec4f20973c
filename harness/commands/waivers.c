/* Writes a starting list of waivers from results. */
#include "commands/command.h"
#include "supervisor/results_reader.h"
#include "support/error.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    json_t *run;
    json_t *entries; /* one for each device, group, set of kinds and flakiness */
} Draft;

static json_t *kinds_of(const Outcome *outcome)
{
    json_t *kinds = json_array();
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (outcome_has(outcome, kind))
            json_array_append_new(kinds, json_string(kind_name(kind)));
    }
    return kinds;
}

static void add_failure(const Draft *draft, const char *id, const Outcome *outcome)
{
    const char *slash = strrchr(id, '/');
    g_autofree char *group = g_strndup(id, slash ? (size_t)(slash - id) : 0);
    g_autoptr(json_t) entry = json_pack("{sosO?sO?sbss}", "kind", kinds_of(outcome), "device",
                                        json_object_get(draft->run, "device"), "driver",
                                        json_object_get(draft->run, "driver"), "flaky",
                                        outcome->status == STATUS_FLAKY, "group", group);
    g_autofree char *key = json_dumps(entry, 0);

    if (!json_object_get(draft->entries, key)) {
        const char *message = json_get_text(json_array_get(outcome->findings, 0), "message");
        g_autofree char *reason = outcome->status == STATUS_XFAIL
                                      ? g_strdup(outcome->reason)
                                      : g_strconcat("Not yet explained: ", message, NULL);
        json_set_text(entry, "reason", reason);
        json_object_set_new(entry, "case", json_array());
        json_object_set(draft->entries, key, entry);
    }
    json_array_append_new(json_object_get(json_object_get(draft->entries, key), "case"),
                          json_string(id));
}

static bool take_record(void *context, json_t *record, G_GNUC_UNUSED int64_t offset, GError **error)
{
    Draft *draft = context;
    const char *type = json_get_text(record, "type");

    if (strcmp(type, "run") == 0) {
        json_decref(draft->run);
        draft->run = json_incref(record);
    } else if (strcmp(type, "case") == 0) {
        g_autoptr(Outcome) outcome = outcome_from_json(record);
        if (!outcome || !json_get_text(record, "id"))
            return fail(error, "the case has no id, or an unknown status");
        if (json_array_size(outcome->findings))
            add_failure(draft, json_get_text(record, "id"), outcome);
    }
    return true;
}

/* JSON's strings and lists are YAML too. */
static void print_value(const char *before, const json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
    printf("%s%s\n", before, text ? text : "\"\"");
}

static void print_entry(const json_t *entry)
{
    const json_t *ids = json_object_get(entry, "case");

    print_value("\n- reason: ", json_object_get(entry, "reason"));
    print_value("  device: ", json_object_get(entry, "device"));
    print_value("  driver: ", json_object_get(entry, "driver"));
    print_value("  kind: ", json_object_get(entry, "kind"));
    if (json_is_true(json_object_get(entry, "flaky")))
        puts("  flaky: true");
    puts("  case:");
    for (size_t i = 0; i < json_array_size(ids); i++)
        print_value("    - ", json_array_get(ids, i));
}

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    g_autoptr(json_t) entries = json_object();
    Draft draft = {NULL, entries};
    int64_t end = 0;

    bool ok = options_parse(&options, command, 0, NULL, argv, error) &&
              (options.query.suites || fail(error, "clvet waivers needs a results file"));
    for (char **path = options.query.suites; ok && *path; path++) {
        ok = results_read(*path, take_record, &draft, &end, error) &&
             (draft.run || fail(error, "%s has no results", *path));
        g_clear_pointer(&draft.run, json_decref);
    }
    if (!ok)
        return EXIT_UNANSWERED;

    puts(
        "# Failures to expect. Give each its true reason, and widen the ids with * where it fits.");
    if (json_object_size(entries) == 0)
        puts("[]");
    for (void *at = json_object_iter(entries); at; at = json_object_iter_next(entries, at))
        print_entry(json_object_iter_value(at));
    return EXIT_PASSED;
}

const Command command_waivers = {
    "waivers", "RESULTS...", "Prints a starting list of waivers for the failures in results files.",
    "clvet waivers nightly.jsonl > waivers.yaml\n      then: clvet run --waivers waivers.yaml",
    run};
