#include "supervisor/results.h"

#include "supervisor/results_reader.h"
#include "support/error.h"
#include "support/records.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    json_t *earlier; /* ids to what results_earlier() returns */
    json_t *totals;
    bool begun, ended;
    double seconds; /* that the earlier records took */
} Section;

struct Results {
    char *path;
    int fd;
    json_t *runs;
    Section *sections;
    size_t begun;    /* sections found in the file while reading it, and then those begun since */
    int64_t stop_at; /* where the `end` of a run that stopped early starts; else 0 */
    gint64 started;
};

json_t *results_run_record(const char *command, uint64_t seed, const char *tier,
                           const DeviceInfo *device, size_t sections)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ");
    json_t *info = device_to_json(device);

    json_object_del(info, "name");
    json_object_del(info, "driver");
    return json_pack("{ss si ss ss ss sI ss ss ss so sI}", "type", "run", "format", RESULTS_FORMAT,
                     "version", CLVET_VERSION, "command", command, "started", started, "seed",
                     (json_int_t)seed, "tier", tier, "device", device->name, "driver",
                     device->driver, "device_info", info, "sections", (json_int_t)sections);
}

static void count(Section *section, const json_t *record)
{
    const char *status = json_get_text(record, "status");
    if (status)
        json_object_set_new(section->totals, status,
                            json_integer(json_get_int(section->totals, status) + 1));
}

/* The name of a member in which two objects differ, or NULL. */
static const char *first_difference(json_t *a, json_t *b)
{
    for (size_t side = 0; side < 2; side++) {
        json_t *object = side ? b : a;
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
            const char *key = json_object_iter_key(at);
            if (!json_equal(json_object_get(a, key), json_object_get(b, key)))
                return key;
        }
    }
    return NULL;
}

static bool check_same_run(const json_t *old, const json_t *now, GError **error)
{
    static const char *const keys[] = {"command", "version", "seed",     "tier",
                                       "device",  "driver",  "sections", "settings",
                                       "sources", "shard",   "selection"};

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_t *was = json_object_get(old, keys[i]);
        json_t *is = json_object_get(now, keys[i]);
        if (json_equal(was, is))
            continue;
        const char *member = first_difference(was, is);
        if (member)
            return fail(error, "cannot resume: that run had other %s (%s differs)", keys[i],
                        member);
        g_autofree char *was_text = json_dumps(was, JSON_ENCODE_ANY);
        g_autofree char *is_text = json_dumps(is, JSON_ENCODE_ANY);
        return fail(error, "cannot resume: that run had the %s %s, and this one has %s", keys[i],
                    was_text ? was_text : "null", is_text);
    }
    return true;
}

static bool take_record(void *context, json_t *record, int64_t offset, GError **error)
{
    Results *results = context;
    const char *type = json_get_text(record, "type");
    const char *id = json_get_text(record, "id");
    Section *section = results->begun ? &results->sections[results->begun - 1] : NULL;

    if (strcmp(type, "run") == 0) {
        const json_t *now = json_array_get(results->runs, results->begun);
        if (!now || (section && !section->ended))
            return fail(error, "cannot resume: the file holds more than one run");
        results->sections[results->begun++].begun = true;
        return check_same_run(record, now, error);
    }
    if (!section || section->ended || results->stop_at)
        return fail(error, "cannot resume: this record belongs to no run");

    if (strcmp(type, "end") == 0) {
        section->ended = !json_object_get(record, "stopped");
        results->stop_at = section->ended ? 0 : offset;
    } else if (id) {
        if (json_object_get(section->earlier, id) || !json_get_text(record, "status"))
            return fail(error, "cannot resume: %s is there twice, or has no status", id);
        json_object_set_new(section->earlier, id,
                            json_pack("{sOsO*}", "status", json_object_get(record, "status"),
                                      "equivalent", json_object_get(record, "equivalent")));
        section->seconds += json_number_value(json_object_get(record, "seconds"));
        count(section, record);
    }
    return true;
}

static bool cannot_write(const Results *results, GError **error)
{
    return fail(error, "cannot write %s: %s", results->path, g_strerror(errno));
}

/* Leaves the file ending in a whole line: with `resume` its last sound one, and otherwise none. */
static bool trim(Results *results, bool resume, GError **error)
{
    int64_t end = 0;
    char last = '\n';

    if (flock(results->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error, "another clvet is writing %s", results->path);
    if (resume ? !results_read(results->path, take_record, results, &end, error)
               : !results_recognise(results->path, error))
        return false;
    end = results->stop_at ? results->stop_at : end;
    results->begun = 0;

    if (ftruncate(results->fd, end) != 0 || (end && pread(results->fd, &last, 1, end - 1) != 1) ||
        (last != '\n' && write(results->fd, "\n", 1) != 1))
        return cannot_write(results, error);
    return true;
}

Results *results_open(const char *path, bool resume, json_t *runs, GError **error)
{
    g_autoptr(Results) results = g_new(Results, 1);
    *results = (Results){.path = g_strdup(path), .fd = -1, .runs = json_incref(runs)};
    results->sections = g_new0(Section, json_array_size(runs));
    for (size_t i = 0; i < json_array_size(runs); i++)
        results->sections[i] = (Section){.earlier = json_object(), .totals = json_object()};
    if (!path)
        return g_steal_pointer(&results);

    /* A pipe or a terminal has nothing to lose or to resume. */
    struct stat status;
    bool is_stream = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    results->fd =
        open(path, (is_stream ? O_WRONLY : O_RDWR | O_CREAT) | O_APPEND | O_CLOEXEC, 0666);
    if (results->fd < 0 ? cannot_write(results, error) : is_stream || trim(results, resume, error))
        return g_steal_pointer(&results);
    return NULL;
}

void results_free(Results *results)
{
    if (!results)
        return;
    for (size_t i = 0; i < json_array_size(results->runs); i++) {
        json_decref(results->sections[i].earlier);
        json_decref(results->sections[i].totals);
    }
    if (results->fd >= 0)
        close(results->fd);
    json_decref(results->runs);
    g_free(results->sections);
    g_free(results->path);
    g_free(results);
}

static Section *current(const Results *results)
{
    return &results->sections[results->begun - 1];
}

static bool write_record(const Results *results, const json_t *record, GError **error)
{
    return results->fd < 0 || json_write_line(results->fd, record) || cannot_write(results, error);
}

bool results_begin(Results *results, GError **error)
{
    const json_t *run = json_array_get(results->runs, results->begun++);
    results->started = g_get_monotonic_time();
    return current(results)->begun || write_record(results, run, error);
}

const json_t *results_earlier(const Results *results, const char *id)
{
    return json_object_get(current(results)->earlier, id);
}

bool results_add(Results *results, const json_t *record, GError **error)
{
    count(current(results), record);
    return write_record(results, record, error);
}

bool results_end(Results *results, const char *stopped, GError **error)
{
    const Section *section = current(results);
    double seconds = section->seconds + (double)(g_get_monotonic_time() - results->started) / 1e6;
    g_autoptr(json_t) end = json_pack("{sssOsfss*}", "type", "end", "totals", section->totals,
                                      "seconds", seconds, "stopped", stopped);
    return section->ended || write_record(results, end, error);
}
