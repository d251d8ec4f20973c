#include "capture/recording_folder.h"

#include "layer/protocol.h"
#include "support/error.h"
#include "support/json.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    TRIES_PER_SECOND = 20
};

static RecordingFolder *folder_in(const char *out)
{
    RecordingFolder *folder = g_new(RecordingFolder, 1);
    *folder = (RecordingFolder){g_build_filename(out, "recording", NULL), -1};
    return folder;
}

static bool start_files(RecordingFolder *folder, const char *command, GError **error)
{
    static const char slots[CAPTURE_LOSS_SLOTS * CAPTURE_NAME_BYTES];
    g_autofree char *log = g_build_filename(folder->path, CAPTURE_LOG, NULL);
    g_autofree char *losses = g_build_filename(folder->path, CAPTURE_LOSSES, NULL);
    g_autofree char *name = g_path_get_basename(command);
    g_autoptr(json_t) first = json_pack("{so}", "command", json_text(name));

    folder->log = open(log, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (folder->log < 0 || flock(folder->log, LOCK_SH) != 0 || !json_write_line(folder->log, first))
        return fail(error, "cannot write %s: %s", log, g_strerror(errno));
    return g_file_set_contents(losses, slots, sizeof slots, error);
}

RecordingFolder *recording_folder_make(const char *out, const char *command, GError **error)
{
    g_autoptr(RecordingFolder) folder = folder_in(out);

    if (g_mkdir_with_parents(out, 0777) != 0 || g_mkdir(folder->path, 0700) != 0) {
        fail(error, "cannot make the folder %s: %s", folder->path, g_strerror(errno));
        return NULL;
    }
    if (start_files(folder, command, error))
        return g_steal_pointer(&folder);
    recording_folder_remove(folder);
    return NULL;
}

static bool is_our_log(int log)
{
    char start[32] = "";
    return pread(log, start, sizeof start - 1, 0) > 0 &&
           (g_str_has_prefix(start, "{\"command\":") ||
            g_str_has_prefix(start, "\n{\"loaded\": 1}"));
}

RecordingFolder *recording_folder_open(const char *out, GError **error)
{
    g_autoptr(RecordingFolder) folder = folder_in(out);
    g_autofree char *log = g_build_filename(folder->path, CAPTURE_LOG, NULL);

    folder->log = open(log, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (is_our_log(folder->log))
        return g_steal_pointer(&folder);
    fail(error,
         "clvet capture needs a command after --, as %s has no capture to finish; see clvet "
         "capture --help",
         out);
    return NULL;
}

bool recording_folder_claim(const RecordingFolder *folder, int seconds, GError **error)
{
    g_autofree char *out = g_path_get_dirname(folder->path);

    for (int tries = seconds * TRIES_PER_SECOND; flock(folder->log, LOCK_EX | LOCK_NB) != 0;
         tries--) {
        if (errno != EWOULDBLOCK)
            return fail(error, "cannot lock %s: %s", folder->path, g_strerror(errno));
        if (tries == 0)
            return fail(error,
                        "a process is still recording in %s; if it ends with no suite written, "
                        "clvet capture --out %s writes that",
                        folder->path, out);
        g_usleep(G_USEC_PER_SEC / TRIES_PER_SECOND);
    }
    return true;
}

/* The log goes last, since it is what marks the folder as ours. */
void recording_folder_remove(const RecordingFolder *folder)
{
    g_autoptr(GRegex) ours =
        g_regex_new("^([0-9a-f]{32}|partial-\\d+|" CAPTURE_LOSSES "|" DRAFT "[-.].*|\\d+\\.icd)\\z",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder->path, 0, NULL);
    g_autofree char *log = g_build_filename(folder->path, CAPTURE_LOG, NULL);

    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder->path, name, NULL);
        if (g_regex_match(ours, name, 0, NULL))
            g_unlink(path);
    }
    g_unlink(log);
    g_rmdir(folder->path);
}

void recording_folder_close(RecordingFolder *folder)
{
    if (folder->log >= 0)
        close(folder->log);
    g_free(folder->path);
    g_free(folder);
}
