/* Has clang preprocess and parse a program. */
#include "program/reader.h"
#include "source/clang.h"
#include "support/error.h"

static GStrv all_arguments(const SourceLanguage *language)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)language->parser);
    g_strv_builder_addv(builder, (const char **)language->preprocessor);
    return g_strv_builder_end(builder);
}

/* For a device, clang's own macros such as FLT_MAX and as_uint() stay, since the text goes back to
 * the device's compiler. */
char *source_preprocess(const char *source, const SourceLanguage *language, GError **error)
{
    if (language->is_of_device)
        return clang_run(source, "-E -undef -cl-no-stdinc -nostdinc",
                         (const char *const *)language->preprocessor, error);

    /* Conditions need the macros of clang's header, but its declarations come again later. */
    static const char start[] = "clvet_start";
    g_auto(GStrv) arguments = all_arguments(language);
    g_autofree char *marked = g_strconcat(start, "\n#line 1 \"<stdin>\"\n", source, NULL);
    g_autofree char *text = clang_run(marked, "-E", (const char *const *)arguments, error);
    return text ? g_strdup(strstr(text, start) + strlen(start)) : NULL;
}

/* What goes in front of the program, in PADDING bytes. Its lines then count from 1. */
static char *padded(const Tree *tree, bool all_headers)
{
    static const char *const types[] = {"char", "uchar", "short", "ushort", "int",
                                        "uint", "long",  "ulong", "float",  "double"};
    static const char restart[] = "\n#line 1\n";
    g_autoptr(GString) front = g_string_new(NULL);

    /* The JSON leaves out the arguments of these attributes, but has those of an annotation. */
    g_string_append_printf(front,
                           "#define reqd_work_group_size(...) reqd_work_group_size(__VA_ARGS__), "
                           "annotate(\"\", %d, __VA_ARGS__)\n"
                           "#define __reqd_work_group_size__ reqd_work_group_size\n"
                           "#define intel_reqd_sub_group_size(n) intel_reqd_sub_group_size(n), "
                           "annotate(\"\", %d, n)\n",
                           MARK_GROUP_SIZE, MARK_SUB_GROUP_SIZE);
    /* The headers of clang 14 lack these functions. */
    for (size_t i = 0; all_headers && i < G_N_ELEMENTS(types); i++)
        g_string_append_printf(
            front,
            "%s __attribute__((overloadable)) sub_group_rotate(%s, int), "
            "__attribute__((overloadable)) sub_group_clustered_rotate(%s, int, uint);",
            types[i], types[i], types[i]);
    return g_strdup_printf("%-*s%s%s", PADDING - (int)strlen(restart), front->str, restart,
                           tree->text);
}

static char *dump(const Tree *tree, const SourceLanguage *language, ReadFlags flags,
                  bool all_headers, char **errors, GError **error)
{
    g_auto(GStrv) arguments =
        flags & READ_AS_WRITTEN ? all_arguments(language) : g_strdupv(language->parser);
    g_autofree char *text = padded(tree, all_headers);
    g_autofree char *action =
        g_strconcat("-fsyntax-only -fno-caret-diagnostics -fno-spell-checking -ferror-limit=0 "
                    "-Xclang -fgnu-keywords -Xclang -ast-dump=json",
                    all_headers ? " -cl-no-stdinc -Xclang -finclude-default-header" : "", NULL);

    g_clear_pointer(errors, g_free);
    return clang_run_anyway(text, action, (const char *const *)arguments, errors, error);
}

/* Turns clang's first error into one about the user's line. */
static void explain(const Tree *tree, ReadFlags flags, GError **error)
{
    g_autoptr(GRegex) first = g_regex_new("<stdin>:(\\d+):\\d+: error: (.*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (flags & READ_AS_WRITTEN || !g_regex_match(first, tree->errors, 0, &match)) {
        fail(error, "%s", tree->errors);
        return;
    }
    g_autofree char *number = g_match_info_fetch(match, 1);
    g_autofree char *what = g_match_info_fetch(match, 2);
    SourcePlace place = place_of_line(tree, g_ascii_strtoull(number, NULL, 10));
    fail(error, "clang cannot read %s:%" G_GINT64_FORMAT ": %s", place.file, place.line, what);
}

/* Most bytes of a dump are indentation, which Jansson is slow to pass over. Returns `json`. */
static char *unindent(char *json)
{
    char *to = json;
    for (const char *line = json; *line; line += strspn(line, " \n")) {
        size_t length = strcspn(line, "\n");
        memmove(to, line, length);
        to += length;
        line += length;
    }
    *to = '\0';
    return json;
}

Tree *tree_read(const char *source, const SourceLanguage *language, ReadFlags flags, GError **error)
{
    g_autofree char *text =
        flags & READ_AS_WRITTEN ? g_strdup(source) : source_preprocess(source, language, error);
    if (!text)
        return NULL;

    g_autoptr(Tree) tree = g_new0(Tree, 1);
    arena_init(&tree->arena);
    tree->kernels = g_ptr_array_new();
    tree->functions = g_hash_table_new(g_str_hash, g_str_equal);
    places_read(tree, text, flags & READ_AS_WRITTEN);

    /* Only clang's whole header declares vendors' functions, and it takes seconds to dump. */
    g_autofree char *output = dump(tree, language, flags, false, &tree->errors, error);
    if (output && tree->errors && !(flags & READ_FORGIVING)) {
        g_free(output);
        output = dump(tree, language, flags, true, &tree->errors, error);
    }
    if (!output)
        return NULL;
    if (tree->errors && (!*output || !(flags & READ_FORGIVING))) {
        explain(tree, flags, error);
        return NULL;
    }

    json_error_t trouble;
    g_autoptr(json_t) json = json_loads(unindent(output), JSON_ALLOW_NUL, &trouble);
    if (!json) {
        fail(error, "cannot read clang's syntax tree: %s", trouble.text);
        return NULL;
    }
    nodes_read(tree, json);
    return g_steal_pointer(&tree);
}

void tree_free(Tree *tree)
{
    if (!tree)
        return;
    g_ptr_array_unref(tree->kernels);
    g_hash_table_unref(tree->functions);
    g_array_unref(tree->lines);
    arena_clear(&tree->arena);
    g_free(tree->errors);
    g_free(tree->text);
    g_free(tree);
}
