#include "commands/capture/replay.h"

#include "plan/pinning.h"
#include "supervisor/devices.h"
#include "supervisor/pool.h"
#include "supervisor/queue.h"
#include "supervisor/verdict.h"

enum {
    MOST_JOBS = 4,
    SECONDS = 30, /* for a launch, which the application has got through once */
};

typedef struct {
    Recording *recording;
    const GPtrArray *groups; /* one for each launch */
    Queue *queue;
    GMutex lock; /* over the recording's contents */
} Replay;

static void compare(Replay *replay, Captured *memory, const char *text)
{
    const Type *type = memory->type.scalar;
    uint64_t count = memory->size / type->size;
    gsize size = 0;
    g_autofree guchar *got = g_base64_decode(text, &size);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&replay->lock);

    if (!memory->after)
        memory->after = recording_keep(replay->recording, g_bytes_new(got, size));
    const void *after = g_bytes_get_data(memory->after, NULL);
    Tolerance tolerance = tolerance_for_rounding(type, after, count);
    g_autofree guchar *marks = memory->unsteady
                                   ? g_memdup2(g_bytes_get_data(memory->unsteady, NULL), count)
                                   : g_malloc0(count);

    memory->unsteady_count = 0;
    for (uint64_t i = 0; i < count; i++) {
        marks[i] |=
            !tolerance_allows(&tolerance, type, type_load(type, after, i), type_load(type, got, i));
        memory->unsteady_count += marks[i];
    }
    if (memory->unsteady_count)
        memory->unsteady = recording_keep(replay->recording, g_bytes_new(marks, count));
}

/* Unwritten memory holds 0 in one run and poison in the next. The order of the items can matter
 * only to atomics, in a kernel that is right. */
static void replay_launch(Replay *replay, Workers *workers, const Case *subject, Recorded *launch)
{
    g_autoptr(json_t) none = json_object();
    CaseOptions how = {.setup.engine = &engine_plain, .attempt.pinned = none, .hasty = true};

    for (int run = 0; run < 2 + (strstr(launch->source, "atom") != NULL); run++) {
        how.attempt.poisoned = run > 0;
        how.attempt.shake = run == 2 ? SHAKE_REVERSED : SHAKE_NONE;
        g_auto(Verdict) verdict = verdict_reach(workers, &how, subject);
        if (!verdict.report.outputs)
            return;
        for (Captured *memory = launch->memory; memory < launch->memory + launch->memory_count;
             memory++) {
            const char *text = json_get_text(verdict.report.outputs, memory->name);
            if (text && memory->is_writable)
                compare(replay, memory, text);
        }
    }
}

static void work(Workers *workers, void *context)
{
    Replay *replay = context;
    guint index = 0;

    for (const Case *subject = NULL; (subject = queue_next(replay->queue, subject));) {
        g_ptr_array_find((GPtrArray *)replay->groups, subject->group, &index);
        replay_launch(replay, workers, subject, replay->recording->launches->pdata[index]);
    }
}

bool replay_all(Recording *recording, const char *draft, GError **error)
{
    g_autoptr(Selection) selection =
        selection_make(&(Query){.suites = (char *[]){(char *)draft, NULL}}, error);
    g_autoptr(GPtrArray) all =
        selection ? devices_probe(&(EngineSetup){.engine = &engine_plain}, error) : NULL;
    g_autofree char *name = g_strstrip(g_strdup(recording->device));
    g_autoptr(GPtrArray) chosen = all ? devices_choose(all, name, error) : NULL;
    if (!chosen)
        return false;

    g_autoptr(Queue) queue = queue_new(selection->cases);
    Replay replay = {recording, ((const Suite *)selection->suites->pdata[0])->groups,
                     .queue = queue};
    g_mutex_init(&replay.lock);
    pool_run(MIN(MIN(g_get_num_processors(), MOST_JOBS), selection->cases->len),
             &(WorkerSettings){((const DeviceInfo *)chosen->pdata[0])->index, SECONDS}, work,
             &replay);
    g_mutex_clear(&replay.lock);
    return true;
}
