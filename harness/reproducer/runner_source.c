/* The files end up in one translation unit, so no two of them may define the same static name. */
#include "reproducer/runner_source.h"

#include "source/files.h"

/* Each file in core/judges/ that has a judge of one of the oracles. */
static const struct {
    Judge *judge;
    const char *files;
} judges[] = {
    {judge_sort, "sort*.c"},          {judge_scan, "scan.c"},
    {judge_reduce, "reduce.c"},       {judge_partials, "reduce.c"},
    {judge_histogram, "histogram.c"}, {judge_equal, "equal.c"},
    {judge_reference, "equal.c"},     {judge_same, "equal.c"},
    {judge_unchanged, "untouched.c"}, {judge_untouched, "untouched.c"},
    {judge_written, "written.c"},     {judge_allowed, "allowed.c"},
    {judge_top_k, "top_k.c"},         {judge_reproducible, "reproducible.c"},
};

typedef struct {
    GString *text;
    GHashTable *taken;
    GPtrArray *sources; /* the paths of the C files, which grow in number as headers are taken */
} Bundle;

static void add_sources(const Bundle *bundle, const char *folder, const char *glob)
{
    g_autofree char *pattern = g_strconcat(folder, glob, NULL);
    g_autoptr(GPtrArray) paths = files_embedded(pattern);

    for (guint i = 0; i < paths->len; i++)
        g_ptr_array_add(bundle->sources, g_strdup(paths->pdata[i]));
}

/* Puts each of clvet's headers in place of its first #include. A header brings the C file of its
 * name along. */
static void append_file(const Bundle *bundle, const char *path)
{
    static const char include[] = "#include \"";

    if (!g_hash_table_add(bundle->taken, g_strdup(path)))
        return;
    g_auto(GStrv) lines = g_strsplit(files_embedded_text(path), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, include)) {
            const char *name = *line + strlen(include);
            const char *folder = strchr(name, '/') ? "harness/" : "harness/reproducer/runner/";
            g_autofree char *stem =
                g_strdup_printf("%s%.*s", folder, (int)strcspn(name, "."), name);
            g_autofree char *header = g_strconcat(stem, ".h", NULL);
            append_file(bundle, header);
            add_sources(bundle, stem, ".c");
        } else if (!g_str_equal(*line, "#pragma once") &&
                   (**line || !g_str_has_suffix(bundle->text->str, "\n\n"))) {
            g_string_append_printf(bundle->text, "%s\n", *line);
        }
    }
}

void runner_source_append(GString *text, const Plan *plan, const char *extra)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    const Bundle bundle = {text, taken, sources};

    add_sources(&bundle, "harness/reproducer/runner/", "verdict.c");
    add_sources(&bundle, "harness/reproducer/runner/", "data.c");
    add_sources(&bundle, "harness/reproducer/runner/", "steps.c");
    if (extra)
        add_sources(&bundle, "harness/reproducer/runner/", extra);
    for (size_t row = 0; row < G_N_ELEMENTS(judges); row++) {
        if (plan_has_judge(plan, judges[row].judge))
            add_sources(&bundle, "harness/core/judges/", judges[row].files);
    }
    for (guint i = 0; i < sources->len; i++)
        append_file(&bundle, sources->pdata[i]);
}
