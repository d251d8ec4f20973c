#include "commands/capture/application.h"
#include "commands/capture/replay.h"
#include "commands/capture/suite_writer.h"
#include "commands/command.h"
#include "commands/repro/folder.h"
#include "commands/session.h"
#include "support/error.h"
#include "support/folders.h"

#include <errno.h>
#include <stdio.h>

#define RECORDING "recording"

enum {
    DEFAULT_LAUNCHES = 2,
    DEFAULT_MIB = 64,
    MOST_LISTED = 12,
};

typedef struct {
    Options options;
    char *posing, *launches, *size;
    GStrv kernels;
    gboolean audit, refuses_binaries;
    char *recording;
    Application application;
} Request;

static void request_clear(Request *request)
{
    options_clear(&request->options);
    g_free(request->posing);
    g_free(request->launches);
    g_free(request->size);
    g_free(request->recording);
    g_strfreev(request->kernels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool read_request(Request *request, const Command *command, char **argv, GError **error)
{
    Options *options = &request->options;
    const GOptionEntry own[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options->out, "A new or empty folder for the suite",
         "DIR"},
        {"as", 0, 0, G_OPTION_ARG_FILENAME, &request->posing,
         "Make each device pose as a gpu or a cpu", "TYPE"},
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->kernels,
         "Only the kernels whose names match", "GLOB"},
        {"launches", 0, 0, G_OPTION_ARG_FILENAME, &request->launches,
         "Keep so many for each kernel and shape (default 2)", "N"},
        {"max-size", 0, 0, G_OPTION_ARG_FILENAME, &request->size,
         "Keep at most so much data (default 64)", "MIB"},
        {"refuse-binaries", 0, 0, G_OPTION_ARG_NONE, &request->refuses_binaries,
         "Make a program that caches binaries build from source", NULL},
        {"audit", 0, 0, G_OPTION_ARG_NONE, &request->audit, "Audit the suite at once", NULL},
        G_OPTION_ENTRY_NULL,
    };
    Application *application = &request->application;
    uint64_t mib = DEFAULT_MIB;

    options->how.setup.engine = &engine_oclgrind;
    application->launches = DEFAULT_LAUNCHES;
    if (!options_parse(options, command, TAKES_ENGINE | TAKES_DEVICE | TAKES_RESULTS, own, argv,
                       error) ||
        !option_number("--launches", request->launches, 1, MAX_CASES, &application->launches,
                       error) ||
        !option_number("--max-size", request->size, 1, 1 << 20, &mib, error))
        return false;
    if (!options->out)
        return fail(error, "clvet capture needs --out; see clvet capture --help");
    if (request->posing && g_ascii_strcasecmp(request->posing, "gpu") != 0 &&
        g_ascii_strcasecmp(request->posing, "cpu") != 0)
        return fail(error, "--as takes gpu or cpu, not '%s'", request->posing);

    request->recording = g_build_filename(options->out, RECORDING, NULL);
    *application = (Application){options->query.suites,
                                 request->recording,
                                 !request->posing                           ? NULL
                                 : g_ascii_tolower(*request->posing) == 'g' ? "gpu"
                                                                            : "cpu",
                                 request->kernels,
                                 application->launches,
                                 mib << 20,
                                 request->refuses_binaries};
    if (!application->command)
        return g_file_test(request->recording, G_FILE_TEST_IS_DIR) ||
               fail(error, "clvet capture needs a command after --; see clvet capture --help");
    return folder_is_free(options->out, error) &&
           (g_mkdir_with_parents(request->recording, 0777) == 0 ||
            fail(error, "cannot make the folder %s: %s", request->recording, g_strerror(errno)));
}

/* On stderr, as stdout is the application's. */
static void list_left_out(const Recording *recording)
{
    json_t *left = recording->left_out;
    size_t listed = 0;

    for (void *at = json_object_iter(left); at && listed < MOST_LISTED;
         at = json_object_iter_next(left, at)) {
        g_autofree char *text = make_printable(g_strdup(json_object_iter_key(at)));
        fprintf(stderr, "%s%8" JSON_INTEGER_FORMAT "  %s\n",
                listed++ ? "" : "clvet: launches left out:\n",
                json_integer_value(json_object_iter_value(at)), text);
    }
    if (listed < json_object_size(left))
        fprintf(stderr, "          and %zu more, which the suite lists\n",
                json_object_size(left) - listed);
}

/* The recording stays until the suite is whole, so that a second try can finish it. */
static bool convert(const Request *request, const char *suite, GError **error)
{
    const char *out = request->options.out;
    g_autoptr(Recording) recording = recording_read(request->recording);
    g_autoptr(GError) trouble = NULL;
    guint count = recording->launches->len;

    list_left_out(recording);
    if (!count) {
        remove_flat_folder(request->recording);
        return fail(error, "%s",
                    recording->layer_loaded
                        ? "no launch was recorded"
                        : "no launch was recorded: the command made no OpenCL call, or its OpenCL "
                          "loader has no layers, as ocl-icd has from 2.3.0");
    }
    bool drafted = suite_write(recording, out, true, error);
    if (drafted && !replay_all(recording, suite, &trouble))
        warn("the launches could not be replayed, so garbage in their outputs may fail a run: %s",
             trouble->message);
    if (!drafted || !suite_write(recording, out, false, error)) {
        remove(suite);
        warn("the recording is kept; with more room, clvet capture --out %s finishes the suite",
             out);
        return false;
    }
    remove_flat_folder(request->recording);
    fprintf(stderr, "clvet: wrote %u case%s to %s\n", count, count == 1 ? "" : "s", suite);
    return true;
}

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Request) request = {0};
    g_autofree char *ending = NULL;
    Options *options = &request.options;

    if (!read_request(&request, command, argv, error))
        return EXIT_UNANSWERED;
    if (request.application.command && !application_run(&request.application, &ending, error)) {
        remove_flat_folder(request.recording);
        return EXIT_UNANSWERED;
    }
    if (ending)
        warn("%s %s", request.application.command[0], ending);

    g_autofree char *suite = g_build_filename(options->out, CAPTURED_SUITE, NULL);
    if (!convert(&request, suite, error))
        return EXIT_UNANSWERED;
    ExitStatus status = ending ? EXIT_UNANSWERED : EXIT_PASSED;
    if (!request.audit)
        return status;

    g_strfreev(options->query.suites);
    options->query.suites = g_strdupv((char *[]){suite, NULL});
    return exit_status_merge(status, session_run(options, (FollowUp){0}, error));
}

const Command command_capture = {
    "capture", "-- COMMAND...",
    "Runs an application, and writes its launches as a suite.\n"
    "The folder gets suite.yaml with the kernels and the data that it needs. With no command,\n"
    "it finishes a capture that was cut short.",
    "clvet capture --out launches --as gpu --audit --engine native -- python3 train.py\n"
    "      records the script's kernels on their GPU paths, and audits them",
    run};
