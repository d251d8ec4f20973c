#include "support/keeper.h"

#include "support/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LINE = 3, /* the keeper's end of the socket */
    TOO_LATE = -1,
    NOT_STARTED = -2,
    OPEN_FOLDERS = 16,
};

struct Keeper {
    pid_t pid;
    int line, errors;
    unsigned most_seconds;
};

static bool send_number(int line, int number)
{
    return send(line, &number, sizeof number, MSG_NOSIGNAL) == sizeof number;
}

/* False once the other side has gone. */
static bool receive_number(int line, int *number)
{
    return TEMP_FAILURE_RETRY(recv(line, number, sizeof *number, MSG_WAITALL)) == sizeof *number;
}

/* ---- The keeper's side. It is forked from a process with threads, so it calls libc alone. ---- */

static G_NORETURN void become(const KeptProgram *program)
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(LINE);
    if (chdir(program->start_folder) == 0)
        execvpe(program->command[0], program->command, program->environment);
    dprintf(STDERR_FILENO, "cannot start %s: %m\n", program->command[0]);
    _exit(127);
}

static pid_t parent_of(const char *process)
{
    char path[PATH_MAX];
    char text[256] = "";

    snprintf(path, sizeof path, "/proc/%s/stat", process);
    int file = open(path, O_RDONLY);
    if (file < 0)
        return 0;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);

    /* The text starts "PID (NAME) S PARENT". */
    const char *name_end = size > 0 ? strrchr(text, ')') : NULL;
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

/* Returns whether there was any to kill. */
static bool kill_children(void)
{
    DIR *processes = opendir("/proc");
    bool killed = false;

    if (!processes)
        return false;
    for (const struct dirent *entry = NULL; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && parent_of(entry->d_name) == getpid() && kill(pid, SIGKILL) == 0)
            killed = true;
    }
    closedir(processes);
    return killed;
}

/* Orphans become the keeper's children, so this reaches those that have left the group too. */
static void kill_descendants(void)
{
    while (waitpid(-1, NULL, WNOHANG) >= 0 && kill_children())
        wait(NULL);
}

/* Waits until the program ends, its time does, or the keeper's parent. */
static int supervise(const KeptProgram *program)
{
    sigset_t awaited;
    struct signalfd_siginfo received = {0};
    int status = 0;

    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGALRM);
    struct pollfd watched[] = {{LINE, POLLIN, 0}, {signalfd(-1, &awaited, SFD_CLOEXEC), POLLIN, 0}};
    pid_t child = watched[1].fd < 0 ? -1 : fork();
    if (child < 0)
        return NOT_STARTED;
    if (child == 0)
        become(program);

    alarm(program->most_seconds);
    while (waitpid(child, &status, WNOHANG) != child) {
        if (TEMP_FAILURE_RETRY(poll(watched, 2, -1)) < 0 || watched[0].revents ||
            read(watched[1].fd, &received, sizeof received) < 0 || received.ssi_signo == SIGALRM) {
            kill(-child, SIGKILL);
            return TOO_LATE;
        }
    }
    return status;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

/* It must hold no lock, pipe or socket of its parent's open. */
static void keep_only(int line, int errors)
{
    int nowhere = open("/dev/null", O_RDWR);

    dup2(nowhere, STDIN_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    dup2(line, LINE);
    closefrom(LINE + 1);
}

static G_NORETURN void keep(const char *folder, int mode, const KeptProgram *program, int line,
                            int errors)
{
    sigset_t all;
    int request = 0;

    /* What ends the parent, or its whole group, must leave the keeper to its work. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    prctl(PR_SET_NAME, "folder-keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    keep_only(line, errors);

    if (mkdir(folder, (mode_t)mode) != 0) {
        send_number(LINE, errno);
        _exit(1);
    }
    send_number(LINE, 0);
    while (receive_number(LINE, &request) && program) {
        int status = supervise(program);
        kill_descendants();
        send_number(LINE, status);
    }
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    _exit(0);
}

/* ---- The parent's side ---- */

char *keeper_choose_folder(const char *parent, const char *prefix)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *here = g_get_current_dir();
    g_autofree char *name = g_strconcat(prefix, unique, NULL);
    return g_build_filename(g_path_is_absolute(parent) ? "" : here, parent, name, NULL);
}

Keeper *keeper_new(const char *folder, int mode, const KeptProgram *program, GError **error)
{
    int line[2];

    int errors = memfd_create("stderr", MFD_CLOEXEC);
    if (errors < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0) {
        fail(error, "cannot make a temporary folder: %s", g_strerror(errno));
        close(errors);
        return NULL;
    }
    pid_t pid = fork();
    if (pid == 0)
        keep(folder, mode, program, line[1], errors);
    int cause = pid < 0 ? errno : ECHILD;
    close(line[1]);

    g_autoptr(Keeper) keeper = g_new(Keeper, 1);
    *keeper = (Keeper){pid, line[0], errors, program ? program->most_seconds : 0};
    if (receive_number(keeper->line, &cause) && cause == 0)
        return g_steal_pointer(&keeper);
    g_autofree char *parent = g_path_get_dirname(folder);
    fail(error, "cannot make a folder in %s: %s", parent, g_strerror(cause));
    return NULL;
}

bool keeper_run(Keeper *keeper, int *status, GError **error)
{
    if (!send_number(keeper->line, 0) || !receive_number(keeper->line, status))
        return fail(error, "the process that watched it was killed");
    if (*status == NOT_STARTED)
        return fail(error, "the host has no room for another process");
    if (*status == TOO_LATE)
        return fail(error, "it did not end within %u s", keeper->most_seconds);
    return true;
}

int keeper_errors(const Keeper *keeper)
{
    return keeper->errors;
}

void keeper_free(Keeper *keeper)
{
    if (!keeper)
        return;
    shutdown(keeper->line, SHUT_RDWR);
    close(keeper->line);
    close(keeper->errors);
    if (keeper->pid > 0)
        TEMP_FAILURE_RETRY(waitpid(keeper->pid, NULL, 0));
    g_free(keeper);
}
