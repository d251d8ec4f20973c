#include "support/records.h"

#include <string.h>

#define TEXT(member)                                                                               \
    {                                                                                              \
#member, offsetof(DeviceInfo, member), sizeof((DeviceInfo *)0)->member                     \
    }

static const struct {
    const char *key;
    size_t offset, size;
} device_texts[] = {TEXT(name),   TEXT(driver),  TEXT(platform),  TEXT(platform_version),
                    TEXT(vendor), TEXT(version), TEXT(c_version), TEXT(extensions)};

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

/* The place of a JSON string among `names`; `count` if it is not there. */
static size_t find_name(const json_t *json, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && g_strcmp0(json_string_value(json), names[i]) != 0)
        i++;
    return i;
}

void device_from_json(const json_t *json, DeviceInfo *device)
{
    const json_t *languages = json_object_get(json, "c_versions");
    size_t type = find_name(json_object_get(json, "type"), device_type_names, DEVICE_TYPE_COUNT);

    *device = (DeviceInfo){.index = (size_t)json_get_int(json, "index"),
                           .type = type < DEVICE_TYPE_COUNT ? (DeviceType)type : DEVICE_OTHER};
    for (size_t i = 0; i < G_N_ELEMENTS(device_texts); i++)
        g_strlcpy((char *)device + device_texts[i].offset, json_get_text(json, device_texts[i].key),
                  device_texts[i].size);
    for (size_t i = 0; i < json_array_size(languages); i++) {
        size_t language = find_name(json_array_get(languages, i), language_names, LANGUAGE_COUNT);
        if (language < LANGUAGE_COUNT)
            device->languages[language] = true;
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        device->limits[limit] =
            (uint64_t)json_get_int(json_object_get(json, "limits"), limit_names[limit]);
}
