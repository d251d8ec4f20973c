#include "reproducer/trial.h"

#include "support/keeper.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_RUNS = 3, /* on a real device, a fault may depend on timing */
    BUILD_SECONDS = 600,
    QUOTED_BYTES = 600,
    NOT_STARTED = 126, /* as the shell has it */
};

/* $0 is where the program goes. */
static char script[] =
    "[ -e \"$0\" ] || cc *.c -lOpenCL -lm -o \"$0\" || exit 126; exec \"$0\" >&2";

static char *quote(int log, const char *clause)
{
    char said[QUOTED_BYTES + 1] = "";
    bool spoke = pread(log, said, QUOTED_BYTES, 0) > 0;
    g_autofree char *valid = g_utf8_make_valid(g_strchomp(said), -1);
    g_auto(GStrv) lines = g_strsplit_set(valid, "\r\n", -1);
    g_autofree char *block = g_strjoinv("\n    ", lines);

    return spoke ? g_strdup_printf("%s:\n\n    %s", clause, block) : g_strconcat(clause, ".", NULL);
}

static Trial judge_runs(Keeper *keeper, int log)
{
    g_autoptr(GError) error = NULL;
    int status = 0;

    for (int run = 1; run <= MOST_RUNS && status == 0; run++) {
        if (!keeper_run(keeper, &status, &error))
            return (Trial){TRIAL_MISSES_FAULT, g_strconcat("it does not reproduce the fault: ",
                                                           error->message, ".", NULL)};
        if (WIFEXITED(status) && WEXITSTATUS(status) == 1)
            return (Trial){TRIAL_SHOWS_FAULT,
                           g_strconcat("it reproduces the fault",
                                       run > 1 ? ", though not in every run." : ".", NULL)};
    }
    if (status == 0)
        return (Trial){
            TRIAL_MISSES_FAULT,
            g_strdup_printf("it does not reproduce the fault: %d runs passed.", MOST_RUNS)};
    if (WIFEXITED(status) && WEXITSTATUS(status) >= NOT_STARTED)
        return (Trial){TRIAL_NOT_MADE,
                       quote(log, "it could not be tried, as it does not build or start here")};
    return (Trial){TRIAL_MISSES_FAULT,
                   quote(log, "it does not reproduce the fault, but ends without a verdict")};
}

Trial trial_run(const char *folder, double timeout)
{
    g_autofree char *scratch = keeper_choose_folder(g_get_tmp_dir(), "clvet-trial-");
    g_autofree char *program = g_build_filename(scratch, "a.out", NULL);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_auto(GStrv) environment =
        g_environ_unsetenv(g_environ_setenv(g_get_environ(), "CLVET", self, TRUE), "REPRO_DEVICE");
    const KeptProgram kept = {
        .command = (char *[]){"/bin/sh", "-c", script, program, NULL},
        .environment = environment,
        .start_folder = folder,
        /* It may run the case several times. */
        .most_seconds = (unsigned)MIN(BUILD_SECONDS + 10 * timeout, 1e6),
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(Keeper) keeper = keeper_new(scratch, 0700, &kept, &error);
    if (keeper)
        return judge_runs(keeper, keeper_errors(keeper));
    return (Trial){TRIAL_NOT_MADE,
                   g_strconcat("it could not be tried: ", error->message, ".", NULL)};
}

void trial_clear(Trial *trial)
{
    g_free(trial->story);
}
