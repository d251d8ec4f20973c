#include "worker/protocol.h"

json_t *attempt_to_json(const Attempt *attempt)
{
    json_t *json = json_pack("{sIsisbsb}", "seed", (json_int_t)attempt->seed, "shake",
                             attempt->shake, "digest", attempt->digest, "timed", attempt->timed);
    json_set_int(json, "width", attempt->variation.width);
    json_set_int(json, "schedule", attempt->variation.schedule);
    json_set_int(json, "poisoned", attempt->poisoned);
    json_set_int(json, "length", (json_int_t)attempt->length);
    json_set_int(json, "stepwise", attempt->stepwise);
    json_object_set_new(json, "time_limit", json_real(attempt->time_limit));
    json_set_text(json, "id", attempt->id);
    json_set_text(json, "options", attempt->options);
    json_set_text(json, "source", attempt->source);
    if (attempt->inputs)
        json_object_set(json, "inputs", attempt->inputs);
    if (attempt->pinned)
        json_object_set(json, "pinned", attempt->pinned);
    return json;
}

Attempt attempt_from_json(const json_t *json)
{
    return (Attempt){
        .id = json_get_text(json, "id"),
        .seed = (uint64_t)json_get_int(json, "seed"),
        .options = json_get_text(json, "options"),
        .source = json_get_text(json, "source"),
        .inputs = json_object_get(json, "inputs"),
        .pinned = json_object_get(json, "pinned"),
        .shake = (Shake)json_get_int(json, "shake"),
        .variation = {.width = (unsigned)json_get_int(json, "width"),
                      .schedule = (unsigned)json_get_int(json, "schedule")},
        .digest = json_is_true(json_object_get(json, "digest")),
        .poisoned = json_get_int(json, "poisoned"),
        .length = (uint64_t)json_get_int(json, "length"),
        .time_limit = json_number_value(json_object_get(json, "time_limit")),
        .stepwise = json_get_int(json, "stepwise"),
        .timed = json_is_true(json_object_get(json, "timed")),
    };
}

json_t *setup_to_json(const EngineSetup *setup)
{
    json_t *json = json_object();
    json_set_text(json, "engine", setup->engine->name);
    json_set_int(json, "group_size", (int64_t)setup->group_size);
    json_set_int(json, "local_memory", (int64_t)setup->local_memory);
    json_set_int(json, "allow_equal_stores", setup->allow_equal_stores);
    json_set_int(json, "ignored", setup->ignored);
    return json;
}

EngineSetup setup_from_json(const json_t *json)
{
    return (EngineSetup){
        .engine = engine_find(json_get_text(json, "engine")),
        .group_size = (uint64_t)json_get_int(json, "group_size"),
        .local_memory = (uint64_t)json_get_int(json, "local_memory"),
        .allow_equal_stores = json_get_int(json, "allow_equal_stores"),
        .ignored = (unsigned)json_get_int(json, "ignored"),
    };
}

void report_clear(Report *report)
{
    outcome_clear(&report->outcome);
    g_clear_pointer(&report->samples, g_array_unref);
    g_free(report->digest);
    g_free(report->macros);
    json_decref(report->outputs);
    g_free(report->path);
    g_free(report->output);
    *report = (Report){0};
}

void report_merge(Report *report, Report *other, const char *condition)
{
    unsigned new_kinds = outcome_kinds(&other->outcome) & ~outcome_kinds(&report->outcome);

    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (new_kinds & KIND_BIT(kind))
            report->showed[kind] = other->showed[kind];
    }
    outcome_merge(&report->outcome, &other->outcome, condition);
    report->seconds += other->seconds;
    report->judged |= other->judged;
    report->spared = MAX(report->spared, other->spared);
    report->heeded.width |= other->heeded.width;
    report->heeded.schedule |= other->heeded.schedule;
    report->tried_widths |= other->tried_widths;
    report->tried_schedules |= other->tried_schedules;
    if (!report->path)
        report->path = g_steal_pointer(&other->path);
    if (!report->output)
        report->output = g_steal_pointer(&other->output);
    if (!report->outputs)
        report->outputs = g_steal_pointer(&other->outputs);
    if (!report->samples)
        report->samples = g_steal_pointer(&other->samples);
    report_clear(other);
}

static void record_variations(const Report *report, json_t *record)
{
    g_autoptr(json_t) widths = json_array();
    g_autoptr(json_t) names = json_array();

    for (uint64_t width = 1; width <= report->tried_widths; width *= 2) {
        if (report->tried_widths & width)
            json_array_append_new(widths, json_integer((json_int_t)width));
    }
    for (unsigned schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
        if (report->tried_schedules & 1U << schedule)
            json_array_append_new(names, json_string(schedules[schedule].name));
    }
    if (report->tried_widths)
        json_object_set(record, "sub_group_sizes", widths);
    if (report->tried_schedules)
        json_object_set(record, "schedules", names);
}

void report_to_record(const Report *report, json_t *record)
{
    g_autoptr(json_t) samples = json_array();

    json_object_set_new(record, "seconds", json_real(report->seconds));
    outcome_to_json(&report->outcome, record);
    record_variations(report, record);
    json_set_text(record, "path", report->path);
    json_set_text(record, "output", report->output);
    for (guint i = 0; report->samples && i < report->samples->len; i++)
        json_array_append_new(samples, json_real(g_array_index(report->samples, double, i)));
    if (report->samples)
        json_object_set(record, "samples_ms", samples);
}

json_t *report_to_json(const Report *report)
{
    json_t *json = json_object();
    report_to_record(report, json);
    json_set_int(json, "gap", report->outcome.gap);
    json_set_int(json, "judged", report->judged);
    json_set_int(json, "unfit", report->unfit);
    json_set_int(json, "spared", report->spared);
    json_set_int(json, "width", report->width);
    json_set_int(json, "widths", (int64_t)report->widths);
    json_set_int(json, "is_not_for_width", report->is_not_for_width);
    json_set_int(json, "heeds_width", report->heeded.width);
    json_set_int(json, "heeds_schedule", report->heeded.schedule);
    json_set_text(json, "digest", report->digest);
    json_set_text(json, "macros", report->macros);
    if (report->outputs)
        json_object_set(json, "outputs", report->outputs);
    return json;
}

Report report_from_json(const json_t *json)
{
    const json_t *samples = json_object_get(json, "samples_ms");
    Report report = {
        .outcome.gap = (Gap)json_get_int(json, "gap"),
        .judged = json_get_int(json, "judged"),
        .unfit = json_get_int(json, "unfit"),
        .spared = (Spare)json_get_int(json, "spared"),
        .width = (unsigned)json_get_int(json, "width"),
        .widths = (uint64_t)json_get_int(json, "widths"),
        .is_not_for_width = json_get_int(json, "is_not_for_width"),
        .heeded = {.width = json_get_int(json, "heeds_width"),
                   .schedule = json_get_int(json, "heeds_schedule")},
        .macros = g_strdup(json_get_text(json, "macros")),
        .digest = g_strdup(json_get_text(json, "digest")),
        .outputs = json_incref(json_object_get(json, "outputs")),
        .path = g_strdup(json_get_text(json, "path")),
        .samples = samples ? g_array_new(FALSE, FALSE, sizeof(double)) : NULL,
    };

    outcome_from_json(json, &report.outcome);
    for (size_t i = 0; i < json_array_size(samples); i++) {
        double sample = json_number_value(json_array_get(samples, i));
        g_array_append_val(report.samples, sample);
    }
    return report;
}
