#include "supervisor/devices.h"

#include "support/error.h"
#include "worker/protocol.h"

#include <string.h>

GPtrArray *devices_probe(const EngineSetup *setup, GError **error)
{
    g_autoptr(Process) process = process_start(setup, error);
    g_autoptr(json_t) request = json_pack("{so}", "devices", setup_to_json(setup));
    g_autoptr(json_t) reply =
        process ? process_ask(process, request, "listing the devices", error) : NULL;
    const json_t *list = json_object_get(reply, "devices");

    if (json_array_size(list) == 0 && setup->engine->has_own_device) {
        fail(error, "OpenCL's loader did not load %s", setup->engine->title);
        return NULL;
    }
    if (json_array_size(list) == 0) {
        fail(error, "no device matches: there is no OpenCL device at all; "
                    "Debian's pocl-opencl-icd makes the CPU one");
        return NULL;
    }
    GPtrArray *devices = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(list); i++) {
        g_ptr_array_add(devices, g_new(DeviceInfo, 1));
        device_from_json(json_array_get(list, i), devices->pdata[i]);
    }
    return devices;
}

static bool contains(const char *name, const char *text)
{
    g_autofree char *whole = g_utf8_casefold(name, -1);
    g_autofree char *part = g_utf8_casefold(text, -1);
    return strstr(whole, part) != NULL;
}

/* How well `text` names the device; 0 for not at all. Platforms come first, as PoCL's device may
 * have "Intel" in its name. PoCL names itself only in its version. */
static int fit(const DeviceInfo *device, const char *text)
{
    if (g_ascii_strcasecmp(text, "gpu") == 0 || g_ascii_strcasecmp(text, "cpu") == 0)
        return contains(device_type_names[device->type], text);
    if (contains(device->platform, text))
        return 3;
    return contains(device->name, text) ? 2 : contains(device->platform_version, text);
}

static const DeviceInfo *find(const GPtrArray *devices, const char *text)
{
    const DeviceInfo *best = NULL;
    guint64 index = 0;

    if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &index, NULL) &&
        (index < devices->len || strlen(text) < 3))
        return index < devices->len ? devices->pdata[index] : NULL;
    for (guint i = 0; i < devices->len; i++) {
        if (fit(devices->pdata[i], text) > (best ? fit(best, text) : 0))
            best = devices->pdata[i];
    }
    return best;
}

GPtrArray *devices_choose(const GPtrArray *devices, const char *text, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "gpu", -1);
    bool all = g_ascii_strcasecmp(valid, "all") == 0;
    const DeviceInfo *meant = find(devices, valid);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; i < devices->len; i++) {
        const DeviceInfo *device = devices->pdata[i];
        if (all || device == meant || (!text && !meant && i == 0))
            g_ptr_array_add(chosen, g_memdup2(device, sizeof *device));
        g_string_append_printf(list, "\n  %u: %s (%s)", i, device->name, device->platform);
    }
    if (chosen->len)
        return g_steal_pointer(&chosen);
    fail(error, "no device matches '%s'; there are:%s", text, list->str);
    return NULL;
}

GPtrArray *devices_find(const EngineSetup *setup, const char *text, GError **error)
{
    g_autoptr(GPtrArray) all = devices_probe(setup, error);
    return all ? devices_choose(all, setup->engine->has_own_device ? NULL : text, error) : NULL;
}

json_t *device_kernels(Workers *workers, const EngineSetup *setup, const char *source,
                       const char *options)
{
    Process *worker = workers_get(workers, setup, NULL);
    g_autoptr(json_t) request =
        json_pack("{soso}", "signatures", json_text(source), "options", json_text(options));
    g_autoptr(json_t) reply = worker ? process_ask(worker, request, "building", NULL) : NULL;
    return json_incref(json_object_get(reply, "kernels"));
}
