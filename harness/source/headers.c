#include "source/headers.h"

#include "source/assemble.h"
#include "source/clang.h"
#include "support/error.h"

GStrv headers_folders(const char *options)
{
    static const char *const flags[] = {"-iquote", "-I", "-isystem"};
    g_auto(GStrv) words = options_split(options);
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();

    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        for (char **word = words; *word; word++) {
            const char *joined =
                g_str_has_prefix(*word, flags[i]) ? *word + strlen(flags[i]) : NULL;
            if (joined && (*joined || word[1]))
                g_strv_builder_add(folders, *joined ? joined : word[1]);
        }
    }
    g_strv_builder_add(folders, ".");
    return g_strv_builder_end(folders);
}

static bool has_directive(const char *source, const char *pattern)
{
    g_autofree char *code = strstr(source, "include") ? source_without_comments(source) : NULL;
    return code && g_regex_match_simple(pattern, code, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

bool headers_are_left(const char *source)
{
    return has_directive(source, "^[ \\t]*#[ \\t]*include\\b");
}

static void add_header(Files *files, const char *name, GHashTable *paths)
{
    char *path = path_beside(".", name, ON_DISK);
    if (files_exist(files, path, ON_DISK) && files_read(files, path, ON_DISK, NULL))
        g_hash_table_add(paths, g_steal_pointer(&path));
    g_free(path);
}

/* clang's list is a rule for make, with a backslash before each space in a name. */
static void add_read_by_clang(Files *files, const char *source, const char *options,
                              GHashTable *paths)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) arguments = options_for_clang(options);
    g_autofree char *rule = clang_run(source, "-cl-no-stdinc -nostdinc -M -MG -MT -",
                                      (const char *const *)arguments, &error);
    g_auto(GStrv) names = options_split(rule);

    for (char **name = names; *name; name++)
        add_header(files, *name, paths);
    if (!rule && has_directive(source, "^[ \\t]*#[ \\t]*include[ \\t]+\\w"))
        warn("the digests may miss a header that a macro names: %s", error->message);
}

/* The device's macros may choose another branch than clang's, so every file counts that some macro
 * names whole. */
static void add_named_by_macros(Files *files, const char *source, const char *options,
                                GHashTable *paths)
{
    g_auto(GStrv) folders = headers_folders(options);
    g_autoptr(GRegex) naming =
        g_regex_new("^[ \\t]*#[ \\t]*define[ \\t]+\\w+[ \\t]+[\"<](.*?)[\">]",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(naming, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        for (char **folder = folders; *folder; folder++) {
            g_autofree char *path =
                g_build_filename(g_path_is_absolute(name) ? "" : *folder, name, NULL);
            add_header(files, path, paths);
        }
    }
}

GStrv headers_read(Files *files, const char *source, const char *options)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (headers_are_left(source) || strstr(options, "-include")) {
        add_read_by_clang(files, source, options, paths);
        add_named_by_macros(files, source, options, paths);
    }
    g_autofree void **found = g_hash_table_get_keys_as_array(paths, NULL);
    return g_strdupv((char **)found);
}
