#include "plan/program.h"

#include "source/assemble.h"
#include "source/build_options.h"
#include "source/headers.h"
#include "support/c_text.h"

#define TEXT_MARK "#text-"

/* Makes a file of the text, whose lines are named as those of the suite. */
static char *put_text(Planner *planner, const Node *text)
{
    const Suite *suite = planner->plan->group->suite;
    g_autoptr(GString) code = g_string_new(NULL);
    bool is_block = strchr(text->text, '\n');

    g_string_printf(code, "#line %u", text->line + is_block);
    append_c_string(code, " ", suite->path);
    g_string_append_printf(code, "\n%s\n", planner_text(planner, text, NULL));
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, code->str, -1);
    char *path = g_strdup_printf("%s" TEXT_MARK "%.16s", suite->path, digest);
    files_put(suite->files, path, code->str, code->len);
    return path;
}

/* `<clvet/interval.h>` stays as it is, for source_assemble() to find. */
static GStrv read_paths(Planner *planner, const Node *list)
{
    const Suite *suite = planner->plan->group->suite;
    GStrv paths = g_new0(char *, node_length(list) + 1);

    for (size_t i = 0; i < node_length(list); i++) {
        const Node *text = node_get(node_item(list, i), "text");
        if (text) {
            paths[i] = put_text(planner, text);
            continue;
        }
        const char *path = planner_text(planner, node_item(list, i), NULL);
        paths[i] = *path == '<' ? g_strdup(path) : path_beside(suite->path, path, suite->origin);
    }
    return paths;
}

/* --source replaces the suite's files, but not our headers or the texts around them. */
static GStrv replace_paths(char **own, char **replacements)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    size_t files = 0;

    for (; *own; own++) {
        if (**own == '<' || strstr(*own, TEXT_MARK))
            g_strv_builder_add(paths, *own);
        else if (files++ == 0)
            g_strv_builder_addv(paths, (const char **)replacements);
    }
    if (!files)
        g_strv_builder_addv(paths, (const char **)replacements);
    return g_strv_builder_end(paths);
}

/* The suite's own folders, and then those in which the compiler would look. */
static GStrv include_folders(Planner *planner, const char *options, Origin origin)
{
    const Group *group = planner->plan->group;
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    g_auto(GStrv) own = read_paths(planner, group_get(group, "include-paths"));

    g_strv_builder_addv(folders, (const char **)own);
    if (origin == ON_DISK) {
        g_autofree char *all = g_strjoin(" ", options, group->suite->options, NULL);
        g_auto(GStrv) others = headers_folders(all);
        g_strv_builder_addv(folders, (const char **)others);
    }
    return g_strv_builder_end(folders);
}

static const char *assemble(Planner *planner, char **paths, const char *options, Origin origin,
                            const Node *where)
{
    Suite *suite = planner->plan->group->suite;
    g_auto(GStrv) folders = include_folders(planner, options, origin);
    g_autofree char *path_list = g_strjoinv("\n", paths);
    g_autofree char *folder_list = g_strjoinv("\n", folders);
    g_autofree char *key = g_strjoin("\n\n", path_list, folder_list, NULL);

    const char *known = g_hash_table_lookup(suite->texts, key);
    if (known || !planner_going(planner))
        return known;

    g_autoptr(GError) cause = NULL;
    char *text = source_assemble(suite->files, (const char *const *)paths,
                                 (const char *const *)folders, origin, &cause);
    if (!text) {
        planner_require(planner, false, where, "%s", cause->message);
        return NULL;
    }
    g_hash_table_insert(suite->texts, g_steal_pointer(&key), arena_keep(&suite->arena, text));
    return text;
}

/* A list's items may be an option and its value, so the list is checked as a whole. */
static void add_options(Planner *planner, const Node *list, GString *options)
{
    size_t start = options->len;
    g_autoptr(GError) cause = NULL;

    for (size_t i = 0; i < node_length(list); i++) {
        g_string_append(options, options->len ? " " : "");
        g_string_append(options, planner_text(planner, node_item(list, i), NULL));
    }
    /* A YAML block leaves line breaks, which some compilers take for part of an option. */
    g_strdelimit(options->str + start, "\n\r\t", ' ');
    if (options->len > start && !build_options_check(options->str + start, &cause)) {
        planner_require(planner, false, list, "%s", cause->message);
        g_string_truncate(options, start);
    }
}

void plan_program(Planner *planner, const Node *sources, const Node *where, Script *script)
{
    const Group *group = planner->plan->group;
    const Suite *suite = group->suite;
    bool replaced = !sources && suite->sources;

    sources = sources ? sources : group_get(group, "source");
    if (!planner_require(planner, replaced || node_length(sources), where,
                         "there is no 'source' to take this kernel from"))
        return;
    g_auto(GStrv) own = read_paths(planner, sources);
    g_auto(GStrv) others = replaced ? replace_paths(own, suite->sources) : NULL;

    GString *options = g_string_new(NULL);
    add_options(planner, group_get(group, "options"), options);
    if (!replaced)
        add_options(planner, group_get(group, "own-options"), options);
    script->options = arena_keep(&planner->plan->arena, g_string_free(options, FALSE));
    script->source = assemble(planner, replaced ? others : own, script->options,
                              replaced ? ON_DISK : suite->origin, sources ? sources : where);
}
