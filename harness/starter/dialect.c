#include "starter/dialect.h"

#include "data/type_names.h"
#include "program/builtins.h"
#include "program/complaints.h"
#include "program/tokens.h"
#include "program/tree.h"

#include <string.h>

#define SIZED_SUB_GROUPS "cl_intel_required_subgroup_size"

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

static bool compile(Dialect *dialect, const char *source, const char *options, const char *offered,
                    Complaints *complaints, GError **error)
{
    set_options(dialect, options, offered);
    return complaints_read(source, dialect->options, complaints, error);
}

/* A name in capitals that nothing declares is taken for a macro of the host's. */
static void guess_macros(Dialect *dialect, char **names, const char *value)
{
    for (; *names; names++) {
        g_autofree char *option = g_strconcat(" -D", *names, "=", NULL);
        bool is_capitals =
            g_ascii_isupper(**names) && !(*names)[strspn(*names, G_CSET_A_2_Z G_CSET_DIGITS "_")];
        if (is_capitals && !strstr(dialect->macros->str, option))
            g_string_append_printf(dialect->macros, "%s%s", option, value);
    }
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
        if (extension && may_choose_version && g_str_has_prefix(extension, "cl_khr_subgroup"))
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

bool dialect_find(const char *source, const char *options, const char *offered, Dialect *dialect,
                  GError **error)
{
    bool may_choose_version = !strstr(options, "-cl-std=");
    g_autoptr(Tokens) tokens = tokens_read(source);
    g_autofree char *value = g_strdup_printf("%d", GUESSED_MACRO);
    g_auto(Complaints) plain = {0};
    g_auto(Complaints) later = {0};

    *dialect = (Dialect){.macros = g_string_new(NULL), .extensions = g_ptr_array_new()};
    if (!compile(dialect, source, options, offered, &plain, error))
        return false;

    /* A file for several vendors may define its sizes for none but those that it knows. */
    if (!offered && tokens_have(tokens, SIZED_SUB_GROUPS)) {
        size_t without = plain.count;
        offered = SIZED_SUB_GROUPS;
        compile(dialect, source, options, offered, &plain, NULL);
        if (plain.count < without)
            g_ptr_array_add(dialect->extensions, SIZED_SUB_GROUPS);
    }
    for (int round = 0; round < MOST_ROUNDS; round++) {
        size_t known = dialect->macros->len;
        guess_macros(dialect, plain.unknown_types, "float");
        guess_macros(dialect, plain.unknown_values, value);
        if (dialect->macros->len == known)
            break;
        compile(dialect, source, options, offered, &plain, NULL);
    }
    if (plain.count && may_choose_version) {
        dialect->needs_version_2 = true;
        compile(dialect, source, options, offered, &later, NULL);
        dialect->needs_version_2 = later.count < plain.count;
    }
    dialect->error = g_strdup(dialect->needs_version_2 ? later.first : plain.first);
    set_options(dialect, options, offered);

    g_auto(SourceLanguage) language = language_of_options(dialect->options);
    g_autofree char *code = source_preprocess(source, &language, error);
    if (code)
        find_extensions(dialect, code, may_choose_version);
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
