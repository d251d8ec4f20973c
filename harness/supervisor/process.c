#include "supervisor/process.h"

#include "supervisor/driver_settings.h"
#include "support/error.h"
#include "worker/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    KEPT_OUTPUT = 4096,
    CHUNK = 65536,
    PATIENCE = 300 /* seconds for a driver to start, list its devices or build a program */
};

struct Process {
    GPid pid; /* 0 once it has been waited for */
    int status;
    int line, printed; /* the socket, and the pipe behind its stdout and stderr */
    GString *inbox, *output;
};

static void prepare_child(void *supervisor)
{
    const struct rlimit no_cores = {0, 0};

    setpgid(0, 0); /* so that Ctrl-C reaches the supervisor alone, and is not taken for a crash */
    setrlimit(RLIMIT_CORE, &no_cores);
    signal(SIGPIPE, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(pid_t *)supervisor)
        _exit(1);
}

static bool spawn(Process *process, char **argv, char **environment, GError **error)
{
    int line[2];
    int printed[2];
    pid_t supervisor = getpid();

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0)
        return fail(error, "cannot start a worker: %s", g_strerror(errno));
    process->line = line[0];
    if (pipe2(printed, O_CLOEXEC) != 0) {
        close(line[1]);
        return fail(error, "cannot start a worker: %s", g_strerror(errno));
    }
    process->printed = printed[0];
    fcntl(process->printed, F_SETFL, O_NONBLOCK);

    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)argv, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, &supervisor, -1, printed[1], printed[1], &line[1],
        (const int[]){WORKER_FD}, 1, &process->pid, NULL, NULL, NULL, error);
    close(line[1]);
    close(printed[1]);
    return started;
}

Process *process_start(const EngineSetup *setup, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return NULL;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) environment = driver_environment();
    if (setup->engine->wrap_worker &&
        !setup->engine->wrap_worker(setup, builder, &environment, error))
        return NULL;
    g_strv_builder_add_many(builder, self, "worker", NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    g_autoptr(Process) process = g_new(Process, 1);
    *process = (Process){0, 0, -1, -1, g_string_new(NULL), g_string_new(NULL)};
    return spawn(process, argv, environment, error) ? g_steal_pointer(&process) : NULL;
}

static void reap(Process *process)
{
    if (process->pid == 0)
        return;
    kill(-process->pid, SIGKILL);
    while (waitpid(process->pid, &process->status, 0) < 0 && errno == EINTR)
        continue;
    process->pid = 0;
}

void process_free(Process *process)
{
    if (!process)
        return;
    reap(process);
    close(process->line);
    close(process->printed);
    g_string_free(process->inbox, TRUE);
    g_string_free(process->output, TRUE);
    g_free(process);
}

void process_send(Process *process, const json_t *message)
{
    json_write_line(process->line, message);
}

/* Returns false at the end of the stream. */
static bool read_into(int fd, GString *text)
{
    char chunk[CHUNK];
    ssize_t got = read(fd, chunk, sizeof chunk);
    if (got > 0)
        g_string_append_len(text, chunk, got);
    return got > 0 || (got < 0 && (errno == EINTR || errno == EAGAIN));
}

static bool read_output(Process *process)
{
    bool open = read_into(process->printed, process->output);
    if (process->output->len > KEPT_OUTPUT)
        g_string_erase(process->output, 0, (gssize)(process->output->len - KEPT_OUTPUT));
    return open;
}

Receipt process_receive(Process *process, double seconds, json_t **message)
{
    double deadline = (double)g_get_monotonic_time() / 1e3 + seconds * 1e3;
    struct pollfd watched[] = {{process->line, POLLIN, 0}, {process->printed, POLLIN, 0}};
    const char *end = NULL;

    while (!(end = memchr(process->inbox->str, '\n', process->inbox->len))) {
        double left = deadline - (double)g_get_monotonic_time() / 1e3;
        if (poll(watched, 2, (int)CLAMP(left + 1, 0, INT_MAX)) < 0)
            continue;
        if (watched[1].revents && !read_output(process))
            watched[1].fd = -1;
        if (watched[0].revents && !read_into(process->line, process->inbox))
            return DIED;
        if (!watched[0].revents && left <= 0)
            return TIMED_OUT;
    }

    size_t length = (size_t)(end - process->inbox->str);
    *message = json_loadb(process->inbox->str, length, 0, NULL);
    g_string_erase(process->inbox, 0, (gssize)length + 1);
    return *message ? RECEIVED : DIED;
}

json_t *process_ask(Process *process, const json_t *request, const char *doing, GError **error)
{
    g_autoptr(json_t) reply = NULL;
    Receipt receipt = RECEIVED;

    process_send(process, request);
    while (receipt == RECEIVED && (!reply || json_object_get(reply, "phase"))) {
        g_clear_pointer(&reply, json_decref);
        receipt = process_receive(process, PATIENCE, &reply);
    }
    if (receipt == RECEIVED && !json_get_text(reply, "error"))
        return g_steal_pointer(&reply);

    if (receipt == RECEIVED) {
        fail(error, "%s", json_get_text(reply, "error"));
        return NULL;
    }
    g_autofree char *end = receipt == DIED ? process_describe_end(process) : g_strdup("hung");
    g_autofree char *output = process_take_output(process);
    fail(error, "the worker %s while %s%s%s", end, doing, output ? ": " : "", output ? output : "");
    return NULL;
}

int process_signal(Process *process)
{
    reap(process);
    return WIFSIGNALED(process->status) ? WTERMSIG(process->status) : 0;
}

char *process_describe_end(Process *process)
{
    int number = process_signal(process);
    return number ? g_strdup_printf("was killed by signal %d (%s)", number, g_strsignal(number))
                  : g_strdup_printf("exited with status %d", WEXITSTATUS(process->status));
}

char *process_take_output(Process *process)
{
    read_output(process);
    char *text = g_strstrip(g_utf8_make_valid(process->output->str, (gssize)process->output->len));
    g_string_truncate(process->output, 0);
    if (!*text)
        g_clear_pointer(&text, g_free);
    return text;
}
