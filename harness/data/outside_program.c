#include "data/outside_program.h"

#include "data/npy.h"
#include "support/error.h"
#include "support/keeper.h"
#include "support/shell.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_SECONDS = 300,
    QUOTED_BYTES = 1500,
};

static Announcer *announcer = outside_program_announce;

void outside_program_announce(const char *identity, const char *command)
{
    static GMutex lock;
    static GHashTable *announced;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (!announced)
        announced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_hash_table_add(announced, g_strdup(identity)))
        return;
    g_autofree char *shown = make_printable(g_strdup(command));
    /* On a terminal, it takes the place of the line of progress. */
    fprintf(stderr, "%sclvet: running the suite's program: %s\n",
            isatty(STDERR_FILENO) ? "\r\033[K" : "", shown);
}

void outside_program_set_announcer(Announcer *function)
{
    announcer = function;
}

static void announce(const OutsideProgram *program)
{
    g_autoptr(GString) command = g_string_new(NULL);

    for (const char *const *word = program->command; *word; word++)
        shell_append(command, *word);
    if (!g_str_equal(program->folder, "."))
        g_string_append_printf(command, " (in %s)", program->folder);
    announcer(program->identity, command->str);
}

static bool write_text(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool write_inputs(const OutsideProgram *program, const HostBuffer *before,
                         const char *folder, GError **error)
{
    for (const View *view = program->inputs; view->type; view++) {
        g_autofree char *path = g_strdup_printf("%s/input-%zu.npy", folder, view->buffer);
        if (!npy_write(path, view, before[view->buffer].data, error))
            return false;
    }
    return write_text(folder, "case.json", program->description, error) &&
           write_text(folder, "clvet_reference.py", program->helper, error);
}

static GStrv environment_for(const char *folder)
{
    g_autofree char *search = g_strjoin(":", folder, g_getenv("PYTHONPATH"), NULL);
    GStrv environment = g_environ_setenv(g_get_environ(), "CLVET_CASE", folder, TRUE);

    environment = g_environ_setenv(environment, "PYTHONPATH", search, TRUE);
    return g_environ_setenv(environment, "PYTHONDONTWRITEBYTECODE", "1", TRUE);
}

static bool run(Keeper *keeper, GError **error)
{
    int errors = keeper_errors(keeper);
    char said[QUOTED_BYTES + 1] = "";
    int status = 0;

    if (!keeper_run(keeper, &status, error))
        return false;
    if (status == 0)
        return true;
    off_t size = lseek(errors, 0, SEEK_END);
    bool spoke = pread(errors, said, QUOTED_BYTES, MAX(size - QUOTED_BYTES, 0)) > 0;
    return fail(error, "it %s %d%s%s", WIFEXITED(status) ? "exited with" : "was killed by signal",
                WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), spoke ? ":\n" : "",
                g_strchomp(said));
}

static void *read_answer(const char *folder, const View *output, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "expected.npy", NULL);
    char *bytes = NULL;
    NpyHeader header;

    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        fail(error, "it wrote no expected.npy");
    else if (npy_read_header(path, output->type, &header, error) &&
             header.count != view_count(output))
        fail(error, "it gave %" PRIu64 " elements for an output of %" PRIu64, header.count,
             view_count(output));
    else if (!*error && g_file_get_contents(path, &bytes, NULL, error))
        memmove(bytes, bytes + header.offset, header.count * output->type->size);
    return bytes;
}

static void *ask(const OutsideProgram *program, const View *output, const HostBuffer *before,
                 GError **error)
{
    g_autofree char *folder = keeper_choose_folder(g_get_tmp_dir(), "clvet-case-");
    g_auto(GStrv) environment = environment_for(folder);
    const KeptProgram kept = {.command = (char *const *)program->command,
                              .environment = environment,
                              .start_folder = program->folder,
                              .most_seconds = MOST_SECONDS};
    g_autoptr(Keeper) keeper = keeper_new(folder, 0700, &kept, error);

    if (!keeper || !write_inputs(program, before, folder, error) || !run(keeper, error))
        return NULL;
    return read_answer(folder, output, error);
}

void *outside_program_run(const OutsideProgram *program, const View *output,
                          const HostBuffer *before, GError **error)
{
    g_autofree char *name = g_strjoinv(" ", (char **)program->command);
    g_autoptr(GError) cause = NULL;

    announce(program);
    void *elements = ask(program, output, before, &cause);
    if (!elements)
        fail(error, "the program '%s' gave no answer: %s", name, cause->message);
    return elements;
}
