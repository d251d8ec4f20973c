/* No log that says something reads as a pass, and whatever is read from one makes a record. */
#include "target.h"

#include "engines/oclgrind_log.h"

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
    g_autoptr(Outcome) again = outcome_from_json(read);
    g_assert_nonnull(again);
    g_assert_cmpint(again->status, ==, outcome->status);
    for (size_t i = 0; i < json_array_size(again->findings); i++) {
        const json_t *finding = json_array_get(again->findings, i);
        g_assert_nonnull(json_get_text(finding, "message"));
        g_assert_cmpint(json_get_int(finding, "line"), >=, 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char kernel[] = "one\n\ttwo \r\n\n\xff four";
    g_autofree char *log = g_strndup((const char *)data, size);
    g_autoptr(Files) files = files_new();
    g_autoptr(Outcome) outcome = outcome_new();

    files_put(files, "folder/k.cl", kernel, strlen(kernel));
    LogSummary summary = log_read(log, files, outcome);
    if (has_complaint(log))
        g_assert_true(summary.messages > 0 && outcome->status != STATUS_PASS);
    check_record(outcome);
    return 0;
}
