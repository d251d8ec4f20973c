/* `report` and `compare`, which are the Python package in reports/. */
#include "commands/report.h"

#include "commands/command.h"
#include "support/error.h"
#include "support/folders.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The package lies beside the program in a build tree, and under share/ once installed. */
static char *find_package(GError **error)
{
    char *place = folder_beside_program(CLVET_REPORTS_FROM_BINDIR, "reports", "clvet_reports");
    if (!place)
        fail(error,
             "this copy of clvet lacks its Python package; install clvet, or take the results "
             "to a machine that has it");
    return place;
}

/* The command line for these arguments. It also sets the variables that Python needs. */
static GStrv python_command(const char *const *arguments, GError **error)
{
    const char *chosen = g_getenv("CLVET_PYTHON");
    g_autofree char *package = find_package(error);
    if (!package)
        return NULL;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, chosen && *chosen ? chosen : CLVET_PYTHON, "-m",
                            "clvet_reports", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_setenv("PYTHONPATH", package, TRUE);
    g_setenv("PYTHONSAFEPATH", "1", TRUE); /* so that a json.py of the user's is not imported */
    g_setenv("PYTHONDONTWRITEBYTECODE", "1", TRUE);
    return g_strv_builder_end(builder);
}

static void end_with_parent(G_GNUC_UNUSED void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* A page is written under another name and then renamed, so it gets a new number. 0 if absent. */
static ino_t inode_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

bool report_write_page(const char *results, const char *page, GError **error)
{
    g_autofree char *option = g_strconcat("--html=", page, NULL);
    g_auto(GStrv) words =
        python_command((const char *[]){"report", option, "--", results, NULL}, error);
    g_autofree char *said = NULL;
    ino_t before = inode_of(page);

    return words &&
           g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                        end_with_parent, NULL, NULL, &said, NULL, error) &&
           (inode_of(page) != before || fail(error, "%s", g_strchomp(said)));
}

static ExitStatus run(G_GNUC_UNUSED const Command *command, char **argv, GError **error)
{
    g_auto(GStrv) words = python_command((const char *const *)argv, error);
    if (!words)
        return EXIT_UNANSWERED;

    execvp(words[0], words);
    fail(error, "cannot start %s: %s; set CLVET_PYTHON to a Python 3 that has Jinja2", words[0],
         g_strerror(errno));
    return EXIT_UNANSWERED;
}

const Command command_report = {
    "report", NULL, "Merges results files, and renders them as HTML, JUnit, SARIF or Markdown.",
    NULL, run};

const Command command_compare = {
    "compare", NULL, "Lists what broke, was fixed, vanished or slowed between two runs.", NULL,
    run};
