#include "starter/dialect.h"

#include "source/clang.h"

#include <string.h>

#define SIZED_SUB_GROUPS "cl_intel_required_subgroup_size"

enum {
    MOST_ROUNDS = 4
};

static bool has(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static void set_arguments(Dialect *dialect, const char *options, const char *offered)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *all = g_strconcat(dialect->needs_version_2 ? "-cl-std=CL2.0 " : "", options,
                                       dialect->macros->str, NULL);
    g_auto(GStrv) own = options_for_clang(all);
    g_auto(GStrv) extensions = g_strsplit(offered, " ", -1);

    g_strv_builder_add_many(builder, "-fno-caret-diagnostics", "-ferror-limit=0", NULL);
    /* Before OpenCL C 2.0 no driver has these functions, though clang 14 would declare them. */
    if (strstr(all, "-cl-std=CL2") || strstr(all, "-cl-std=CL3"))
        g_strv_builder_add(builder, "-D__opencl_c_work_group_collective_functions");
    for (char **name = extensions; *name; name++) {
        if (**name)
            g_strv_builder_add_many(builder, "-D", *name, NULL);
    }
    g_strv_builder_addv(builder, (const char **)own);
    g_strfreev(dialect->arguments);
    dialect->arguments = g_strv_builder_end(builder);
}

/* clang's errors, a line each. */
static char *compile(Dialect *dialect, const char *source, const char *options, const char *offered)
{
    g_autoptr(GError) error = NULL;

    set_arguments(dialect, options, offered);
    g_free(clang_run(source, "-fsyntax-only", (const char *const *)dialect->arguments, &error));
    return g_strdup(error ? error->message : "");
}

/* A name in capitals that nothing declares is taken for a macro of the host's. */
static bool guess_macros(Dialect *dialect, const char *errors)
{
    static const char *const rows[][2] = {{"unknown type name '([A-Z][A-Z0-9_]*)'", "float"},
                                          {"undeclared identifier '([A-Z][A-Z0-9_]*)'", "32"}};
    size_t before = dialect->macros->len;

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GRegex) regex = g_regex_new(rows[i][0], G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(regex, errors, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *name = g_match_info_fetch(match, 1);
            g_autofree char *option = g_strconcat(" -D", name, "=", NULL);
            if (!strstr(dialect->macros->str, option))
                g_string_append_printf(dialect->macros, "%s%s", option, rows[i][1]);
        }
    }
    return dialect->macros->len > before;
}

/* A device builds the whole file, so each kernel needs all of these. */
static void find_extensions(Dialect *dialect)
{
    static const char *const rows[][2] = {
        {"cl_khr_fp16\\s*:\\s*enable(?s:.*)\\bhalf", "cl_khr_fp16"},
        {"\\bdouble\\d*\\b", "cl_khr_fp64"},
        {"\\b(get_)?sub_group_", "cl_khr_subgroups or __opencl_c_subgroups or cl_intel_subgroups"},
        {"\\bintel_sub_group_", "cl_intel_subgroups"},
        {"\\bwork_group_(reduce|scan|broadcast|any|all)",
         "__opencl_c_work_group_collective_functions"},
        {"\\bimage[123]d\\w*_t\\b", "__opencl_c_images"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (has(dialect->code, rows[i][0]))
            g_ptr_array_add(dialect->extensions, (void *)rows[i][1]);
    }
}

char *dialect_preprocess(const Dialect *dialect, const char *source, GError **error)
{
    g_autofree char *marked = g_strconcat("clvet_start\n", source, NULL);
    g_autofree char *text =
        clang_run(marked, "-E -P", (const char *const *)dialect->arguments, error);
    return text ? g_strdup(strstr(text, "clvet_start") + strlen("clvet_start")) : NULL;
}

static size_t count_errors(const char *errors)
{
    size_t count = 0;
    for (; (errors = strstr(errors, "error: ")); errors++)
        count++;
    return count;
}

bool dialect_find(const char *source, const char *options, const char *offered, Dialect *dialect,
                  GError **error)
{
    bool may_choose_version = !strstr(options, "-cl-std=");

    *dialect = (Dialect){.macros = g_string_new(NULL), .extensions = g_ptr_array_new()};
    g_autofree char *errors = compile(dialect, source, options, offered ? offered : "");

    /* A file for several vendors may define its sizes for none but those that it knows. */
    if (!offered && strstr(source, SIZED_SUB_GROUPS)) {
        size_t plain = count_errors(errors);
        offered = SIZED_SUB_GROUPS;
        g_free(errors);
        errors = compile(dialect, source, options, offered);
        if (count_errors(errors) < plain)
            g_ptr_array_add(dialect->extensions, SIZED_SUB_GROUPS);
    }
    offered = offered ? offered : "";
    for (int round = 0; round < MOST_ROUNDS && guess_macros(dialect, errors); round++) {
        g_free(errors);
        errors = compile(dialect, source, options, offered);
    }
    if (*errors && may_choose_version) {
        dialect->needs_version_2 = true;
        g_autofree char *later = compile(dialect, source, options, offered);
        dialect->needs_version_2 = count_errors(later) < count_errors(errors);
        if (dialect->needs_version_2) {
            g_free(errors);
            errors = g_steal_pointer(&later);
        }
    }

    set_arguments(dialect, options, offered);
    dialect->code = dialect_preprocess(dialect, source, error);
    if (!dialect->code)
        return false;
    dialect->needs_version_2 |= may_choose_version && has(dialect->code, "\\b(get_)?sub_group_");
    dialect->error = *errors ? g_strndup(errors, strcspn(errors, "\n")) : NULL;
    find_extensions(dialect);
    return true;
}

void dialect_clear(Dialect *dialect)
{
    g_strfreev(dialect->arguments);
    g_free(dialect->code);
    g_free(dialect->error);
    if (dialect->macros)
        g_string_free(dialect->macros, TRUE);
    g_clear_pointer(&dialect->extensions, g_ptr_array_unref);
}
