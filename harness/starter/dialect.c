#include "starter/dialect.h"

#include "data/type_names.h"
#include "program/builtins.h"
#include "program/tokens.h"
#include "source/clang.h"

#include <string.h>

#define SIZED_SUB_GROUPS "cl_intel_required_subgroup_size"
#define START "clvet_start"

enum {
    MOST_ROUNDS = 4
};

static void set_options(Dialect *dialect, const char *options, const char *offered)
{
    GString *all = g_string_new(dialect->needs_version_2 ? "-cl-std=CL2.0 " : "");
    g_auto(GStrv) extensions = g_strsplit(offered ? offered : "", " ", -1);

    /* Before OpenCL C 2.0 no driver has these functions, though clang 14 would declare them. */
    if (dialect->needs_version_2 || strstr(options, "-cl-std=CL2") ||
        strstr(options, "-cl-std=CL3"))
        g_string_append(all, "-D__opencl_c_work_group_collective_functions ");
    for (char **name = extensions; *name; name++) {
        if (**name)
            g_string_append_printf(all, "-D%s ", *name);
    }
    g_string_append_printf(all, "%s%s", options, dialect->macros->str);
    g_free(dialect->options);
    dialect->options = g_string_free(all, FALSE);
}

static char *run_clang(const Dialect *dialect, const char *source, const char *action,
                       GError **error)
{
    g_auto(GStrv) arguments = options_for_clang(dialect->options);
    g_autofree char *all = g_strconcat(action, " -fno-caret-diagnostics -ferror-limit=0", NULL);
    return clang_run(source, all, (const char *const *)arguments, error);
}

/* clang's errors, a line each. */
static char *compile(Dialect *dialect, const char *source, const char *options, const char *offered)
{
    g_autoptr(GError) error = NULL;

    set_options(dialect, options, offered);
    g_free(run_clang(dialect, source, "-fsyntax-only", &error));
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

/* What the name at this index asks of a device; else NULL. */
static const char *extension_of(const Tokens *tokens, int index)
{
    const char *name = token_at(tokens, index)->text;
    VectorType type = {NULL, 1};

    vector_type_find(name, &type, NULL);
    /* Without the pragma, half is only a format for vload_half() and the like. */
    if (type.scalar == &type_half && tokens_have(tokens, "cl_khr_fp16"))
        return "cl_khr_fp16";
    if (type.scalar == &type_double)
        return "cl_khr_fp64";
    if (g_pattern_match_simple("image?d*_t", name))
        return "__opencl_c_images";

    bool is_defined_here = token_is(tokens, token_at(tokens, index + 1)->partner + 1, "{");
    bool is_called = token_is(tokens, index + 1, "(") && !is_defined_here;
    return is_called ? builtin_named(name)->extension : NULL;
}

/* A device builds the whole file, so each kernel needs all of these. `code` is preprocessed. */
static void find_extensions(Dialect *dialect, const char *code, bool may_choose_version)
{
    static const char *const order[] = {"*_fp16",    "*_fp64",      "cl_khr_*",
                                        "cl_intel*", "*_functions", "*"};
    g_autoptr(Tokens) tokens = tokens_read(code);
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    for (int i = 0; i < tokens->count; i++) {
        const Token *token = token_at(tokens, i);
        bool is_new = token->kind == TOKEN_NAME && g_hash_table_add(met, (void *)token->text);
        const char *extension = is_new ? extension_of(tokens, i) : NULL;
        if (extension)
            g_ptr_array_add(found, (void *)extension);
        if (extension && may_choose_version && g_str_has_prefix(extension, "cl_khr_subgroups"))
            dialect->needs_version_2 = true;
    }
    for (size_t k = 0; k < G_N_ELEMENTS(order); k++) {
        for (guint i = 0; i < found->len; i++) {
            void *extension = found->pdata[i];
            if (g_pattern_match_simple(order[k], extension) &&
                !g_ptr_array_find_with_equal_func(dialect->extensions, extension, g_str_equal,
                                                  NULL))
                g_ptr_array_add(dialect->extensions, extension);
        }
    }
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
    g_autofree char *errors = compile(dialect, source, options, offered);

    /* A file for several vendors may define its sizes for none but those that it knows. */
    if (!offered && strstr(source, SIZED_SUB_GROUPS)) {
        size_t plain = count_errors(errors);
        offered = SIZED_SUB_GROUPS;
        g_free(errors);
        errors = compile(dialect, source, options, offered);
        if (count_errors(errors) < plain)
            g_ptr_array_add(dialect->extensions, SIZED_SUB_GROUPS);
    }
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

    dialect->error = *errors ? g_strndup(errors, strcspn(errors, "\n")) : NULL;
    set_options(dialect, options, offered);
    g_autofree char *marked = g_strconcat(START "\n", source, NULL);
    g_autofree char *code = run_clang(dialect, marked, "-E -P", error);
    /* clang's own header comes first. */
    if (code)
        find_extensions(dialect, strstr(code, START), may_choose_version);
    return code != NULL;
}

void dialect_clear(Dialect *dialect)
{
    g_free(dialect->options);
    g_free(dialect->error);
    if (dialect->macros)
        g_string_free(dialect->macros, TRUE);
    g_clear_pointer(&dialect->extensions, g_ptr_array_unref);
}
