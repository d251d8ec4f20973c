#include "supervisor/host_fault.h"

#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

/* A build that fails with less room than this is put down to the lack of it. */
#define DISK_FOR_A_BUILD ((rlim_t)16 << 20)
#define MEMORY_FOR_A_BUILD ((rlim_t)4 << 30)

static bool is_limited(int resource, rlim_t needed)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < needed;
}

static bool is_full(const char *folder)
{
    struct statvfs disk;
    return folder && statvfs(folder, &disk) == 0 && disk.f_blocks &&
           (disk.f_bavail * disk.f_frsize < DISK_FOR_A_BUILD ||
            (disk.f_files && disk.f_favail < 16));
}

/* Drivers often give no reason when a build runs out of room. */
static char *lack_for_builds(void)
{
    const char *own_cache = g_getenv("POCL_CACHE_DIR");
    const char *const folders[] = {own_cache ? own_cache : g_get_user_cache_dir(), g_get_tmp_dir()};

    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (is_full(folders[i]))
            return g_strdup_printf("the disk that holds %s is full", folders[i]);
    }
    if (is_limited(RLIMIT_FSIZE, DISK_FOR_A_BUILD))
        return g_strdup("the limit on a file's size (ulimit -f) is too low for a build");
    if (is_limited(RLIMIT_AS, MEMORY_FOR_A_BUILD) || is_limited(RLIMIT_DATA, MEMORY_FOR_A_BUILD))
        return g_strdup("the limit on memory (ulimit -v or -d) is too low for a build");
    return NULL;
}

static bool mentions(const char *said, const char *pattern)
{
    return g_regex_match_simple(pattern, said, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

char *host_fault(const char *said, int signal, bool building)
{
    if (signal == SIGXFSZ ||
        mentions(said, "no space left on device|file too large|disk quota exceeded"))
        return g_strdup("the host is out of disk space");
    if (mentions(said, "cannot allocate memory|bad_alloc|failed to allocate|out of memory"))
        return g_strdup("the host is out of memory");
    /* Nothing that a kernel does raises this signal. */
    if (signal == SIGKILL)
        return g_strdup("the host is out of memory, or someone ended the worker");
    return building ? lack_for_builds() : NULL;
}
