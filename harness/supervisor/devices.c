#include "supervisor/devices.h"

#include "support/error.h"

#include <string.h>

json_t *devices_probe(Flavour flavour, Limits limits, GError **error)
{
    g_autoptr(Process) process = flavour_start(flavour, limits, error);
    g_autoptr(json_t) request = json_pack("{sb}", "devices", true);
    g_autoptr(json_t) reply =
        process ? worker_ask(process, request, "listing the devices", error) : NULL;
    json_t *devices = json_object_get(reply, "devices");

    if (json_array_size(devices))
        return json_incref(devices);
    fail(error, "no device matches: there is no OpenCL device at all; "
                "Debian's pocl-opencl-icd makes the CPU one");
    return NULL;
}

static json_t *first_with(const json_t *devices, const char *key, const char *text)
{
    g_autofree char *wanted = g_utf8_casefold(text, -1);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        json_t *device = json_array_get(devices, i);
        g_autofree char *value = g_utf8_casefold(json_get_text(device, key), -1);
        if (strstr(value, wanted))
            return device;
    }
    return NULL;
}

static json_t *find(const json_t *devices, const char *text)
{
    /* Platforms first: PoCL's device may have "Intel" in its name. PoCL names itself only in its
     * version. */
    static const char *const keys[] = {"platform", "name", "platform_version"};
    guint64 index = 0;

    if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &index, NULL) &&
        (index < json_array_size(devices) || strlen(text) < 3))
        return json_array_get(devices, index);
    if (g_ascii_strcasecmp(text, "gpu") == 0 || g_ascii_strcasecmp(text, "cpu") == 0)
        return first_with(devices, "type", text);

    json_t *device = NULL;
    for (size_t i = 0; !device && i < G_N_ELEMENTS(keys); i++)
        device = first_with(devices, keys[i], text);
    return device;
}

json_t *devices_choose(const json_t *devices, const char *text, GError **error)
{
    if (text && g_ascii_strcasecmp(text, "all") == 0)
        return json_copy((json_t *)devices);

    g_autofree char *valid = g_utf8_make_valid(text ? text : "gpu", -1);
    json_t *device = find(devices, valid);
    if (device || !text)
        return json_pack("[O]", device ? device : json_array_get(devices, 0));

    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(devices); i++)
        g_string_append_printf(list, "\n  %zu: %s (%s)", i,
                               json_get_text(json_array_get(devices, i), "name"),
                               json_get_text(json_array_get(devices, i), "platform"));
    fail(error, "no device matches '%s'; there are:%s", text, list->str);
    return NULL;
}
