#include "capture/whole_source.h"

#include "capture/recording.h"
#include "layer/protocol.h"
#include "source/assemble.h"
#include "source/build_options.h"
#include "source/clang.h"
#include "source/flat_source.h"
#include "source/headers.h"

#include <stdio.h>

/* Where the program and the headers that clCompileProgram() was given seem to lie. */
#define HEADERS "/clvet-headers"
#define PROGRAM HEADERS "/program.cl"
#define MARK "clvet_included"

enum {
    MOST_MACRO_INCLUDES = 500
};

typedef struct {
    Files *files;
    GStrv folders;   /* in which #include looks */
    GStrv arguments; /* for clang */
} Search;

static void search_clear(Search *search)
{
    files_free(search->files);
    g_strfreev(search->folders);
    g_strfreev(search->arguments);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static char *assemble(const Search *search, const char *path, const char *text)
{
    files_put(search->files, path, text, strlen(text));
    return source_assemble(search->files, (const char *[]){path, NULL},
                           (const char *const *)search->folders, ON_DISK, NULL);
}

/* ---- Headers that a macro names ---- */

/* The text so far, in which one #include after the other is resolved. */
typedef struct {
    GString *done;
    GString *probe; /* the same, with no comment and no #include */
    int depth;      /* of #if */
    char *file;     /* that the last line came from */
    int resolved;
} Progress;

/* What the operand of an #include expands to at this point; NULL in a branch that is not taken. */
static char *expand(const Search *search, const Progress *progress, const char *operand)
{
    g_autoptr(GString) probe = g_string_new(progress->probe->str);

    g_string_append_printf(probe, MARK " %s\n", operand);
    for (int i = 0; i < progress->depth; i++)
        g_string_append(probe, "#endif\n");
    g_autofree char *output =
        clang_run(probe->str, "-E -P", (const char *const *)search->arguments, NULL);
    const char *name = output ? strstr(output, MARK) : NULL;
    return name ? g_strstrip(g_strdup(name + strlen(MARK))) : NULL;
}

static void add_lines(const Search *search, Progress *progress, const char *text);

static bool add_header(const Search *search, Progress *progress, const char *operand)
{
    if (progress->resolved++ >= MOST_MACRO_INCLUDES)
        return false;
    g_autofree char *name = expand(search, progress, operand);
    g_autofree char *directive = g_strconcat("#include ", name, "\n", NULL);
    g_autofree char *from = g_strdup(progress->file);
    g_autofree char *beside = path_beside(from, MARK, ON_DISK);
    g_autofree char *header =
        name && strchr("\"<", *name) && *name ? assemble(search, beside, directive) : NULL;

    if (!header)
        return false;
    add_lines(search, progress, header);
    g_free(progress->file);
    progress->file = g_steal_pointer(&from);
    return true;
}

static void add_lines(const Search *search, Progress *progress, const char *text)
{
    g_autoptr(GRegex) directive =
        g_regex_new("^\\s*#\\s*(include|if|endif|line \\d+ \")\\s*(.*)", G_REGEX_RAW, 0, NULL);
    g_autofree char *code = source_without_comments(text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(GStrv) code_lines = g_strsplit(code, "\n", -1);

    for (size_t i = 0; lines[i] && lines[i + 1]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        bool is_directive = g_regex_match(directive, code_lines[i], 0, &match);
        g_autofree char *word = is_directive ? g_match_info_fetch(match, 1) : g_strdup("");
        g_autofree char *rest = is_directive ? g_match_info_fetch(match, 2) : NULL;

        progress->depth += g_str_equal(word, "if") - g_str_equal(word, "endif");
        if (g_str_has_prefix(word, "line")) {
            g_free(progress->file);
            progress->file = g_strcompress(g_strdelimit(rest, "\"", '\0'));
        }
        if (!g_str_equal(word, "include")) {
            g_string_append_printf(progress->probe, "%s\n", code_lines[i]);
        } else if (!strchr("\"<", *rest) && add_header(search, progress, rest)) {
            /* The line may open a comment. */
            g_string_append_printf(progress->done, "%s\n",
                                   lines[i] + strlen(g_strchomp(code_lines[i])));
            continue;
        }
        g_string_append_printf(progress->done, "%s\n", lines[i]);
    }
}

static char *with_macro_includes(const Search *search, const char *text)
{
    Progress progress = {g_string_new(NULL), g_string_new(NULL), .file = g_strdup(PROGRAM)};

    add_lines(search, &progress, text);
    g_string_free(progress.probe, TRUE);
    g_free(progress.file);
    return g_string_free(progress.done, FALSE);
}

/* ---- A part of a program ---- */

static GStrv folders_of(const json_t *part, const char *options)
{
    g_autofree char *working = text_from_hex(json_get_text(part, "folder"));
    g_auto(GStrv) named = headers_folders(options);
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();

    g_strv_builder_add(folders, HEADERS);
    for (char **path = named; *path && *working == '/'; path++) {
        g_autofree char *whole = g_canonicalize_filename(*path, working);
        g_strv_builder_add(folders, whole);
    }
    return g_strv_builder_end(folders);
}

/* Of the options, only the macros and the version matter, as clang is left no header to find. */
static GStrv arguments_of(const json_t *part, const char *options)
{
    g_autofree char *offered = text_from_hex(json_get_text(part, "extensions"));
    g_auto(GStrv) extensions = g_strsplit(offered, " ", -1);
    g_autofree char *portable = options_without_paths(options);
    g_auto(GStrv) own = options_for_clang(portable);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();

    g_strv_builder_add_many(arguments, "-Xclang", "-cl-ext=-all", NULL);
    for (char **name = extensions; *name; name++) {
        if (**name)
            g_strv_builder_add_many(arguments, "-D", *name, NULL);
    }
    g_strv_builder_addv(arguments, (const char **)own);
    return g_strv_builder_end(arguments);
}

char *options_without_paths(const char *options)
{
    g_autoptr(GRegex) path = g_regex_new("(^|\\s+)-(I|iquote|isystem|include)\\s*(\"[^\"]*\"|\\S)+",
                                         G_REGEX_RAW, 0, NULL);
    return g_strstrip(g_regex_replace_literal(path, options, -1, 0, "", 0, NULL));
}

static char *read_content(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name && *name ? name : "none", NULL);
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

char *whole_source(const char *folder, const json_t *part)
{
    g_autofree char *options = text_from_hex(json_get_text(part, "options"));
    g_autofree char *source = read_content(folder, json_get_text(part, "source"));
    g_auto(Search) search = {files_new(), folders_of(part, options), arguments_of(part, options)};
    g_auto(GStrv) words = options_split(options);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *key = NULL;
    const json_t *value = NULL;

    if (!source)
        return NULL;
    json_object_foreach (json_object_get(part, "headers"), key, value) {
        g_autofree char *name = text_from_hex(key);
        g_autofree char *path = g_canonicalize_filename(name, HEADERS);
        g_autofree char *header = read_content(folder, json_string_value(value));
        if (header)
            files_put(search.files, path, header, strlen(header));
    }
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "-include") && word[1])
            g_string_append_printf(text, "#include \"%s\"\n", word[1]);
    }
    g_string_append(text, source);

    g_autofree char *assembled = assemble(&search, PROGRAM, text->str);
    if (!assembled)
        return NULL;
    if (!headers_are_left(assembled))
        return flat_source(assembled);
    g_autofree char *whole = with_macro_includes(&search, assembled);
    return flat_source(whole);
}

int whole_source_main(const char *description)
{
    const char *folder = g_getenv(CAPTURE_FOLDER);
    g_autofree char *line = folder ? read_content(folder, description) : NULL;
    g_autoptr(json_t) part = line ? json_loads(line, 0, NULL) : NULL;
    g_autofree char *source = part ? whole_source(folder, part) : NULL;

    return !source || fwrite(source, strlen(source) + 1, 1, stdout) != 1;
}
