#include "api/check/sleepers.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The words of a thread's file `syscall`, if that is a futex. */
enum {
    NUMBER,
    FUTEX,
    OPERATION,
    VALUE,
    TIME_LIMIT,
    WORDS
};

/* These calls are raw, since libc's would let the thread be cancelled. */
static bool read_words(int folder, const char *thread, uint64_t words[WORDS])
{
    char path[NAME_MAX + sizeof "/syscall"], text[256] = "";

    stpcpy(stpcpy(path, thread), "/syscall");
    const long file = syscall(SYS_openat, folder, path, O_RDONLY | O_CLOEXEC);
    const bool has_text = syscall(SYS_read, file, text, sizeof text - 1) > 0;
    syscall(SYS_close, file);

    char *rest = text;
    for (size_t i = 0; i < WORDS; i++)
        words[i] = strtoull(rest, &rest, 0);
    return has_text;
}

static bool is_asleep(int folder, const char *thread, const Stretch *stretch)
{
    uint64_t words[WORDS];

    if (!read_words(folder, thread, words) || words[NUMBER] != SYS_futex || words[TIME_LIMIT])
        return false;
    for (size_t i = 0; i < stretch->span_count; i++) {
        if (words[FUTEX] >= stretch->spans[i].start && words[FUTEX] < stretch->spans[i].end)
            return false;
    }
    const int operation = (int)words[OPERATION] & FUTEX_CMD_MASK;
    return operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET;
}

/* Those that are meant to end a process, or come from its own faults. */
static bool is_exceptional(int number)
{
    static const int signals[] = {SIGHUP, SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,
                                  SIGFPE, SIGSEGV, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};

    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (signals[i] == number)
            return true;
    }
    return false;
}

/* A signal that the stepped thread holds back would go to a sleeper, and cut its wait short. */
static bool expects_signals(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (!is_exceptional(number) && sigaction(number, NULL, &action) == 0 &&
            action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
            return true;
    }
    return false;
}

/* Returns how many other threads there are, or -1 unless all are asleep. */
static int count_sleepers(const Stretch *stretch, pid_t excused, int64_t *steps)
{
    const int folder = (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_CLOEXEC);
    const pid_t own = gettid();
    _Alignas(struct dirent64) char entries[2048];
    bool are_asleep = true;
    ssize_t size = 0;
    int count = 0;

    while (are_asleep && (size = getdents64(folder, entries, sizeof entries)) > 0) {
        for (ssize_t at = 0; are_asleep && at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)&entries[at];
            const long thread = strtol(entry->d_name, NULL, 10);
            if (thread && thread != own && thread != excused) {
                are_asleep = is_asleep(folder, entry->d_name, stretch);
                count++;
            }
            at += entry->d_reclen;
        }
    }
    syscall(SYS_close, folder);
    *steps += count;
    return are_asleep && size == 0 ? count : -1;
}

bool others_are_asleep(const Stretch *stretch, pid_t excused, int64_t *steps)
{
    const int count = count_sleepers(stretch, excused, steps);

    if (count <= 0)
        return count == 0;
    /* On its way to sleep, one may have woken another that had been looked at. */
    return count_sleepers(stretch, excused, steps) == count && !expects_signals();
}
