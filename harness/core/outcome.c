#include "core/outcome.h"

#include <inttypes.h>
#include <string.h>

const char *status_name(Status status)
{
    static const char *const names[STATUS_COUNT] = {"pass", "skip",  "xfail",   "error", "xpass",
                                                    "fail", "flaky", "timeout", "crash"};
    return names[status];
}

const char *kind_name(Kind kind)
{
    static const char *const names[KIND_COUNT] = {
        "mismatch",      "unstable",    "out-of-bounds", "data-race", "barrier-divergence",
        "uninitialized", "build-error", "api-error",     "crash",     "timeout"};
    return names[kind];
}

bool status_is_failure(Status status)
{
    return status > STATUS_ERROR;
}

ExitStatus exit_status(const size_t totals[STATUS_COUNT])
{
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (totals[status] && status_is_failure(status))
            return EXIT_FOUND;
    }
    bool ran = totals[STATUS_PASS] || totals[STATUS_XFAIL];
    return ran && !totals[STATUS_ERROR] ? EXIT_PASSED : EXIT_UNANSWERED;
}

ExitStatus exit_status_merge(ExitStatus a, ExitStatus b)
{
    return a == EXIT_FOUND || b == EXIT_FOUND ? EXIT_FOUND : MAX(a, b);
}

Outcome *outcome_new(void)
{
    Outcome *outcome = g_new0(Outcome, 1);
    outcome->findings = json_array();
    outcome->notes = json_array();
    return outcome;
}

void outcome_free(Outcome *outcome)
{
    if (!outcome)
        return;
    json_decref(outcome->findings);
    json_decref(outcome->notes);
    g_free(outcome->reason);
    json_decref(outcome->samples);
    g_free(outcome->path);
    g_free(outcome->output);
    g_free(outcome->digest);
    g_free(outcome);
}

json_t *outcome_add(Outcome *outcome, Kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);

    Status status = STATUS_FAIL;
    if (kind == KIND_CRASH)
        status = STATUS_CRASH;
    if (kind == KIND_TIMEOUT)
        status = STATUS_TIMEOUT;
    outcome->status = MAX(outcome->status, status);

    json_t *finding = json_pack("{ssso}", "kind", kind_name(kind), "message", json_text(message));
    json_array_append_new(outcome->findings, finding);
    return finding;
}

void outcome_stop(Outcome *outcome, Status status, const char *format, ...)
{
    if (outcome->status >= status)
        return;
    va_list args;
    va_start(args, format);
    g_free(outcome->reason);
    outcome->reason = g_strdup_vprintf(format, args);
    outcome->status = status;
    va_end(args);
}

void outcome_note(Outcome *outcome, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);

    g_autoptr(json_t) note = json_text(text);
    for (size_t i = 0; i < json_array_size(outcome->notes); i++) {
        if (json_equal(json_array_get(outcome->notes, i), note))
            return;
    }
    json_array_append(outcome->notes, note);
}

bool outcome_has(const Outcome *outcome, Kind kind)
{
    for (size_t i = 0; i < json_array_size(outcome->findings); i++) {
        const json_t *finding = json_array_get(outcome->findings, i);
        if (g_strcmp0(json_get_text(finding, "kind"), kind_name(kind)) == 0)
            return true;
    }
    return false;
}

static char *place_name(const json_t *place)
{
    const char *file = json_get_text(place, "file");
    return g_strdup_printf("%s:%" PRId64, file ? file : "", json_get_int(place, "line"));
}

char *finding_site(const json_t *finding)
{
    g_autofree char *a = place_name(finding);
    g_autofree char *b = place_name(json_object_get(finding, "other"));
    bool ordered = strcmp(a, b) <= 0;
    return g_strjoin(" ", json_get_text(finding, "kind"), ordered ? a : b, ordered ? b : a, NULL);
}

static void keep_first(char **text, const char *other)
{
    if (!*text)
        *text = g_strdup(other);
}

void outcome_merge(Outcome *outcome, const Outcome *other, const char *condition)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(outcome->findings); i++)
        g_hash_table_add(known, finding_site(json_array_get(outcome->findings, i)));

    for (size_t i = 0; i < json_array_size(other->findings); i++) {
        g_autoptr(json_t) finding = json_deep_copy(json_array_get(other->findings, i));
        g_autofree char *site = finding_site(finding);
        if (g_hash_table_contains(known, site))
            continue;
        if (condition) {
            g_autofree char *message =
                g_strdup_printf("%s (%s)", json_get_text(finding, "message"), condition);
            json_set_text(finding, "message", message);
        }
        json_array_append(outcome->findings, finding);
    }
    for (size_t i = 0; i < json_array_size(other->notes); i++)
        outcome_note(outcome, "%s", json_string_value(json_array_get(other->notes, i)));

    if (other->status > outcome->status) {
        outcome->status = other->status;
        g_free(outcome->reason);
        outcome->reason = condition && other->reason
                              ? g_strdup_printf("%s (%s)", other->reason, condition)
                              : g_strdup(other->reason);
    }
    outcome->seconds += other->seconds;
    keep_first(&outcome->path, other->path);
    keep_first(&outcome->output, other->output);
}

void outcome_to_json(const Outcome *outcome, json_t *record)
{
    json_set_text(record, "status", status_name(outcome->status));
    json_object_set_new(record, "seconds", json_real(outcome->seconds));
    json_object_set(record, "findings", outcome->findings);
    if (json_array_size(outcome->notes))
        json_object_set(record, "notes", outcome->notes);
    if (outcome->samples)
        json_object_set(record, "samples_ms", outcome->samples);
    json_set_text(record, "reason", outcome->reason);
    json_set_text(record, "path", outcome->path);
    json_set_text(record, "output", outcome->output);
}

Outcome *outcome_from_json(const json_t *record)
{
    Status status = 0;
    while (status < STATUS_COUNT &&
           g_strcmp0(json_get_text(record, "status"), status_name(status)) != 0)
        status++;
    if (status == STATUS_COUNT)
        return NULL;

    Outcome *outcome = outcome_new();
    outcome->status = status;
    outcome->seconds = json_number_value(json_object_get(record, "seconds"));
    json_array_extend(outcome->findings, json_object_get(record, "findings"));
    json_array_extend(outcome->notes, json_object_get(record, "notes"));
    outcome->reason = g_strdup(json_get_text(record, "reason"));
    outcome->samples = json_incref(json_object_get(record, "samples_ms"));
    outcome->path = g_strdup(json_get_text(record, "path"));
    outcome->output = g_strdup(json_get_text(record, "output"));
    return outcome;
}
