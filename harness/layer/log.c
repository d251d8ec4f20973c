/* Each write opens its file anew, since an application may close descriptors that it does not know.
 */
#include "layer.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <unistd.h>

static char folder[PATH_MAX / 2];
static atomic_uint_fast64_t bytes_stored;

static bool write_to(const char *path, int flags, const char *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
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
    if (!write_to(partial, O_TRUNC, bytes, size) || rename(partial, path) != 0) {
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

bool line_open(Line *line)
{
    if (!*folder)
        snprintf(folder, sizeof folder, "%s", getenv(CAPTURE_FOLDER));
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

void line_send(Line *line)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/" CAPTURE_LOG, folder);
    if (fclose(line->file) == 0)
        write_to(path, O_APPEND, line->text, line->size);
    free(line->text);
}

/* ---- Launches that are left out ---- */

typedef struct {
    char kernel[sizeof((Kernel *)0)->name];
    const char *why;
    uint64_t count;
    pid_t process;
} Omission;

static Table omissions;

static void send_omission(const Omission *omission)
{
    Line line;
    if (!line_open(&line))
        return;
    fprintf(line.file, "{\"left\": %" PRIu64 ", \"process\": %d, \"why\": \"%s\"", omission->count,
            omission->process, omission->why);
    line_text(&line, ", \"kernel\": ", omission->kernel);
    fputc('}', line.file);
    line_send(&line);
}

/* Each doubling of a count is written at once, as the process may never reach its exit. */
void log_left_out(const char *kernel, const char *why)
{
    lock();
    Omission *omission =
        table_at(&omissions, hash_bytes((uintptr_t)why, kernel, strlen(kernel)), sizeof *omission);
    if (omission && !omission->count) {
        *omission = (Omission){.why = why, .process = getpid()};
        snprintf(omission->kernel, sizeof omission->kernel, "%s", kernel);
    }
    if (omission && __builtin_popcountll(++omission->count) == 1)
        send_omission(omission);
    unlock();
}

__attribute__((destructor)) static void send_last_counts(void)
{
    lock();
    for (size_t i = 0; i < omissions.room; i++) {
        if (omissions.values[i])
            send_omission(omissions.values[i]);
    }
    unlock();
}
