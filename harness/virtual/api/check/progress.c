#include "api/check/progress.h"

#include "api/check/inspection.h"

#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TICK_NANOSECONDS = 2000000,
    TICKS_FOR_CALLBACK = 50, /* at most, while the application keeps making calls */
    TICKS_FOR_FLUSH = 5000,  /* in which it makes none */
};

static const LogProcess *helped; /* the process that has the thread */
static bool has_begun_exit, is_starting;
static pid_t leaving; /* the last such thread, once it has done its work */

static bool has_callback(const Node *node)
{
    return node->event->callbacks.count || node->command.freeing.of_pointers ||
           awaits_destructor(node->event->object.context) ||
           inspection_delays_destructor(node->inspection);
}

bool callbacks_are_awaited(void)
{
    const Nodes *pending = pending_commands();

    for (size_t i = 0; helped && i < pending->count; i++) {
        if (has_callback(pending->at[i]))
            return true;
    }
    return false;
}

bool helper_comes_or_goes(void)
{
    if (leaving && leaving != gettid() && tgkill(getpid(), leaving, 0) != 0)
        leaving = 0;
    return (leaving && leaving != gettid()) || (is_starting && helped == log_process());
}

typedef struct {
    uint64_t calls; /* at the last tick */
    unsigned ticks, idle_ticks;
} Helper;

/* It holds back while the application is enqueuing, since a command that has run races with none
 * that comes later. Returns false once there is nothing left to run. */
static bool tick(Helper *helper)
{
    if (!pending_commands()->count)
        return false;

    bool is_idle = calls_so_far() == helper->calls;

    helper->calls = calls_so_far();
    helper->idle_ticks = is_idle ? helper->idle_ticks + 1 : 0;
    if (helper->idle_ticks >= TICKS_FOR_FLUSH)
        run_all_commands();
    else if (is_idle || ++helper->ticks % TICKS_FOR_CALLBACK == 0)
        run_commands_if(has_callback);
    return true;
}

static void *help(UNUSED void *nothing)
{
    Helper helper = {0};

    ENTER();
    is_starting = false;
    do
        nap(TICK_NANOSECONDS);
    while (tick(&helper));
    helped = NULL;
    leaving = gettid();
    return NULL;
}

void expect_progress(void)
{
    sigset_t most, own;
    pthread_t thread;

    if (!is_checking() || !pending_commands()->count || helped == log_process())
        return;

    /* The application's signals are for its own threads. */
    sigfillset(&most);
    sigdelset(&most, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &most, &own);
    if (pthread_create(&thread, NULL, help, NULL) == 0) {
        pthread_detach(thread);
        helped = log_process();
        is_starting = true;
    } else {
        run_all_commands();
    }
    pthread_sigmask(SIG_SETMASK, &own, NULL);
}

static bool is_own(const Node *node)
{
    return !inspection_is_inherited(node->inspection);
}

static void run_the_rest(void)
{
    if (has_begun_exit || current_call())
        return;

    ENTER();
    has_begun_exit = true;
    stop_putting_off();
    run_commands_if(is_own);
    log_process()->has_exited = true;
}

void expect_exit(void)
{
    if (is_checking() && !has_begun_exit)
        atexit(run_the_rest);
}

bool is_exiting(void)
{
    return has_begun_exit;
}

void check_for_endless_wait(void)
{
    const nlink_t links_of_one_thread = 3; /* with . and .. */
    struct stat threads;

    if (!is_checking() || stat("/proc/self/task", &threads) != 0 ||
        threads.st_nlink != links_of_one_thread)
        return;

    const Origin origin = origin_of_call();
    report_host(&(HostFinding){.fault = HOST_ENDLESS_WAIT, .parties = {{.origin = &origin}}});
    _exit(EXIT_FAILURE);
}
