#include "compiler/clang.h"

#include "builtins/builtins.h"
#include "clang_path.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAMS = 3
};

/* The code is as the source has it: -O1 only adds what a struct's fields are and where a variable's
 * life ends, since no pass runs. -g gives the lines, and the names of members. Without
 * -fno-elide-constructors, a struct that one path returns would be returned by all. */
static const char fixed_options[] =
    "-x cl -target spir64 -cl-std=CL1.2 -c -emit-llvm -o - -O1 -Xclang -disable-llvm-passes "
    "-Xclang -fpreserve-vec3-type -cl-kernel-arg-info -g -fdebug-compilation-dir=. "
    "-fno-discard-value-names -fno-color-diagnostics -fno-crash-diagnostics "
    "-fno-elide-constructors "
    "-Wno-unknown-warning-option -Wno-unused-command-line-argument -Wno-macro-redefined "
    "-Wno-pragma-clang-attribute -Wno-error=int-conversion -Wno-error=implicit-int";

typedef struct {
    bool has_exited; /* and was not killed */
    char *output, *messages;
    size_t size;
} Run;

static char *read_whole(int file, size_t *size)
{
    *size = GREATER(lseek(file, 0, SEEK_END), 0);
    char *text = NEW(char, *size + 1);
    *size = GREATER(pread(file, text, *size, 0), 0);
    return text;
}

/* `command` ends with NULL. The streams are files in memory, so that no pipe can fill up. */
static Run run(char *const *command, const char *input)
{
    int streams[STREAMS];
    posix_spawn_file_actions_t actions;
    Run result = {0};
    pid_t child = 0;
    int status = 0;
    size_t size = strlen(input);

    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++) {
        int file = memfd_create("clang", MFD_CLOEXEC);
        streams[i] = fcntl(file, F_DUPFD_CLOEXEC, STREAMS);
        close(file);
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    if (pwrite(streams[STDIN_FILENO], input, size, 0) == (ssize_t)size &&
        posix_spawn(&child, command[0], &actions, NULL, command, environ) == 0) {
        /* An application that reaps its own children leaves the status 0. */
        while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
        }
        result.has_exited = WIFEXITED(status) && WEXITSTATUS(status) <= 1;
    }
    result.output = read_whole(streams[STDOUT_FILENO], &result.size);
    result.messages = read_whole(streams[STDERR_FILENO], &size);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < STREAMS; i++)
        close(streams[i]);
    return result;
}

/* Where Debian and conda-forge install it, its path tells. That saves a run, which takes nearly as
 * long as a small build. Returns 0 if the path does not tell. */
static unsigned version_in_path(const char *path)
{
    char *real = realpath(path, NULL);
    unsigned found = 0;

    for (unsigned version = OLDEST_CLANG; real && version <= NEWEST_CLANG; version++) {
        char *debian = format_text("/lib/llvm-%u/bin/clang", version);
        char *conda = format_text("/bin/clang-%u", version);
        if (ends_with(real, debian) || ends_with(real, conda))
            found = version;
        free(debian);
        free(conda);
    }
    free(real);
    return found;
}

static unsigned ask_for_version(char *path)
{
    Run query = run((char *[]){path, "-dumpversion", NULL}, "");
    unsigned version = strtoul(query.output, NULL, 10);

    free(query.output);
    free(query.messages);
    return version;
}

static Clang examine_clang(void)
{
    char path[PATH_MAX];

    if (!find_clang(path))
        return (Clang){.trouble = format_text(CLANG_IS_MISSING, clang_name())};

    Clang clang = {.path = format_text("%s", path), .version = version_in_path(path)};
    if (!clang.version)
        clang.version = ask_for_version(path);
    if (clang.version < OLDEST_CLANG)
        clang.trouble = format_text("%s is not clang %d or later; name one that is in CLVET_CLANG",
                                    path, OLDEST_CLANG);
    return clang;
}

const Clang *the_clang(void)
{
    static Clang clang;

    if (!clang.path && !clang.trouble)
        clang = examine_clang();
    return &clang;
}

