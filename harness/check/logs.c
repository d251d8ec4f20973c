#include "check/logs.h"

enum {
    SECONDS_FOR_STRAGGLERS = 10,
    LOOKS_IN_SECOND = 20,
};

static const size_t least_sizes[] = {
    [LOG_PROCESS] = sizeof(LogProcess),   [LOG_KERNEL] = sizeof(LogKernel),
    [LOG_FINDING] = sizeof(LogFinding),   [LOG_HOST] = sizeof(LogHost),
    [LOG_COVERAGE] = sizeof(LogCoverage),
};

/* A stray store by the application can reach its log. */
static bool is_sound(const LogRecord *record, size_t room)
{
    if (record->type > LOG_COVERAGE || record->size < least_sizes[record->type] ||
        record->size > room || record->size % sizeof *record)
        return false;
    if (record->type == LOG_FINDING)
        return ((const LogFinding *)record)->finding.fault < FAULT_COUNT;
    return record->type != LOG_HOST || ((const LogHost *)record)->fault < HOST_FAULT_COUNT;
}

static void read_chunk(Logs *logs, char *chunk)
{
    for (size_t at = 0; at < LOG_CHUNK;) {
        LogRecord *record = (LogRecord *)(chunk + at);
        if (record->type == LOG_NOTHING)
            return;
        if (!is_sound(record, LOG_CHUNK - at)) {
            logs->is_damaged = true;
            return;
        }
        g_ptr_array_add(logs->records[record->type], record);
        at += record->size;
    }
}

static void read_log(Logs *logs, const char *path)
{
    char *bytes = NULL;
    gsize size = 0;

    if (!g_file_get_contents(path, &bytes, &size, NULL) || !size || size % LOG_CHUNK)
        logs->is_damaged = true;
    g_ptr_array_add(logs->files, bytes);
    for (size_t at = 0; at + LOG_CHUNK <= size; at += LOG_CHUNK)
        read_chunk(logs, bytes + at);
}

static Logs *read_now(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    Logs *logs = g_new0(Logs, 1);

    logs->files = g_ptr_array_new_with_free_func(g_free);
    logs->is_damaged = !listing;
    for (size_t type = 0; type < G_N_ELEMENTS(logs->records); type++)
        logs->records[type] = g_ptr_array_new();
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, LOG_PREFIX))
            read_log(logs, path);
    }
    return logs;
}

/* One that has died stays a zombie until something reaps it, and in a container nothing may. */
static bool is_running(const LogProcess *process)
{
    g_autofree char *path = g_strdup_printf("/proc/%" G_GINT64_FORMAT "/stat", process->id);
    g_autofree char *status = NULL;

    if (process->has_exited || !g_file_get_contents(path, &status, NULL, NULL))
        return false;
    const char *after_name = strrchr(status, ')');
    return after_name && !g_str_has_prefix(after_name, ") Z");
}

bool logs_are_growing(const Logs *logs)
{
    for (guint i = 0; i < logs->records[LOG_PROCESS]->len; i++) {
        if (is_running(logs->records[LOG_PROCESS]->pdata[i]))
            return true;
    }
    return false;
}

Logs *logs_read(const char *folder)
{
    for (int look = 0; look < SECONDS_FOR_STRAGGLERS * LOOKS_IN_SECOND; look++) {
        g_autoptr(Logs) logs = read_now(folder);
        if (!logs_are_growing(logs))
            break;
        g_usleep(G_USEC_PER_SEC / LOOKS_IN_SECOND);
    }
    return read_now(folder);
}

void logs_free(Logs *logs)
{
    for (size_t type = 0; type < G_N_ELEMENTS(logs->records); type++)
        g_ptr_array_unref(logs->records[type]);
    g_ptr_array_unref(logs->files);
    g_free(logs);
}
