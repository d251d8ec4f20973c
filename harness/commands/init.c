#include "commands/command.h"
#include "source/assemble.h"
#include "starter/starter.h"
#include "support/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* The way from the real folder `from` to the real path `to`. */
static char *path_between(const char *from, const char *to)
{
    g_auto(GStrv) ups = g_strsplit(from + 1, "/", -1);
    g_auto(GStrv) downs = g_strsplit(to + 1, "/", -1);
    g_autoptr(GString) path = g_string_new(NULL);
    size_t shared = 0;

    while (ups[shared] && g_strcmp0(ups[shared], downs[shared]) == 0)
        shared++;
    for (size_t i = shared; ups[i]; i++)
        g_string_append(path, "../");
    g_autofree char *rest = g_strjoinv("/", downs + shared);
    g_string_append(path, rest);
    return g_strdup(path->len ? path->str : ".");
}

static char *real_folder_of(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    char *real = realpath(folder, NULL);
    if (!real)
        fail(error, "cannot find the folder of %s: %s", path, g_strerror(errno));
    return real;
}

/* A link to the file itself is kept, since its includes are looked for beside the link. */
static char *seen_from(const char *out, const char *path, GError **error)
{
    g_autofree char *from = real_folder_of(out, error);
    g_autofree char *folder = from ? real_folder_of(path, error) : NULL;
    g_autofree char *name = g_str_has_suffix(path, "/") ? g_strdup(".") : g_path_get_basename(path);
    g_autofree char *to = folder ? g_canonicalize_filename(name, folder) : NULL;
    return to ? path_between(from, to) : NULL;
}

static bool is_text(const char *text, GError **error)
{
    g_autofree char *shown = g_utf8_make_valid(text, -1);
    return g_utf8_validate(text, -1, NULL) ||
           fail(error, "'%s' is not UTF-8, so a suite cannot hold it", shown);
}

/* `path` as a suite must spell it that is saved as `out`, or in this folder if `out` is NULL. */
static char *spell(const char *out, const char *path, GError **error)
{
    g_autofree char *spelt = out ? seen_from(out, path, error) : g_strdup(path);
    if (!spelt || !is_text(spelt, error))
        return NULL;
    /* `<` would start the name of one of clvet's own headers. */
    return g_strconcat(*spelt == '<' ? "./" : "", spelt, NULL);
}

static GStrv spell_all(const char *out, char **paths, GError **error)
{
    g_auto(GStrv) spelt = g_new0(char *, g_strv_length(paths) + 1);
    for (size_t i = 0; paths[i]; i++) {
        spelt[i] = spell(out, paths[i], error);
        if (!spelt[i])
            return NULL;
    }
    return g_steal_pointer(&spelt);
}

static bool write_new(const char *path, const char *text, GError **error)
{
    FILE *file = fopen(path, "wxe");
    if (!file && errno == EEXIST)
        return fail(error, "%s exists already, and clvet init replaces nothing", path);
    if (!file)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));

    bool written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && written)
        return true;
    fail(error, "cannot write %s: %s", path, g_strerror(errno));
    remove(path);
    return false;
}

static char *make_suite(const Options *options, const char *out, char **folders, GError **error)
{
    char **paths = options->query.suites;
    const char *flags = options->typed.build_options ? options->typed.build_options : "";
    g_autoptr(Files) files = files_new();
    g_autofree char *source = source_assemble(files, (const char *const *)paths,
                                              (const char *const *)folders, ON_DISK, error);
    g_autofree char *spelt = source ? spell(out, paths[0], error) : NULL;
    g_auto(GStrv) spelt_folders = spelt ? spell_all(out, folders, error) : NULL;
    if (!spelt_folders || !is_text(flags, error))
        return NULL;

    g_autoptr(GPtrArray) devices = options->typed.device ? options_devices(options, error) : NULL;
    const char *offered = devices ? ((const DeviceInfo *)devices->pdata[0])->extensions : NULL;
    Heading heading = {spelt, spelt_folders, flags};
    return *error ? NULL : starter_write(&heading, source, offered, error);
}

static ExitStatus run(const Command *command, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    g_autofree char *out = NULL;
    g_auto(GStrv) folders = NULL;
    const GOptionEntry own[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write a new file instead of printing", "FILE"},
        {"build-options", 0, 0, G_OPTION_ARG_FILENAME, &options.typed.build_options,
         "What the file is built with, such as -DT=float", "TEXT"},
        {"include-path", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &folders,
         "Where #include looks; repeat it for several", "DIR"},
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &options.typed.device,
         "Read the file with the extensions of this device", "TEXT"},
        G_OPTION_ENTRY_NULL,
    };
    if (!options_parse(&options, command, 0, own, argv, error))
        return EXIT_UNANSWERED;
    if (!options.query.suites || options.query.suites[1]) {
        fail(error, "clvet init takes one kernel file; see clvet init --help");
        return EXIT_UNANSWERED;
    }

    g_autofree char *suite = make_suite(&options, out, folders ? folders : (char *[]){NULL}, error);
    if (!suite || (out && !write_new(out, suite, error)))
        return EXIT_UNANSWERED;
    if (!out)
        fputs(suite, stdout);
    return EXIT_PASSED;
}

const Command command_init = {
    "init", "FILE.cl",
    "Prints a starter suite for the kernels in a file.\n"
    "It is ready for clvet audit, and its comments mark each guess. Save it in the current\n"
    "folder, or give --out, so that its paths lead to the right files.",
    "clvet init scan.cl --out scan.yaml\n      then: clvet audit scan.yaml", run};
