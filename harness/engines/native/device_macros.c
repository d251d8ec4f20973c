/* Which branch of an #if is live depends on the device's compiler, so a kernel asks it. */
#include "engines/native/checker.h"
#include "program/tokens.h"
#include "support/error.h"

#include <string.h>

enum {
    ANSWER_BYTES = 1 << 16
};

static bool looks_predefined(const char *name)
{
    return g_str_has_prefix(name, "cl_") || g_str_has_prefix(name, "CL_VERSION_") ||
           g_str_has_prefix(name, "__opencl_c_") || g_str_has_prefix(name, "__OPENCL_");
}

/* These are the preprocessor's own, and have no value that holds for a whole program. */
static bool is_of_preprocessor(const char *name)
{
    return g_str_equal(name, "defined") || g_str_has_prefix(name, "__has_") ||
           g_str_equal(name, "__LINE__") || g_str_equal(name, "__COUNTER__");
}

/* The names in conditions, and those in macros that look like a compiler's. */
static GTree *find_names(const Tokens *tokens)
{
    GTree *names = g_tree_new((GCompareFunc)strcmp);

    g_tree_insert(names, "__OPENCL_C_VERSION__", NULL);
    g_tree_insert(names, "__opencl_c_generic_address_space", NULL);
    for (int first = 0; first < tokens->count; first = token_ending_line(tokens, first) + 1) {
        const char *directive = token_directive(tokens, first);
        bool is_condition =
            g_str_has_prefix(directive, "if") || g_str_has_prefix(directive, "elif");
        bool is_macro = g_str_equal(directive, "define");
        for (int i = first + 2, last = token_ending_line(tokens, first); i <= last; i++) {
            const char *name = token_at(tokens, i)->text;
            if (token_at(tokens, i)->kind != TOKEN_NAME || is_of_preprocessor(name))
                continue;
            if (is_condition || (is_macro && looks_predefined(name)))
                g_tree_insert(names, (void *)name, NULL);
        }
    }
    return names;
}

static gboolean append_question(void *name, G_GNUC_UNUSED void *unused, void *text)
{
    const char *word = name;
    g_string_append_printf(text,
                           "#ifdef %s\n\"%s=\" CLV_TEXT((%s)) \"\\n\"\n#else\n\"%s\\n\"\n#endif\n",
                           word, word, word, word);
    return FALSE;
}

static char *ask(const Checker *checker, const char *source, const char *options, GError **error)
{
    const WatchedCase *watched = &checker->watched;
    cl_program program = checker_build(checker, source, options, error);
    if (!program)
        return NULL;

    g_autofree char *answer = g_malloc0(ANSWER_BYTES + 1);
    cl_command_queue queue = clCreateCommandQueue(watched->context, watched->device, 0, NULL);
    cl_kernel kernel = clCreateKernel(program, "clv_ask", NULL);
    cl_mem buffer =
        clCreateBuffer(watched->context, CL_MEM_COPY_HOST_PTR, ANSWER_BYTES, answer, NULL);
    cl_int code = clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);

    code = code ? code
                : executor_launch(&(Executor){.queue = queue}, kernel, (Range){1, {1}, {1}, {0}});
    code =
        code ? code
             : clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, ANSWER_BYTES, answer, 0, NULL, NULL);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    if (code != CL_SUCCESS || answer[ANSWER_BYTES - 1])
        fail(error, "cannot ask the device for its macros: %s",
             code ? clvet_cl_error_name(code) : "there are too many");
    return *error ? NULL : g_steal_pointer(&answer);
}

/* A macro that is no whole number stands for itself, and the device expands it later. */
static GStrv read_answer(const char *answer)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_autoptr(GRegex) number =
        g_regex_new("^(\\d[[:xdigit:]xXuUlL]*|[-+()<>|~ ])*$", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);

    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) sides = g_strsplit(*line, "=", 2);
        g_strv_builder_add_many(options, "-U", sides[0], NULL);
        if (!sides[1])
            continue;
        g_autofree char *value = g_strndup(sides[1] + 1, strlen(sides[1]) - 2);
        g_autofree char *definition = g_strconcat(
            "-D", sides[0], "=", g_regex_match(number, value, 0, NULL) ? value : sides[0], NULL);
        g_strv_builder_add(options, definition);
    }
    return g_strv_builder_end(options);
}

const char *const *device_macros(Checker *checker, const char *source, const char *options,
                                 GError **error)
{
    g_autoptr(Tokens) tokens = tokens_read(source);
    g_autoptr(GTree) names = find_names(tokens);
    g_autoptr(GString) probe = g_string_new("#define CLV_QUOTE(x) #x\n#define CLV_TEXT(x) "
                                            "CLV_QUOTE(x)\nconstant char clv_answer[] =\n");

    g_tree_foreach(names, append_question, probe);
    g_string_append_printf(probe,
                           ";\nkernel void clv_ask(global char *out)\n{\n"
                           "    for (uint i = 0; i < sizeof clv_answer && i < %d; i++)\n        "
                           "out[i] = clv_answer[i];\n}\n",
                           ANSWER_BYTES);
    g_autofree char *key = g_strconcat(options, "\n", probe->str, NULL);
    if (!g_hash_table_contains(checker->macros, key)) {
        g_autofree char *answer = ask(checker, probe->str, options, error);
        if (answer)
            g_hash_table_insert(checker->macros, g_strdup(key), read_answer(answer));
    }
    return g_hash_table_lookup(checker->macros, key);
}
