/* No log that says something reads as a pass, and whatever is read from one makes a record. */
#include "target.h"

#include "engines/oclgrind/log.h"
#include "support/records.h"

#include <string.h>

/* Whether a line is neither empty, a detail, nor the one message that is known to be harmless. */
static bool has_complaint(const char *log)
{
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line && **line != '\t' &&
            !g_str_has_prefix(*line, "Uninitialized value written to local"))
            return true;
    }
    return false;
}

static void check_record(const Outcome *outcome)
{
    g_autoptr(json_t) record = json_object();
    outcome_to_json(outcome, record);
    g_autofree char *line = json_dumps(record, 0);
    g_assert_nonnull(line);

    g_autoptr(json_t) read = json_loads(line, 0, NULL);
    g_auto(Outcome) again = {0};
    outcome_from_json(read, &again);
    g_assert_cmpuint(again.finding_count, ==, outcome->finding_count);
    for (size_t i = 0; i < again.finding_count; i++)
        g_assert_cmpint(again.findings[i].places[0].line, >=, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char kernel[] = "one\n\ttwo \r\n\n\xff four";
    g_autofree char *log = g_strndup((const char *)data, size);
    g_autoptr(Files) files = files_new();
    g_auto(Outcome) outcome = {0};

    files_put(files, "folder/k.cl", kernel, strlen(kernel));
    LogSummary summary = log_read(log, files, &outcome);
    if (has_complaint(log))
        g_assert_true(summary.messages > 0 && (outcome.gap || outcome.finding_count));
    check_record(&outcome);
    return 0;
}
