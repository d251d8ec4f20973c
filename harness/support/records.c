#include "support/records.h"

#include "support/cause.h"

#include <string.h>

#define TEXT(member)                                                                               \
    {                                                                                              \
#member, offsetof(DeviceInfo, member), sizeof((DeviceInfo *)0)->member                     \
    }

static const struct {
    const char *key;
    size_t offset, size;
} device_texts[] = {TEXT(name),    TEXT(driver),  TEXT(platform),  TEXT(platform_version),
                    TEXT(vendor),  TEXT(version), TEXT(c_version), TEXT(extensions),
                    TEXT(features)};

json_t *device_to_json(const DeviceInfo *device)
{
    json_t *json = json_object();
    json_t *languages = json_array();
    json_t *limits = json_object();

    json_set_int(json, "index", (int64_t)device->index);
    json_set_text(json, "type", device_type_names[device->type]);
    for (size_t i = 0; i < G_N_ELEMENTS(device_texts); i++)
        json_set_text(json, device_texts[i].key, (const char *)device + device_texts[i].offset);
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        if (device->languages[language])
            json_array_append_new(languages, json_string(language_names[language]));
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        json_set_int(limits, limit_names[limit], (int64_t)device->limits[limit]);
    json_object_set_new(json, "c_versions", languages);
    json_object_set_new(json, "limits", limits);
    return json;
}

/* The place of `name` among `names`; `count` if it is not there. */
static size_t find_name(const char *name, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && g_strcmp0(name, names[i]) != 0)
        i++;
    return i;
}

void device_from_json(const json_t *json, DeviceInfo *device)
{
    const json_t *languages = json_object_get(json, "c_versions");
    size_t type = find_name(json_get_text(json, "type"), device_type_names, DEVICE_TYPE_COUNT);

    *device = (DeviceInfo){.index = (size_t)json_get_int(json, "index"),
                           .type = type < DEVICE_TYPE_COUNT ? (DeviceType)type : DEVICE_OTHER};
    for (size_t i = 0; i < G_N_ELEMENTS(device_texts); i++)
        g_strlcpy((char *)device + device_texts[i].offset, json_get_text(json, device_texts[i].key),
                  device_texts[i].size);
    for (size_t i = 0; i < json_array_size(languages); i++) {
        size_t language = find_name(json_string_value(json_array_get(languages, i)), language_names,
                                    LANGUAGE_COUNT);
        if (language < LANGUAGE_COUNT)
            device->languages[language] = true;
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        device->limits[limit] =
            (uint64_t)json_get_int(json_object_get(json, "limits"), limit_names[limit]);
    device_recognize(device);
}

Kind kind_find(const char *name)
{
    return (Kind)find_name(name, kind_names, KIND_COUNT);
}

static json_t *add_place(const Place *place, json_t *json)
{
    json_set_text(json, "file", place->file);
    if (place->file)
        json_set_int(json, "line", place->line);
    json_set_text(json, "source", place->source);
    json_set_text(json, "who", place->who);
    json_set_text(json, "action", place->action);
    if (place->caller)
        json_object_set_new(json, "caller", add_place(place->caller, json_object()));
    return json;
}

static json_t *facts_to_json(Facts facts)
{
    json_t *json = json_object();
    for (const FactField *field = fact_texts; field->name; field++)
        json_set_text(json, field->name, FACT_TEXT(&facts, field));
    for (const FactField *field = fact_numbers; field->name; field++) {
        if (FACT_NUMBER(&facts, field))
            json_set_int(json, field->name, FACT_NUMBER(&facts, field));
    }
    return json;
}

static json_t *finding_to_json(const Finding *finding)
{
    const Place *other = &finding->places[1];
    g_autofree char *symptom = finding_cause(finding);
    json_t *json = json_object();

    json_set_text(json, "kind", kind_names[finding->kind]);
    json_set_text(json, "rule", rule_table[finding->rule].id);
    json_object_set_new(json, "facts", facts_to_json(finding->facts));
    json_set_text(json, "symptom", symptom);
    json_set_text(json, "message", finding->message);
    json_set_text(json, "detail", finding->detail);
    json_set_text(json, "cure", rule_table[finding->rule].cure);
    add_place(&finding->places[0], json);
    if (other->file || other->who)
        json_object_set_new(json, "other", add_place(other, json_object()));
    json_set_text(json, "doubt", finding->doubt);
    if (finding->two_stores)
        json_object_set_new(json, "two_stores", json_true());
    return json;
}

void outcome_to_json(const Outcome *outcome, json_t *record)
{
    json_t *findings = json_array();
    g_autoptr(json_t) notes = json_array();

    for (size_t i = 0; i < outcome->finding_count; i++)
        json_array_append_new(findings, finding_to_json(&outcome->findings[i]));
    for (size_t i = 0; i < outcome->note_count; i++)
        json_array_append_new(notes, json_text(outcome->notes[i]));
    json_object_set_new(record, "findings", findings);
    if (outcome->note_count)
        json_object_set(record, "notes", notes);
    json_set_text(record, "reason", outcome->reason);
}

static Place place_from_json(const json_t *json)
{
    Place place = {.file = g_strdup(json_get_text(json, "file")),
                   .line = json_get_int(json, "line"),
                   .source = g_strdup(json_get_text(json, "source")),
                   .who = g_strdup(json_get_text(json, "who")),
                   .action = g_strdup(json_get_text(json, "action"))};
    const json_t *caller = json_object_get(json, "caller");

    if (json_get_text(caller, "file")) {
        place.caller = g_new(Place, 1);
        *place.caller = place_from_json(caller);
    }
    return place;
}

/* The rule is RULE_NONE in results from before there were rules, or from a later clvet. */
static Finding finding_from_json(const json_t *json)
{
    const json_t *known = json_object_get(json, "facts");
    Facts facts = {0};
    Rule rule = RULE_COUNT - 1;

    while (rule != RULE_NONE && g_strcmp0(rule_table[rule].id, json_get_text(json, "rule")) != 0)
        rule--;
    for (const FactField *field = fact_texts; field->name; field++)
        FACT_TEXT(&facts, field) = json_get_text(known, field->name);
    for (const FactField *field = fact_numbers; field->name; field++)
        FACT_NUMBER(&facts, field) = json_get_int(known, field->name);

    Finding finding = finding_new(rule, facts, json_get_text(json, "message"));
    finding.kind = kind_find(json_get_text(json, "kind"));
    finding.detail = g_strdup(json_get_text(json, "detail"));
    finding.places[0] = place_from_json(json);
    finding.places[1] = place_from_json(json_object_get(json, "other"));
    finding.doubt = g_strdup(json_get_text(json, "doubt"));
    finding.two_stores = json_is_true(json_object_get(json, "two_stores"));
    return finding;
}

void outcome_from_json(const json_t *record, Outcome *outcome)
{
    const json_t *findings = json_object_get(record, "findings");
    const json_t *notes = json_object_get(record, "notes");

    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *json = json_array_get(findings, i);
        if (kind_find(json_get_text(json, "kind")) == KIND_COUNT || !json_get_text(json, "message"))
            continue;
        Finding finding = finding_from_json(json);
        outcome_take(outcome, &finding);
    }
    for (size_t i = 0; json_is_string(json_array_get(notes, i)); i++)
        outcome_note(outcome, "%s", json_string_value(json_array_get(notes, i)));
    outcome->reason = g_strdup(json_get_text(record, "reason"));
}
