/* Each write opens its file anew, since an application may close descriptors that it does not know.
 */
#include "layer.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <unistd.h>

static char folder[PATH_MAX / 2];
static atomic_uint_fast64_t bytes_stored;

static bool write_to(const char *path, int flags, const char *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0600);
    ssize_t written = file;

    while (written >= 0 && size > 0 && (written = write(file, bytes, size)) > 0) {
        bytes += written;
        size -= (size_t)written;
    }
    return file >= 0 && close(file) == 0 && size == 0;
}

/* A file has its name only once it is whole. */
ContentName log_content(const void *bytes, size_t size)
{
    ContentName name;
    char path[PATH_MAX];
    char partial[PATH_MAX];

    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, hash_bytes(1, bytes, size),
             hash_bytes(2, bytes, size));
    snprintf(path, sizeof path, "%s/%s", folder, name.text);
    snprintf(partial, sizeof partial, "%s/partial-%d", folder, gettid());
    if (access(path, F_OK) == 0)
        return name;
    if (!write_to(partial, O_CREAT | O_TRUNC, bytes, size) || rename(partial, path) != 0) {
        unlink(partial);
        return (ContentName){""};
    }
    bytes_stored += size;
    return name;
}

uint64_t log_bytes_stored(void)
{
    return bytes_stored;
}

/* The descriptor stays open, as its lock tells clvet that this process may still record. */
void log_start(void)
{
    static const char line[] = "\n{\"loaded\": 1}";
    char path[PATH_MAX];

    snprintf(folder, sizeof folder, "%s", getenv(CAPTURE_FOLDER));
    snprintf(path, sizeof path, "%s/" CAPTURE_LOG, folder);
    flock(open(path, O_RDONLY | O_CLOEXEC), LOCK_SH | LOCK_NB);
    write_to(path, O_APPEND, line, strlen(line));
}

static void log_loss(const char *kernel)
{
    char slot[CAPTURE_NAME_BYTES] = "";
    char path[PATH_MAX];
    off_t place = (off_t)(hash_bytes(0, kernel, strlen(kernel)) % CAPTURE_LOSS_SLOTS * sizeof slot);

    snprintf(slot, sizeof slot, "%s", kernel);
    snprintf(path, sizeof path, "%s/" CAPTURE_LOSSES, folder);
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return;
    /* Where writes need new blocks, a missing file is the only word that can be left. */
    if (pwrite(file, slot, sizeof slot, place) != sizeof slot)
        unlink(path);
    close(file);
}

bool line_open(Line *line)
{
    line->file = open_memstream(&line->text, &line->size);
    /* A line that a full disk has cut short must not take the next with it. */
    return line->file && fputc('\n', line->file) != EOF;
}

void line_hex(const Line *line, const char *before, const void *bytes, size_t size)
{
    fprintf(line->file, "%s\"", before);
    for (size_t i = 0; i < size; i++)
        fprintf(line->file, "%02x", ((const unsigned char *)bytes)[i]);
    fputc('"', line->file);
}

void line_text(const Line *line, const char *before, const char *text)
{
    line_hex(line, before, text, text ? strlen(text) : 0);
}

void line_send(Line *line, const char *kernel)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/" CAPTURE_LOG, folder);
    bool is_sent = fclose(line->file) == 0 && write_to(path, O_APPEND, line->text, line->size);
    if (!is_sent && kernel)
        log_loss(kernel);
    free(line->text);
    line->file = NULL;
}

/* ---- Launches that are left out ---- */

typedef struct {
    char kernel[CAPTURE_NAME_BYTES];
    Omission omission;
    uint64_t count;
    pid_t process;
} Tally;

static Table tallies;

static void send_tally(const Tally *tally)
{
    const Omission *omission = &tally->omission;
    Line line;

    if (!line_open(&line)) {
        log_loss(tally->kernel);
        return;
    }
    fprintf(line.file, "{\"left\": %" PRIu64 ", \"process\": %d, \"why\": \"%s\", \"harmless\": %d",
            tally->count, tally->process, omission->why, omission->is_harmless);
    line_text(&line, ", \"kernel\": ", tally->kernel);
    fputc('}', line.file);
    line_send(&line, omission->is_harmless ? NULL : tally->kernel);
}

/* Each doubling of a count is written at once, as the process may never reach its exit. */
void log_left_out(const char *kernel, Omission omission)
{
    uint64_t key = hash_bytes((uintptr_t)omission.why, kernel, strlen(kernel));

    lock();
    Tally *tally = table_at(&tallies, key, sizeof *tally);
    if (tally && !tally->count) {
        *tally = (Tally){.omission = omission, .process = getpid()};
        snprintf(tally->kernel, sizeof tally->kernel, "%s", kernel);
    }
    if (!tally)
        log_loss(kernel);
    else if (__builtin_popcountll(++tally->count) == 1)
        send_tally(tally);
    unlock();
}

__attribute__((destructor)) static void send_last_counts(void)
{
    lock();
    for (size_t i = 0; i < tallies.room; i++) {
        if (tallies.values[i])
            send_tally(tallies.values[i]);
    }
    unlock();
}
