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
    CHUNK = 65536,
    PATIENCE = 300 /* seconds for a driver to start, list its devices or build a program */
};

struct Process {
    GPid pid; /* 0 once it has been waited for */
    int status;
    int line, out, err; /* the socket, and the pipes behind its stdout and stderr */
    GString *inbox;
    GString *output, *complaints; /* the last of what came from both pipes, and from `err` */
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
    pid_t supervisor = getpid();

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0)
        return fail(error, "cannot start a worker: %s", g_strerror(errno));
    process->line = line[0];

    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)argv, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, prepare_child, &supervisor, -1, -1, -1,
        &line[1], (const int[]){WORKER_FD}, 1, &process->pid, NULL, &process->out, &process->err,
        error);
    close(line[1]);
    fcntl(process->out, F_SETFL, O_NONBLOCK);
    fcntl(process->err, F_SETFL, O_NONBLOCK);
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
    *process = (Process){.line = -1,
                         .out = -1,
                         .err = -1,
                         .inbox = g_string_new(NULL),
                         .output = g_string_new(NULL),
                         .complaints = g_string_new(NULL)};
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
    close(process->out);
    close(process->err);
    g_string_free(process->inbox, TRUE);
    g_string_free(process->output, TRUE);
    g_string_free(process->complaints, TRUE);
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

static void keep_last(GString *text)
{
    if (text->len > KEPT_OUTPUT)
        g_string_erase(text, 0, (gssize)(text->len - KEPT_OUTPUT));
}

static bool read_output(Process *process, int fd)
{
    size_t old = process->output->len;
    bool open = read_into(fd, process->output);
    if (fd == process->err)
        g_string_append(process->complaints, process->output->str + old);
    keep_last(process->output);
    keep_last(process->complaints);
    return open;
}

Receipt process_receive(Process *process, double seconds, json_t **message)
{
    double deadline = (double)g_get_monotonic_time() / 1e3 + seconds * 1e3;
    struct pollfd watched[] = {
        {process->line, POLLIN, 0}, {process->out, POLLIN, 0}, {process->err, POLLIN, 0}};
    const char *end = NULL;

    while (!(end = memchr(process->inbox->str, '\n', process->inbox->len))) {
        double left = deadline - (double)g_get_monotonic_time() / 1e3;
        if (poll(watched, G_N_ELEMENTS(watched), (int)CLAMP(left + 1, 0, INT_MAX)) < 0)
            continue;
        for (size_t i = 1; i < G_N_ELEMENTS(watched); i++) {
            if (watched[i].revents && !read_output(process, watched[i].fd))
                watched[i].fd = -1;
        }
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

const char *process_complaints(Process *process)
{
    read_output(process, process->out);
    read_output(process, process->err);
    return process->complaints->str;
}

char *process_take_output(Process *process)
{
    read_output(process, process->out);
    read_output(process, process->err);
    g_string_truncate(process->complaints, 0);
    char *text = g_strstrip(g_utf8_make_valid(process->output->str, (gssize)process->output->len));
    g_string_truncate(process->output, 0);
    if (!*text)
        g_clear_pointer(&text, g_free);
    return text;
}
