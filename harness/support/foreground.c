#include "support/foreground.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

static GPid child;

static void pass_on(int number)
{
    kill(child, number);
}

static void restore_signals(G_GNUC_UNUSED void *unused)
{
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
}

bool foreground_run(char **command, char **environment, char **ending, GError **error)
{
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    int status = 0;

    if (!g_spawn_async(NULL, command, environment, flags, restore_signals, NULL, &child, error))
        return false;

    /* Ctrl-C reaches the application anyway. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, pass_on);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);

    if (WIFSIGNALED(status))
        *ending = g_strdup_printf("was killed by signal %d (%s)", WTERMSIG(status),
                                  g_strsignal(WTERMSIG(status)));
    else if (status)
        *ending = g_strdup_printf("exited with %d", WEXITSTATUS(status));
    return true;
}
