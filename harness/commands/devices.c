#include "supervisor/devices.h"
#include "commands/command.h"
#include "supervisor/screen.h"

#include <inttypes.h>
#include <string.h>

static void show_device(Screen *screen, const json_t *device, bool is_default)
{
    const json_t *limits = json_object_get(device, "limits");
    g_autofree char *local =
        g_format_size_full((guint64)json_get_int(limits, "local_memory"), G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *global =
        g_format_size_full((guint64)json_get_int(limits, "global_memory"), G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *buffer = g_format_size_full((guint64)json_get_int(limits, "max_allocation"),
                                                 G_FORMAT_SIZE_IEC_UNITS);
    bool doubles = strstr(json_get_text(device, "extensions"), "cl_khr_fp64") != NULL;

    screen_print(screen, BOLD, "%" PRId64 ": %s", json_get_int(device, "index"),
                 json_get_text(device, "name"));
    screen_print(screen, PLAIN, " (%s%s)\n", json_get_text(device, "type"),
                 is_default ? ", the default" : "");
    screen_print(screen, PLAIN, "   platform  %s\n", json_get_text(device, "platform"));
    screen_print(screen, PLAIN, "   driver    %s; %s\n", json_get_text(device, "driver"),
                 json_get_text(device, "c_version"));
    screen_print(screen, PLAIN,
                 "   groups    %" PRId64 " compute units; up to %" PRId64
                 " work-items and %s of local memory\n",
                 json_get_int(limits, "compute_units"), json_get_int(limits, "max_group_size"),
                 local);
    screen_print(screen, PLAIN, "   memory    %s, up to %s in a buffer\n", global, buffer);
    screen_print(screen, PLAIN, "   floats    %s doubles, %s denormals\n", doubles ? "has" : "no",
                 json_get_int(limits, "denormals") ? "has" : "no");
}

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    gboolean as_json = FALSE;
    const GOptionEntry own[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print every limit and extension, as JSON",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!options_parse(&options, command, TAKES_DEVICE, own, argv, error))
        return EXIT_UNANSWERED;

    g_autoptr(json_t) all = devices_probe(FLAVOUR_NATIVE, (Limits){0}, error);
    const char *wanted = options.typed.device ? options.typed.device : "all";
    g_autoptr(json_t) devices = all ? devices_choose(all, wanted, error) : NULL;
    if (!devices)
        return EXIT_UNANSWERED;

    g_autoptr(json_t) defaults = devices_choose(all, NULL, NULL);
    Screen screen = screen_open();
    if (as_json) {
        g_autofree char *text = json_dumps(devices, JSON_INDENT(2));
        puts(text);
    }
    for (size_t i = 0; !as_json && i < json_array_size(devices); i++)
        show_device(&screen, json_array_get(devices, i),
                    json_array_get(devices, i) == json_array_get(defaults, 0));
    return EXIT_PASSED;
}

const Command command_devices = {
    "devices", "", "Lists the OpenCL devices, with their drivers and limits.",
    "clvet devices --device nvidia --json\n      prints all about the first NVIDIA device", run};
