#include "capture/replay.h"

#include "capture/expectations.h"
#include "capture/float_parts.h"
#include "capture/programs.h"
#include "capture/suite_writer.h"
#include "program/uses.h"
#include "supervisor/devices.h"
#include "supervisor/pool.h"
#include "supervisor/queue.h"
#include "supervisor/screen.h"
#include "supervisor/verdict.h"
#include "support/error.h"

enum {
    SECONDS = 30, /* for a launch, which the application has got through once */
};

typedef struct {
    Recording *recording;
    GHashTable *cases;    /* by the names of their groups */
    GHashTable *launches; /* those still to be replayed, by the same */
    Queue *queue;
    GMutex lock; /* over the recording, and the members below */
    Screen screen;
    size_t done;
} Replay;

static void settle(Recording *recording, Recorded *recorded, const Replays *replays)
{
    for (size_t i = 0; i < recorded->memory_count; i++) {
        if (recorded->memory[i].is_writable)
            expectations_make(recording, recorded, &recorded->memory[i], &replays[i]);
    }
}

/* Adds what the run leaves to `replays`, which has an entry for each buffer. */
static Verdict run_once(Workers *workers, const Case *subject, const Recorded *recorded,
                        Shake shake, Replays *replays, bool poisoned)
{
    g_autoptr(json_t) none = json_object();
    const CaseOptions how = {.setup.engine = &engine_plain,
                             .attempt = {.pinned = none, .poisoned = poisoned, .shake = shake},
                             .hasty = true};
    Verdict verdict = verdict_reach(workers, &how, subject);

    for (size_t i = 0; i < recorded->memory_count; i++) {
        const char *text = json_get_text(verdict.report.outputs, recorded->memory[i].buffer.name);
        gsize size = 0;
        guchar *bytes = text ? g_base64_decode(text, &size) : NULL;
        if (bytes)
            replays[i].results[replays[i].count++] = g_bytes_new_take(bytes, size);
    }
    return verdict;
}

/* In a kernel that is right, the order of the items can matter only to atomics. */
static void run_other_ways(const Replay *replay, Workers *workers, const Case *subject,
                           const Recorded *recorded, Replays *replays)
{
    g_autofree char *name = g_strconcat(recorded->group, SINGLY, NULL);
    const Case *singly = g_hash_table_lookup(replay->cases, name);
    G_GNUC_UNUSED g_auto(Verdict) poisoned =
        run_once(workers, subject, recorded, SHAKE_NONE, replays, true);

    if (source_may_use(recorded->program->source, USE_ATOMICS)) {
        G_GNUC_UNUSED g_auto(Verdict) reversed =
            run_once(workers, subject, recorded, SHAKE_REVERSED, replays, true);
    }
    if (singly) {
        G_GNUC_UNUSED g_auto(Verdict) alone =
            run_once(workers, singly, recorded, SHAKE_NONE, replays, true);
        /* So many groups may have overrun a buffer that has an element for each. */
        workers_retire(workers, &(EngineSetup){.engine = &engine_plain});
    }
}

static void replay_launch(Replay *replay, Workers *workers, const Case *subject, Recorded *recorded)
{
    g_autofree Replays *replays = g_new0(Replays, recorded->memory_count);
    g_auto(Verdict) first = run_once(workers, subject, recorded, SHAKE_NONE, replays, false);

    if (first.report.outputs)
        run_other_ways(replay, workers, subject, recorded, replays);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&replay->lock);
    if (outcome_kinds(&first.report.outcome) & KIND_BIT(KIND_BUILD_ERROR))
        recording_drop(replay->recording, recorded,
                       "its program does not build again as one file, with the headers that "
                       "clvet could find");
    else
        settle(replay->recording, recorded, replays);
    for (size_t i = 0; i < recorded->memory_count; i++) {
        while (replays[i].count)
            g_bytes_unref(replays[i].results[--replays[i].count]);
    }
    screen_progress(&replay->screen, ++replay->done, g_hash_table_size(replay->launches),
                    "replaying %s", recorded->group);
}

