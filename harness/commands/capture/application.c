#include "commands/capture/application.h"

#include "layer/protocol.h"
#include "support/error.h"
#include "support/folders.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>

#define LAYER "libclvet_capture.so"

static GStrv make_environment(const Application *application, const char *layer_folder)
{
    const char *others = g_getenv("OPENCL_LAYERS");
    g_autofree char *layers = g_strconcat(others ? others : "", others && *others ? ":" : "",
                                          layer_folder, "/" LAYER, NULL);
    g_autofree char *folder = g_canonicalize_filename(application->folder, NULL);
    g_autofree char *kernels = application->kernels ? g_strjoinv("\n", application->kernels) : NULL;
    g_autofree char *launches = g_strdup_printf("%" PRIu64, application->launches);
    g_autofree char *bytes = g_strdup_printf("%" PRIu64, application->bytes);
    const char *const settings[][2] = {
        {"OPENCL_LAYERS", layers},
        {CAPTURE_FOLDER, folder},
        {CAPTURE_AS, application->posing},
        {CAPTURE_KERNELS, kernels},
        {CAPTURE_LAUNCHES, launches},
        {CAPTURE_BYTES, bytes},
        {CAPTURE_NO_BINARIES, application->refuses_binaries ? "1" : NULL},
        /* With a warm cache, these libraries would never show the driver a source. */
        {"PYOPENCL_NO_CACHE", "1"},
        {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
    };
    GStrv environment = g_get_environ();

    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = settings[i][1]
                          ? g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE)
                          : g_environ_unsetenv(environment, settings[i][0]);
    return environment;
}

static GPid child;

static void pass_on(int number)
{
    kill(child, number);
}

static void restore_signals(G_GNUC_UNUSED void *unused)
{
    signal(SIGPIPE, SIG_DFL);
}

bool application_run(const Application *application, char **ending, GError **error)
{
    g_autofree char *layer_folder = folder_beside_program(CLVET_LAYER_FROM_BINDIR, ".", LAYER);
    if (!layer_folder)
        return fail(error, "this copy of clvet lacks " LAYER "; put that beside the program");

    g_auto(GStrv) environment = make_environment(application, layer_folder);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    int status = 0;
    if (!g_spawn_async(NULL, application->command, environment, flags, restore_signals, NULL,
                       &child, error))
        return false;

    /* These end the application, and what it has recorded is still written. Ctrl-C reaches it
     * anyway. */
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
