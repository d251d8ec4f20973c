/* The Oclgrind simulator. docs/audit.md lists the traps that these settings avoid. */
#include "engines/engine.h"
#include "engines/oclgrind/log.h"
#include "program/uses.h"
#include "support/error.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* High, since harmless messages count too. The cap holds for the whole process. */
    MOST_MESSAGES = 100000,
    USUAL_LOCAL_MEMORY = 32 << 10,
};

typedef struct {
    int log;
    char path[32];
    size_t messages;
} Oclgrind;

static void add_number(GStrvBuilder *command, const char *option, uint64_t number)
{
    g_autofree char *text = g_strdup_printf("%" PRIu64, number);
    if (number)
        g_strv_builder_add_many(command, option, text, NULL);
}

static bool wrap_worker(const EngineSetup *setup, GStrvBuilder *command, GStrv *environment,
                        GError **error)
{
    g_autofree char *program = g_find_program_in_path("oclgrind");
    if (!program)
        return fail(error, "Oclgrind is not on the PATH");

    g_strv_builder_add_many(command, program, "--data-races", "--check-api", "--num-threads", "1",
                            NULL);
    if (!(setup->ignored & KIND_BIT(KIND_UNINITIALIZED)))
        g_strv_builder_add(command, "--uninitialized");
    /* Without this, Oclgrind looks only at an item's first store to an address. */
    if (!setup->allow_equal_stores)
        g_strv_builder_add(command, "--uniform-writes");
    add_number(command, "--max-errors", MOST_MESSAGES);
    add_number(command, "--max-wgsize", setup->group_size);
    /* It charges a kernel for the local arrays of every kernel whose name starts with its own, so
     * clvet applies this limit itself. */
    add_number(command, "--local-mem-size", INT32_MAX);

    /* The user's own settings could turn a check off, or make Oclgrind wait for a keyboard. */
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "OCLGRIND_") && !g_str_equal(*name, "OCLGRIND_PCH_DIR"))
            *environment = g_environ_unsetenv(*environment, *name);
    }
    return true;
}

static bool describe(const EngineSetup *setup, DeviceInfo *device, GError **error)
{
    device->limits[LIMIT_LOCAL_MEMORY] =
        setup->local_memory ? setup->local_memory : USUAL_LOCAL_MEMORY;
    /* The canary writes out of bounds, which only a simulator forgives. */
    return device->family == FAMILY_OCLGRIND ||
           fail(error, "the oclgrind program did not take over OpenCL: the device is %s",
                device->name);
}

static void *start(GError **error)
{
    Oclgrind oclgrind = {.log = memfd_create("oclgrind-log", MFD_CLOEXEC)};
    if (oclgrind.log < 0) {
        fail(error, "cannot make a file for Oclgrind's log: %s", g_strerror(errno));
        return NULL;
    }
    g_snprintf(oclgrind.path, sizeof oclgrind.path, "/proc/self/fd/%d", oclgrind.log);
    g_setenv("OCLGRIND_LOG", oclgrind.path, TRUE);
    return g_memdup2(&oclgrind, sizeof oclgrind);
}

static void stop(void *state)
{
    close(((Oclgrind *)state)->log);
    g_free(state);
}

/* The log starts afresh with each context. */
static bool collect(void *state, const Files *files, Outcome *outcome)
{
    Oclgrind *oclgrind = state;
    g_autoptr(GError) error = NULL;
    g_autofree char *log = NULL;

    if (!g_file_get_contents(oclgrind->path, &log, NULL, &error))
        return outcome_stop(outcome, GAP_ERROR, "cannot read Oclgrind's log: %s", error->message);
    LogSummary summary = log_read(log, files, outcome);
    oclgrind->messages += summary.messages;
    return !summary.aborted;
}

static bool is_spent(const void *state)
{
    return ((const Oclgrind *)state)->messages > MOST_MESSAGES / 20;
}

/* Whether a pixel or an image's size counts as written is chance. An exchange leaves a word as
 * unwritten as it was, and a strided copy marks the wrong elements as written. */
static const char *loses_track_in(const char *source, bool has_images)
{
    if (has_images)
        return "images";
    if (source_may_use(source, USE_EXCHANGES))
        return "atomic exchanges";
    return source_may_use(source, USE_STRIDED_COPIES) ? "strided copies" : NULL;
}

const Engine engine_oclgrind = {
    .name = "oclgrind",
    .title = "Oclgrind",
    .program = "oclgrind",
    .watches = ACCESS_KINDS,
    .cost_per_second = 200,
    /* Optimised, it misses faults, and dies on some valid code. */
    .build_options = "-cl-opt-disable",
    .has_own_device = true,
    .replay = REPLAY_UNDER_OCLGRIND,
    .flaws =
        {
            .misjudges_equal_stores = true,
            .fragile = KIND_BIT(KIND_UNINITIALIZED),
            .small_cases_only = true,
            .partial_language = true,
            .needs_rows = true,
            /* Its record of what is initialized goes wrong once it reuses a buffer's place. */
            .needs_fresh_context = true,
            .needs_lent_memory = true,
            .sums_constant_memory = true,
            .sums_local_arrays = true,
            .with_transfers = "it takes what a transfer leaves out for uninitialized",
            .with_uneven_groups = "it has no launches with a smaller last group",
            .loses_track_in = loses_track_in,
        },
    .wrap_worker = wrap_worker,
    .describe = describe,
    .start = start,
    .stop = stop,
    .collect = collect,
    .is_spent = is_spent,
};
