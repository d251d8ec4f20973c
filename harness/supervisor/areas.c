#include "supervisor/areas.h"

#define IDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A built-in case counts for the first area that has a pattern for its id. */
static const struct {
    const char *name;
    const char *const *ids; /* NULL where clvet has no cases */
} known[] = {
    {"work-group functions", IDS("driver-collectives/*work-group*/*")},
    {"OpenCL C 2.0 atomics", IDS("driver-collectives/*atomics/*", "driver-collectives/hand-off/*")},
    {"asynchronous copies", IDS("driver-collectives/*async/*")},
    {"sub-groups",
     IDS("driver-collectives/*", "driver-shapes/*sub-group*", "driver-generated/sub-groups/*")},
    {"barriers and control flow", IDS("driver-shapes/*", "driver-generated/*")},
    {"built-in functions", IDS("driver-builtins/*")},
    {"images", IDS("driver-images/*")},
    {"buffer transfers", IDS("driver-memory/*")},
    {"sorts, scans and reductions", IDS("*")},
    {"events, callbacks and the rest of the host API", NULL},
    {"SVM, pipes and device-side enqueue", NULL},
    {"SPIR-V and program binaries", NULL},
};

enum {
    AREA_COUNT = G_N_ELEMENTS(known)
};

typedef struct {
    size_t checked, failed, skipped, errors;
} Counts;

struct Areas {
    Counts counts[AREA_COUNT];
};

Areas *areas_new(void)
{
    return g_new0(Areas, 1);
}

static bool has_case(size_t area, const char *id)
{
    for (const char *const *pattern = known[area].ids; pattern && *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, id))
            return true;
    }
    return false;
}

void areas_count(Areas *areas, const Case *subject, Status status)
{
    size_t area = 0;

    if (subject->group->suite->origin != EMBEDDED)
        return;
    while (!has_case(area, subject->id))
        area++;

    Counts *counts = &areas->counts[area];
    if (status == STATUS_SKIP)
        counts->skipped++;
    else if (status == STATUS_ERROR)
        counts->errors++;
    else
        counts->checked++;
    counts->failed += status_is_failure(status);
}

/* NULL if it is covered. */
static const char *why_uncovered(const Areas *areas, size_t area)
{
    const Counts *counts = &areas->counts[area];

    if (counts->checked)
        return NULL;
    if (counts->errors)
        return "no case could be checked";
    if (counts->skipped)
        return "every case was skipped";
    return known[area].ids ? "no case was run" : "clvet has no cases";
}

json_t *areas_to_json(const Areas *areas)
{
    json_t *list = json_array();

    for (size_t area = 0; area < AREA_COUNT; area++) {
        const Counts *counts = &areas->counts[area];
        json_t *item = json_object();
        json_set_text(item, "name", known[area].name);
        json_set_int(item, "checked", (int64_t)counts->checked);
        json_set_int(item, "failed", (int64_t)counts->failed);
        json_set_int(item, "unchecked", (int64_t)(counts->skipped + counts->errors));
        json_set_text(item, "reason", why_uncovered(areas, area));
        json_array_append_new(list, item);
    }
    return list;
}

char *areas_summary(const Areas *areas)
{
    g_autoptr(GString) covered = g_string_new(NULL);
    g_autoptr(GString) uncovered = g_string_new(NULL);

    for (size_t area = 0; area < AREA_COUNT; area++) {
        const Counts *counts = &areas->counts[area];
        const char *reason = why_uncovered(areas, area);
        size_t unchecked = counts->skipped + counts->errors;

        if (reason) {
            g_string_append_printf(uncovered, "\n  %s: %s", known[area].name, reason);
            continue;
        }
        g_string_append_printf(covered, "\n  %s: %zu checked", known[area].name, counts->checked);
        if (counts->failed)
            g_string_append_printf(covered, ", %zu failed", counts->failed);
        if (unchecked)
            g_string_append_printf(covered, ", %zu not checked", unchecked);
    }
    return g_strdup_printf("Covered:%s\nNot covered:%s", covered->len ? covered->str : " nothing",
                           uncovered->str);
}
