#include "supervisor/devices.h"
#include "commands/command.h"
#include "supervisor/gpu_draft.h"
#include "supervisor/screen.h"
#include "support/error.h"
#include "support/records.h"

#include <inttypes.h>
#include <string.h>

static void show_device(Screen *screen, const DeviceInfo *device, bool is_default)
{
    g_autofree char *local =
        g_format_size_full(device->limits[LIMIT_LOCAL_MEMORY], G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *global =
        g_format_size_full(device->limits[LIMIT_GLOBAL_MEMORY], G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *buffer =
        g_format_size_full(device->limits[LIMIT_ALLOCATION], G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *widths = widths_list(device->limits[LIMIT_SUB_GROUP_SIZES], "or");
    bool doubles = device_has_extension(device, "cl_khr_fp64");

    screen_print(screen, BOLD, "%zu: %s", device->index, device->name);
    screen_print(screen, PLAIN, " (%s%s)\n", device_type_names[device->type],
                 is_default ? ", the default" : "");
    screen_print(screen, PLAIN, "   platform  %s\n", device->platform);
    screen_print(screen, PLAIN, "   driver    %s; %s\n", device->driver, device->c_version);
    screen_print(screen, PLAIN,
                 "   groups    %" PRIu64 " compute units; up to %" PRIu64
                 " work-items and %s of local memory\n",
                 device->limits[LIMIT_COMPUTE_UNITS], device->limits[LIMIT_GROUP_SIZE], local);
    if (*widths)
        screen_print(screen, PLAIN, "   widths    sub-groups of %s work-items\n", widths);
    screen_print(screen, PLAIN, "   memory    %s, up to %s in a buffer\n", global, buffer);
    screen_print(screen, PLAIN, "   floats    %s doubles, %s denormals\n", doubles ? "has" : "no",
                 device->limits[LIMIT_DENORMALS] ? "has" : "no");
}

static ExitStatus print_profile(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) devices = options_devices(options, error);
    if (!devices)
        return EXIT_UNANSWERED;
    if (devices->len > 1) {
        fail(error, "--profile describes one device; choose it with --device");
        return EXIT_UNANSWERED;
    }
    g_autofree char *text = gpu_draft(devices->pdata[0], error);
    if (!text)
        return EXIT_UNANSWERED;
    fputs(text, stdout);
    return EXIT_PASSED;
}

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    gboolean as_json = FALSE;
    gboolean as_profile = FALSE;
    const GOptionEntry own[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print every limit and extension, as JSON",
         NULL},
        {"profile", 0, 0, G_OPTION_ARG_NONE, &as_profile,
         "Print a profile of --device, for audit --gpu", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!options_parse(&options, command, TAKES_DEVICE, own, argv, error))
        return EXIT_UNANSWERED;
    if (as_profile)
        return print_profile(&options, error);

    g_autoptr(GPtrArray) all = devices_probe(&options.how.setup, error);
    const char *wanted = options.typed.device ? options.typed.device : "all";
    g_autoptr(GPtrArray) devices = all ? devices_choose(all, wanted, error) : NULL;
    if (!devices)
        return EXIT_UNANSWERED;

    g_autoptr(GPtrArray) defaults = devices_choose(all, NULL, NULL);
    Screen screen = screen_open();
    g_autoptr(json_t) list = json_array();
    for (guint i = 0; i < devices->len; i++) {
        const DeviceInfo *device = devices->pdata[i];
        json_array_append_new(list, device_to_json(device));
        if (!as_json)
            show_device(&screen, device,
                        device->index == ((DeviceInfo *)defaults->pdata[0])->index);
    }
    if (as_json) {
        g_autofree char *text = json_dumps(list, JSON_INDENT(2) | JSON_ENSURE_ASCII);
        puts(text);
    }
    return EXIT_PASSED;
}

const Command command_devices = {
    "devices", "", "Lists the OpenCL devices, with their drivers and limits.",
    "clvet devices --device nvidia --json\n      prints all about the first NVIDIA device", run};
