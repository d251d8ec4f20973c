#include "engines/trial.h"

TrialReport trial_report_new(void)
{
    return (TrialReport){.faults = g_array_new(FALSE, FALSE, sizeof(TrialFault)),
                         .branches = g_array_new(FALSE, FALSE, sizeof(TrialBranch)),
                         .hits = g_hash_table_new(NULL, NULL)};
}

void trial_report_clear(TrialReport *report)
{
    g_clear_pointer(&report->faults, g_array_unref);
    g_clear_pointer(&report->branches, g_array_unref);
    g_clear_pointer(&report->hits, g_hash_table_unref);
}

uint64_t trial_hits(const TrialReport *report, unsigned line)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(report->hits, GUINT_TO_POINTER(line)));
}

/* There are a great many of these messages, so their parts are plain lists of numbers. */
static json_t *list_of(const uint64_t *numbers, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer((json_int_t)numbers[i]));
    return list;
}

#define LIST_OF(...)                                                                               \
    list_of((const uint64_t[]){__VA_ARGS__},                                                       \
            sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static uint64_t item(const json_t *list, size_t index)
{
    return (uint64_t)json_integer_value(json_array_get(list, index));
}

static json_t *argument_to_json(const TrialArgument *argument)
{
    return json_pack("[osso]", json_text(argument->name), argument->type->name, argument->pattern,
                     LIST_OF(argument->kind, argument->scalars, argument->image, argument->count,
                             argument->most, (uint64_t)argument->from, (uint64_t)argument->to));
}

static TrialArgument argument_from_json(const json_t *json)
{
    const json_t *numbers = json_array_get(json, 3);
    VectorType type = {&type_uchar, 1};

    vector_type_find(json_string_value(json_array_get(json, 1)), &type, NULL);
    return (TrialArgument){.name = json_string_value(json_array_get(json, 0)),
                           .type = type.scalar,
                           .pattern = json_string_value(json_array_get(json, 2)),
                           .kind = (TrialArgumentKind)item(numbers, 0),
                           .scalars = item(numbers, 1),
                           .image = (cl_mem_object_type)item(numbers, 2),
                           .count = item(numbers, 3),
                           .most = item(numbers, 4),
                           .from = (int64_t)item(numbers, 5),
                           .to = (int64_t)item(numbers, 6)};
}

json_t *trial_to_json(const TrialLaunch *trial)
{
    const Range *range = &trial->range;
    json_t *arguments = json_array();

    for (size_t i = 0; i < trial->count; i++)
        json_array_append_new(arguments, argument_to_json(&trial->arguments[i]));
    json_t *json = json_pack("{sososo}", "arguments", arguments, "global",
                             LIST_OF(range->global[0], range->global[1], range->global[2]), "local",
                             LIST_OF(range->local[0], range->local[1], range->local[2]));
    json_set_int(json, "dims", range->dims);
    json_set_int(json, "sub_group_size", trial->sub_group_size);
    json_set_int(json, "seed", (int64_t)trial->seed);
    json_set_int(json, "turn_limit", (int64_t)trial->turn_limit);
    json_set_int(json, "is_exact", trial->is_exact);
    return json;
}

TrialLaunch trial_from_json(const json_t *json)
{
    const json_t *arguments = json_object_get(json, "arguments");
    TrialLaunch trial = {.range.dims = (cl_uint)json_get_int(json, "dims"),
                         .sub_group_size = (unsigned)json_get_int(json, "sub_group_size"),
                         .seed = (uint64_t)json_get_int(json, "seed"),
                         .turn_limit = (uint64_t)json_get_int(json, "turn_limit"),
                         .is_exact = json_get_int(json, "is_exact"),
                         .count = json_array_size(arguments)};

    for (size_t d = 0; d < 3; d++) {
        trial.range.global[d] = item(json_object_get(json, "global"), d);
        trial.range.local[d] = item(json_object_get(json, "local"), d);
    }
    trial.arguments = g_new0(TrialArgument, trial.count);
    for (size_t i = 0; i < trial.count; i++)
        trial.arguments[i] = argument_from_json(json_array_get(arguments, i));
    return trial;
}

static json_t *fault_to_json(const TrialFault *fault)
{
    return LIST_OF(fault->rule, fault->lines[0], fault->lines[1], fault->times, fault->stops,
                   fault->is_local, fault->two_stores, fault->missed_length);
}

static TrialFault fault_from_json(const json_t *json)
{
    return (TrialFault){.rule = (Rule)item(json, 0),
                        .lines = {(unsigned)item(json, 1), (unsigned)item(json, 2)},
                        .times = item(json, 3),
                        .stops = item(json, 4),
                        .is_local = item(json, 5),
                        .two_stores = item(json, 6),
                        .missed_length = item(json, 7)};
}

static void append_hits(void *line, void *hits, void *list)
{
    json_array_append_new(list, json_integer(GPOINTER_TO_UINT(line)));
    json_array_append_new(list, json_integer((json_int_t)GPOINTER_TO_SIZE(hits)));
}

json_t *trial_report_to_json(const TrialReport *report, const TrialLaunch *trial)
{
    json_t *counts = json_array();
    json_t *faults = json_array();
    json_t *hits = json_array();
    json_t *branches = json_array();

    for (size_t i = 0; i < trial->count; i++)
        json_array_append_new(counts, json_integer((json_int_t)trial->arguments[i].count));
    for (guint i = 0; i < report->faults->len; i++)
        json_array_append_new(faults, fault_to_json(&g_array_index(report->faults, TrialFault, i)));
    for (guint i = 0; i < report->branches->len; i++) {
        const TrialBranch *branch = &g_array_index(report->branches, TrialBranch, i);
        json_array_append_new(branches, LIST_OF(branch->line, branch->place, branch->taken));
    }
    g_hash_table_foreach(report->hits, append_hits, hits);

    json_t *json = json_pack("{sosososo}", "counts", counts, "branches", branches, "faults", faults,
                             "hits", hits);
    json_set_int(json, "has_run", report->has_run);
    json_set_int(json, "loops", report->loops);
    json_set_int(json, "repeated", report->repeated);
    json_set_int(json, "work", (int64_t)report->work);
    return json;
}

TrialReport trial_report_from_json(const json_t *json, TrialLaunch *trial)
{
    const json_t *faults = json_object_get(json, "faults");
    const json_t *hits = json_object_get(json, "hits");
    const json_t *branches = json_object_get(json, "branches");
    TrialReport report = trial_report_new();

    report.has_run = json_get_int(json, "has_run");
    report.loops = (unsigned)json_get_int(json, "loops");
    report.repeated = (unsigned)json_get_int(json, "repeated");
    report.work = (uint64_t)json_get_int(json, "work");
    for (size_t i = 0; report.has_run && i < trial->count; i++)
        trial->arguments[i].count = item(json_object_get(json, "counts"), i);
    for (size_t i = 0; i < json_array_size(faults); i++) {
        TrialFault fault = fault_from_json(json_array_get(faults, i));
        g_array_append_val(report.faults, fault);
    }
    for (size_t i = 0; i < json_array_size(branches); i++) {
        const json_t *list = json_array_get(branches, i);
        TrialBranch branch = {.line = (unsigned)item(list, 0),
                              .place = (unsigned)item(list, 1),
                              .taken = item(list, 2)};
        g_array_append_val(report.branches, branch);
    }
    for (size_t i = 0; i < json_array_size(hits); i += 2)
        g_hash_table_insert(report.hits, GUINT_TO_POINTER(item(hits, i)),
                            GSIZE_TO_POINTER(item(hits, i + 1)));
    return report;
}