static bool write_header(const char *folder, const Header *header)
{
    char *path = format_text("%s/%s", folder, header->name);
    bool stays_inside = !strstr(path + strlen(folder), "/../");

    for (char *slash = path + strlen(folder) + 1; stays_inside && (slash = strchr(slash, '/'));
         slash++) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    /* Of two headers with one name, the first counts. */
    FILE *file = stays_inside ? fopen(path, "wxe") : NULL;
    bool is_written = file ? fputs(header->source, file) >= 0 : stays_inside && errno == EEXIST;
    free(path);
    return (!file || fclose(file) == 0) && is_written;
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type,
                        UNUSED struct FTW *walk)
{
    return remove(path);
}

/* Returns a new folder that has them, or NULL. */
static char *write_headers(const Header *headers, size_t count)
{
    const char *parent = getenv("TMPDIR");
    char *folder = format_text("%s/clvet-headers-XXXXXX", parent ? parent : "/tmp");
    bool is_made = mkdtemp(folder);
    size_t written = 0;

    while (is_made && written < count && write_header(folder, &headers[written]))
        written++;
    if (written == count)
        return folder;
    if (is_made)
        nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    free(folder);
    return NULL;
}

static void add_words(Words *command, const char *text)
{
    for (const char *word = text; *word; word += *word == ' ') {
        int length = (int)strcspn(word, " ");
        APPEND(*command, format_text("%.*s", length, word));
        word += length;
    }
}

ClangResult clang_begin(ClangJob *job, const char *options, const Header *headers,
                        size_t header_count)
{
    *job = (ClangJob){.folder = header_count ? write_headers(headers, header_count) : NULL,
                      .wraps = options_have(options, "-fwrapv"),
                      .is_quiet = options_have(options, "-w")};

    APPEND(job->command, format_text("%s", the_clang()->path));
    add_words(&job->command, fixed_options);
    if (job->folder)
        APPEND(job->command, format_text("-I%s", job->folder));

    char *complaint = options_translate(options, &job->command);
    if (complaint)
        return (ClangResult){.status = BUILD_BAD_OPTIONS, .log = complaint};
    if (header_count && !job->folder)
        return (ClangResult){.status = BUILD_NO_COMPILER,
                             .log =
                                 format_text("cannot write the headers to a temporary folder\n")};
    return (ClangResult){.status = BUILD_DONE};
}

void clang_end(ClangJob *job)
{
    if (job->folder)
        nftw(job->folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    free(job->folder);
    words_free(&job->command);
}

static ClangResult result_of(Run run)
{
    if (run.has_exited && run.size)
        return (ClangResult){BUILD_DONE, run.output, run.size, run.messages};
    free(run.output);

    ClangResult failure = {.status = BUILD_FAILED, .log = run.messages};
    if (!run.has_exited || !*run.messages) {
        failure.status = BUILD_NO_COMPILER;
        failure.log = format_text("%s did not run to its end\n%s", the_clang()->path, run.messages);
        free(run.messages);
    } else if (strstr(run.messages, "in '-cl-std=")) {
        failure.status = BUILD_BAD_OPTIONS;
    }
    return failure;
}

static ClangResult run_job(const ClangJob *job, const char *more, const char *input,
                           bool is_preprocessed)
{
    Words command = {0};

    for (size_t i = 0; i < job->command.count; i++) {
        if (is_preprocessed && strcmp(job->command.at[i], "-include") == 0)
            i++;
        else
            APPEND(command, format_text("%s", job->command.at[i]));
    }
    add_words(&command, more);
    add_words(&command, "-");
    APPEND(command, NULL);

    ClangResult result = result_of(run(command.at, input));
    words_free(&command);
    return result;
}

ClangResult clang_compile(const ClangJob *job, const char *more, const char *source)
{
    char *prelude = options_prelude();
    char *input = format_text("%s%s\n#line 1\n%s\n", prelude, builtin_declarations, source);
    ClangResult result = run_job(job, more, input, false);

    free(prelude);
    free(input);
    return result;
}

ClangResult clang_run(const ClangJob *job, const char *more, const char *text)
{
    return run_job(job, more, text, true);
}

void clang_result_free(ClangResult *result)
{
    free(result->output);
    free(result->log);
}
