#include "supervisor/flavour.h"

#include "engines/oclgrind.h"
#include "support/error.h"

#include <inttypes.h>

enum {
    PATIENCE = 300 /* seconds for a driver to start, list its devices or build a program */
};

/* The user's own settings could turn a check off, or make Oclgrind wait for a keyboard. */
static GStrv without_oclgrind_settings(GStrv environment)
{
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "OCLGRIND_") && !g_str_equal(*name, "OCLGRIND_PCH_DIR"))
            environment = g_environ_unsetenv(environment, *name);
    }
    return environment;
}

static void add_number(GStrvBuilder *command, const char *option, uint64_t number)
{
    g_autofree char *text = g_strdup_printf("%" PRIu64, number);
    if (number)
        g_strv_builder_add_many(command, option, text, NULL);
}

static GStrv oclgrind_command(Flavour flavour, Limits limits, GError **error)
{
    g_autofree char *program = g_find_program_in_path("oclgrind");
    if (!program) {
        fail(error, "audit needs Oclgrind, which is not on the PATH; Debian's package is oclgrind");
        return NULL;
    }

    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, program, "--data-races", "--uninitialized", "--check-api",
                            "--num-threads", "1", NULL);
    /* Without this, Oclgrind looks only at an item's first store to an address. */
    if (!(flavour & FLAVOUR_LENIENT))
        g_strv_builder_add(command, "--uniform-writes");
    if (flavour & FLAVOUR_SMALL)
        limits = (Limits){SMALL_GROUP_SIZE, SMALL_LOCAL_MEMORY};
    add_number(command, "--max-errors", OCLGRIND_MAX_MESSAGES);
    add_number(command, "--max-wgsize", limits.group_size);
    add_number(command, "--local-mem-size", limits.local_memory);
    return g_strv_builder_end(command);
}

Process *flavour_start(Flavour flavour, Limits limits, GError **error)
{
    /* Otherwise PoCL compiles each kernel anew for every group size. */
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "POCL_WORK_GROUP_SPECIALIZATION", "0", FALSE);
    if (flavour == FLAVOUR_NATIVE)
        return process_start(NULL, environment, error);

    g_auto(GStrv) wrapper = oclgrind_command(flavour, limits, error);
    environment = without_oclgrind_settings(environment);
    return wrapper ? process_start(wrapper, environment, error) : NULL;
}

json_t *worker_ask(Process *process, const json_t *request, const char *doing, GError **error)
{
    g_autoptr(json_t) reply = NULL;
    Receipt receipt = RECEIVED;

    process_send(process, request);
    while (receipt == RECEIVED && (!reply || json_object_get(reply, "phase"))) {
        g_clear_pointer(&reply, json_decref);
        receipt = process_receive(process, PATIENCE, &reply);
    }
    if (receipt == RECEIVED && !json_get_text(reply, "error"))
        return g_steal_pointer(&reply);

    if (receipt == RECEIVED) {
        fail(error, "%s", json_get_text(reply, "error"));
        return NULL;
    }
    g_autofree char *end = receipt == DIED ? process_describe_end(process) : g_strdup("hung");
    g_autofree char *output = process_take_output(process);
    fail(error, "the worker %s while %s%s%s", end, doing, output ? ": " : "", output ? output : "");
    return NULL;
}
