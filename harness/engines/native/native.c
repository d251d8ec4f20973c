/* The native engine, and the rounds that it puts a case through. Most cases need only the first. */
#include "engines/native/checker.h"
#include "support/error.h"

enum {
    MOST_PROGRAMS = 64
};

static void *start(G_GNUC_UNUSED GError **error)
{
    Checker checker = {
        .programs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)checked_program_free),
        .macros =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev),
        .needs = g_array_new(FALSE, TRUE, sizeof(Needs)),
        .sightings = g_array_new(FALSE, FALSE, sizeof(Sighting)),
        .partners = g_array_new(FALSE, FALSE, sizeof(Sighting)),
        .shadows = g_ptr_array_new_with_free_func((GDestroyNotify)shadow_free),
    };
    return g_memdup2(&checker, sizeof checker);
}

static void stop(void *state)
{
    Checker *checker = state;
    g_clear_pointer(&checker->state, clReleaseMemObject);
    g_clear_pointer(&checker->pool, clReleaseMemObject);
    g_hash_table_unref(checker->programs);
    g_hash_table_unref(checker->macros);
    g_array_unref(checker->needs);
    g_array_unref(checker->sightings);
    g_array_unref(checker->partners);
    g_ptr_array_unref(checker->shadows);
    g_free(checker);
}

static bool describe(G_GNUC_UNUSED const EngineSetup *setup, DeviceInfo *device, GError **error)
{
    return (device_has_extension(device, "cl_khr_int64_base_atomics") &&
            device->limits[LIMIT_ADDRESS_BITS] == 64) ||
           fail(error,
                "the native engine needs 64-bit addresses and atomics, which %s lacks; choose "
                "another --device",
                device->name);
}

static void forget_reports(Checker *checker)
{
    g_array_set_size(checker->sightings, 0);
    g_array_set_size(checker->partners, 0);
    checker->diverged = checker->is_log_full = false;
}

static void begin_case(void *state, const WatchedCase *watched)
{
    Checker *checker = state;

    forget_reports(checker);
    g_array_set_size(checker->needs, 0);
    checker->watched = *watched;
    checker->round = ROUND_FIRST;
    checker->build = (DeviceBuild){0};
}

static void add_buffer(void *state, const Memory *memory)
{
    cl_buffer_region region;
    Shadow *shadow = shadow_of(state, memory->whole, &region);
    shadow->start = memory->start;
    shadow_reset(shadow, true);
}

/* Images, and the buffers of a reference's run, have no shadows. */
static cl_int mark_unwritten(void *state, cl_mem memory, size_t offset, size_t size)
{
    const Checker *checker = state;

    for (guint i = 0; i < checker->shadows->len; i++) {
        Shadow *shadow = checker->shadows->pdata[i];
        if (shadow->buffer == memory && size == shadow->start->bytes)
            shadow_reset(shadow, false);
        else if (shadow->buffer == memory)
            shadow_add_gap(shadow, (cl_buffer_region){offset, size});
    }
    return CL_SUCCESS;
}

static cl_int add_copy(void *state, cl_command_queue queue, cl_mem from, cl_mem to)
{
    return shadow_copy(state, queue, from, to);
}

/* This errs towards unwritten, which is only ever a doubt. */
static void add_transfer(void *state, cl_mem from, cl_mem to, size_t bytes)
{
    cl_buffer_region region;
    Shadow *target = shadow_of(state, to, &region);

    if (from && !shadow_of(state, from, &region)->filled)
        shadow_reset(target, false);
    else if (bytes == target->start->bytes)
        shadow_reset(target, true);
}

static DeviceBuild tell_build(const void *state)
{
    return ((const Checker *)state)->build;
}

static bool has_race(const Checker *checker)
{
    for (guint i = 0; i < checker->sightings->len; i++) {
        if (is_race(&SIGHTING(checker->sightings, i)->report))
            return true;
    }
    return false;
}

/* The first round is run again until the shadows are fine enough for its accesses. */
static Round next_round(Checker *checker, bool has_ended)
{
    if (checker->round != ROUND_FIRST || !has_ended)
        return ROUND_DONE;
    if (checker->must_refine || (checker->may_refine && has_race(checker))) {
        forget_reports(checker);
        return ROUND_FIRST;
    }
    return has_race(checker) ? ROUND_WATCH : ROUND_DONE;
}

static bool end_run(void *state, const HostBuffer *after)
{
    const size_t most_kept = 16 << 20;
    Checker *checker = state;

    checker->round = next_round(checker, after != NULL);
    g_ptr_array_set_size(checker->shadows, 0);
    checker->launches = 0;
    checker->last_stamp = 0;
    checker->must_refine = checker->may_refine = false;
    if (checker->pool_bytes > most_kept) {
        g_clear_pointer(&checker->pool, clReleaseMemObject);
        checker->pool_bytes = 0;
    }
    return checker->round != ROUND_DONE;
}

static bool collect(void *state, const Files *files, Outcome *outcome)
{
    findings_add(state, files, outcome);
    return !((const Checker *)state)->diverged;
}

static bool is_spent(const void *state)
{
    return g_hash_table_size(((const Checker *)state)->programs) > MOST_PROGRAMS;
}

static const Launcher launcher = {
    .add_buffer = add_buffer,
    .add_copy = add_copy,
    .add_transfer = add_transfer,
    .tell_build = tell_build,
    .launch = checker_launch,
    .end_run = end_run,
};

const Engine engine_native = {
    .name = "native",
    .title = "the native engine",
    .watches = ACCESS_KINDS,
    .cost_per_second = 2e4,
    .build_options = "",
    .rewrites_kernels = true,
    .replay = REPLAY_WITH_CLVET,
    .launcher = &launcher,
    .describe = describe,
    .start = start,
    .stop = stop,
    .begin_case = begin_case,
    .mark_unwritten = mark_unwritten,
    .collect = collect,
    .is_spent = is_spent,
};