static void work(Workers *workers, void *context)
{
    Replay *replay = context;

    for (const Case *subject = NULL; (subject = queue_next(replay->queue, subject));)
        replay_launch(replay, workers, subject,
                      g_hash_table_lookup(replay->launches, subject->group->name));
}

/* Replays the launches that were made on the device of this name. */
static bool replay_device(Replay *replay, const GPtrArray *devices, const char *device,
                          ReplaySettings settings, GError **error)
{
    const GPtrArray *launches = replay->recording->launches;
    g_autofree char *name = g_strstrip(g_strdup(device));
    g_autoptr(GPtrArray) chosen = devices_choose(devices, name, error);
    g_autoptr(GPtrArray) cases = g_ptr_array_new();

    if (!chosen)
        return false;
    for (guint i = 0; i < launches->len; i++) {
        const Recorded *recorded = launches->pdata[i];
        if (!recorded->is_dropped && g_str_equal(recorded->device, device))
            g_ptr_array_add(cases, g_hash_table_lookup(replay->cases, recorded->group));
    }
    g_autoptr(Queue) queue = queue_new(cases);
    const WorkerSettings where = {((const DeviceInfo *)chosen->pdata[0])->index,
                                  settings.timeout > 0 ? settings.timeout : SECONDS};
    replay->queue = queue;
    pool_run(MIN(settings.jobs, cases->len), &where, work, replay);
    return true;
}

static bool replay_devices(Replay *replay, const char *draft, ReplaySettings settings,
                           GError **error)
{
    const GPtrArray *launches = replay->recording->launches;
    g_autoptr(Selection) selection =
        selection_make(&(Query){.suites = (char *[]){(char *)draft, NULL}}, error);
    g_autoptr(GPtrArray) devices =
        selection ? devices_probe(&(EngineSetup){.engine = &engine_plain}, error) : NULL;
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) cases = g_hash_table_new(g_str_hash, g_str_equal);
    bool all = true;

    if (!devices)
        return false;
    for (guint i = 0; i < selection->cases->len; i++) {
        Case *subject = selection->cases->pdata[i];
        g_hash_table_insert(cases, (void *)subject->group->name, subject);
    }
    replay->cases = cases;
    for (guint i = 0; i < launches->len; i++) {
        const Recorded *recorded = launches->pdata[i];
        if (g_hash_table_add(met, (void *)recorded->device))
            all &= replay_device(replay, devices, recorded->device, settings, error);
    }
    return all;
}

void replay_all(Recording *recording, const char *draft, ReplaySettings settings)
{
    g_autoptr(GHashTable) launches = g_hash_table_new(g_str_hash, g_str_equal);
    Replay replay = {recording, .launches = launches, .screen = screen_open()};
    g_autoptr(GError) error = NULL;

    for (guint i = 0; i < recording->launches->len; i++) {
        Recorded *recorded = recording->launches->pdata[i];
        if (recorded->is_dropped)
            continue;
        float_parts_find(recording, recorded);
        g_hash_table_insert(launches, (void *)recorded->group, recorded);
    }
    if (g_hash_table_size(launches) == 0)
        return;

    g_mutex_init(&replay.lock);
    bool all = replay_devices(&replay, draft, settings, &error);
    g_mutex_clear(&replay.lock);
    screen_print(&replay.screen, PLAIN, "%s", "");
    if (all)
        return;

    warn("some launches could not be replayed, so a result that varies may fail a run: %s",
         error->message);
    for (guint i = 0; i < recording->launches->len; i++) {
        Recorded *recorded = recording->launches->pdata[i];
        g_autofree Replays *none = g_new0(Replays, recorded->memory_count);
        if (!recorded->is_dropped)
            settle(recording, recorded, none);
    }
}
