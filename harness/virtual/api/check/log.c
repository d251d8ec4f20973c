#include "api/check/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    KEY_PLACES = 1 << 16,
    MOST_KEYS = KEY_PLACES / 2,
};

static char folder[PATH_MAX / 2];

static struct {
    char path[PATH_MAX];
    size_t chunk_count;
    uint8_t *chunk;
    size_t used; /* of the chunk */
    LogProcess *process;
} own;

static struct Known {
    uint64_t key;
    void *record;
} known[KEY_PLACES];
static size_t key_count;

static void begin_own_log(void)
{
    memset(&own, 0, sizeof own);
}

__attribute__((constructor)) static void find_folder(void)
{
    const char *given = getenv(CHECK_FOLDER);

    snprintf(folder, sizeof folder, "%s", given ? given : "");
    pthread_atfork(NULL, NULL, begin_own_log);
}

bool is_checking(void)
{
    return *folder;
}

/* To go on would be to hide findings. But once the folder has gone, nobody is listening. */
static void stop_unless_abandoned(int cause)
{
    if (cause == ENOENT)
        return;
    fprintf(stderr, "clvet: cannot write to %s: %s\n", folder, strerror(cause));
    _exit(EXIT_FAILURE);
}

/* The file is not kept open, since applications close descriptors that they do not know. */
static void add_chunk(void)
{
    const off_t offset = (off_t)(own.chunk_count++ * LOG_CHUNK);

    if (!offset)
        snprintf(own.path, sizeof own.path, "%s/" LOG_PREFIX "XXXXXX", folder);
    int file = offset ? open(own.path, O_RDWR | O_CLOEXEC) : mkostemp(own.path, O_CLOEXEC);
    int cause = file < 0 ? errno : posix_fallocate(file, offset, LOG_CHUNK);
    if (cause)
        stop_unless_abandoned(cause);

    int flags = cause ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    own.chunk = mmap(NULL, LOG_CHUNK, PROT_READ | PROT_WRITE, flags, file, cause ? 0 : offset);
    own.used = 0;
    if (own.chunk == MAP_FAILED)
        stop_unless_abandoned(ENOMEM);
    if (file >= 0)
        close(file);
}

static void *append(LogType type, const void *record, size_t size)
{
    const size_t room = round_up(size, sizeof(LogRecord));

    if (!own.chunk || own.used + room > LOG_CHUNK)
        add_chunk();
    LogRecord *copy = memcpy(own.chunk + own.used, record, size);
    own.used += room;
    copy->size = room;
    /* Last, so that a kill leaves no half of a record. */
    __atomic_store_n(&copy->type, type, __ATOMIC_RELEASE);
    return copy;
}

LogProcess *log_process(void)
{
    if (!own.process)
        own.process = append(LOG_PROCESS, &(LogProcess){.id = getpid()}, sizeof(LogProcess));
    return own.process;
}

static struct Known *place_of(uint64_t key)
{
    size_t at = key % KEY_PLACES;

    while (known[at].record && known[at].key != key)
        at = (at + 1) % KEY_PLACES;
    return &known[at];
}

void *log_find(uint64_t key)
{
    return place_of(key)->record;
}

void *log_add(uint64_t key, LogType type, const void *record, size_t size)
{
    static union {
        LogFinding finding;
        LogHost host;
    } unheard;
    LogProcess *process = log_process();

    if (key && key_count == MOST_KEYS) {
        process->is_full = true;
        return memcpy(&unheard, record, size);
    }
    void *copy = append(type, record, size);
    if (key) {
        *place_of(key) = (struct Known){key, copy};
        key_count++;
    }
    return copy;
}

void log_add_file(const char *name, const void *bytes, size_t size)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) {
        if (errno != EEXIST)
            stop_unless_abandoned(errno);
        return;
    }
    if (write(file, bytes, size) != (ssize_t)size)
        stop_unless_abandoned(ENOSPC);
    close(file);
}

uint64_t hash_of_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash_mix(hash, ((const uint8_t *)bytes)[i]);
    return hash_mix(hash, size + 1);
}

uint64_t hash_of_text(uint64_t hash, const char *text)
{
    return hash_of_bytes(hash, text, text ? strlen(text) : 0);
}

void set_text(char to[VIRTUAL_TEXT], const char *text)
{
    snprintf(to, VIRTUAL_TEXT, "%s", text ? text : "");
}
