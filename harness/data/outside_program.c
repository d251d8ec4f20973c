#include "data/outside_program.h"

#include "data/npy.h"
#include "support/error.h"
#include "support/folders.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_SECONDS = 300,
    QUOTED_BYTES = 1500,
};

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

static void limit_time(G_GNUC_UNUSED void *unused)
{
    alarm(MOST_SECONDS);
}

static bool spawn(const OutsideProgram *program, const char *folder, GError **error)
{
    g_autofree char *search = g_strjoin(":", folder, g_getenv("PYTHONPATH"), NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "CLVET_CASE", folder, TRUE);
    g_autofree char *said = NULL;
    int status = 0;

    environment = g_environ_setenv(environment, "PYTHONPATH", search, TRUE);
    environment = g_environ_setenv(environment, "PYTHONDONTWRITEBYTECODE", "1", TRUE);
    if (!g_spawn_sync(program->folder, (char **)program->command, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, limit_time, NULL, NULL,
                      &said, &status, error))
        return false;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return fail(error, "it did not end within %d s", MOST_SECONDS);

    size_t length = strlen(g_strchomp(said));
    return status == 0 ||
           fail(error, "it %s %d%s%s", WIFEXITED(status) ? "exited with" : "was killed by signal",
                WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), length ? ":\n" : "",
                said + length - MIN(length, QUOTED_BYTES));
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

void *outside_program_run(const OutsideProgram *program, const View *output,
                          const HostBuffer *before, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("clvet-case-XXXXXX", error);
    g_autofree char *name = g_strjoinv(" ", (char **)program->command);
    g_autoptr(GError) cause = NULL;
    if (!folder)
        return NULL;

    void *elements = write_inputs(program, before, folder, &cause) && spawn(program, folder, &cause)
                         ? read_answer(folder, output, &cause)
                         : NULL;
    remove_flat_folder(folder);
    if (!elements)
        fail(error, "the program '%s' gave no answer: %s", name, cause->message);
    return elements;
}
