#include "starter/probe.h"

#include "support/error.h"

#define PROBE "clvet_probe"

struct Probe {
    const char *source;
    Dialect dialect;
    json_t *kernels;
    json_t *answers;    /* by the question */
    GPtrArray *unasked; /* questions, each of three constants */
};

Probe *probe_open(const char *source, const char *options, const char *offered, GError **error)
{
    g_autoptr(Probe) probe = g_new(Probe, 1);
    g_autoptr(GError) cause = NULL;

    *probe = (Probe){.source = source,
                     .answers = json_object(),
                     .unasked = g_ptr_array_new_with_free_func(g_free)};
    if (dialect_find(source, options, offered, &probe->dialect, &cause))
        probe->kernels = signatures_read(&probe->dialect, source, &cause);
    if (probe->kernels)
        return g_steal_pointer(&probe);
    fail(error, "%s%s", probe->dialect.error ? probe->dialect.error : cause->message,
         strstr(cause->message, "error: ")
             ? "\nIf the file needs macros or headers from its host code, give them "
               "with --build-options=-DNAME=VALUE or --include-path."
             : "");
    return NULL;
}

void probe_free(Probe *probe)
{
    dialect_clear(&probe->dialect);
    json_decref(probe->kernels);
    json_decref(probe->answers);
    g_ptr_array_unref(probe->unasked);
    g_free(probe);
}

const Dialect *probe_dialect(const Probe *probe)
{
    return &probe->dialect;
}

const json_t *probe_kernels(const Probe *probe)
{
    return probe->kernels;
}

/* A required group size makes the compiler tell the values of constants. Each question gets a
 * kernel, named by its place in the list. */
static bool ask(Probe *probe, char **questions, size_t count, GError **error)
{
    g_autoptr(GString) source = g_string_new(probe->source);

    g_string_append(source, "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(source,
                               "__kernel __attribute__((reqd_work_group_size(%s))) void " PROBE
                               "%zu(void) {}\n",
                               questions[i], i);
    }
    g_autoptr(json_t) kernels = signatures_read(&probe->dialect, source->str, error);
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        const char *name = json_get_text(kernel, "name");
        size_t place = g_str_has_prefix(name, PROBE)
                           ? g_ascii_strtoull(name + strlen(PROBE), NULL, 10)
                           : count;
        if (place < count)
            json_object_set_nocheck(probe->answers, questions[place],
                                    json_object_get(kernel, "required_size"));
    }
    return kernels != NULL;
}

/* A question that is no constant spoils the build for all. The errors mostly name those, and
 * otherwise halving finds them. */
static void ask_around_errors(Probe *probe, char **questions, size_t count)
{
    g_autoptr(GError) error = NULL;
    if (count == 0 || ask(probe, questions, count, &error) || count == 1)
        return;

    g_autofree bool *is_named = g_new0(bool, count);
    for (const char *at = error->message; (at = strstr(at, PROBE)); at++) {
        size_t place = g_ascii_strtoull(at + strlen(PROBE), NULL, 10);
        if (place < count)
            is_named[place] = true;
    }
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        if (!is_named[i])
            g_ptr_array_add(others, questions[i]);
    }
    if (others->len < count) {
        ask_around_errors(probe, (char **)others->pdata, others->len);
    } else {
        ask_around_errors(probe, questions, count / 2);
        ask_around_errors(probe, questions + count / 2, count - count / 2);
    }
}

bool probe_settle(Probe *probe)
{
    guint count = probe->unasked->len;
    ask_around_errors(probe, (char **)probe->unasked->pdata, count);
    g_ptr_array_set_size(probe->unasked, 0);
    return count > 0;
}

/* `constants` are three positive ones; they come back as 0 if clang refuses them. */
static void evaluate(Probe *probe, const char *constants, uint64_t values[3])
{
    const json_t *answer = json_object_get(probe->answers, constants);

    if (!answer) {
        json_object_set_new_nocheck(probe->answers, constants, json_array());
        g_ptr_array_add(probe->unasked, g_strdup(constants));
    }
    for (size_t i = 0; i < 3; i++)
        values[i] = (uint64_t)json_integer_value(json_array_get(answer, i));
}

static GPtrArray *plain_type_names(void)
{
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = 0; scalar_type_at(i); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(widths); k++)
            g_ptr_array_add(names, g_strconcat(scalar_type_at(i)->name, widths[k], NULL));
    }
    return names;
}

TypeFacts probe_type(Probe *probe, const char *name)
{
    TypeFacts facts = {0};
    if (vector_type_find(name, &facts.plain, NULL)) {
        facts.size = facts.alignment = vector_type_size(facts.plain);
        return facts;
    }

    /* The third constant is 1, or else 2 more than the place of the type that `name` stands for. */
    g_autoptr(GPtrArray) names = plain_type_names();
    g_autoptr(GString) constants = g_string_new(NULL);
    g_string_printf(constants, "sizeof(%s), __alignof__(%s), 1", name, name);
    for (guint i = 0; i < names->len; i++) {
        g_string_append_printf(constants, " + %u * __builtin_types_compatible_p(%s, %s)", i + 1,
                               name, (const char *)names->pdata[i]);
    }

    uint64_t values[3];
    evaluate(probe, constants->str, values);
    if (values[2] >= 2 && values[2] - 2 < names->len)
        vector_type_find(names->pdata[values[2] - 2], &facts.plain, NULL);
    facts.size = values[0];
    facts.alignment = values[1];
    return facts;
}

uint64_t probe_constant(Probe *probe, const char *expression)
{
    guint64 number = 0;
    if (*expression != '0' &&
        g_ascii_string_to_unsigned(expression, 10, 1, G_MAXUINT32, &number, NULL))
        return number;

    g_autofree char *constants = g_strdup_printf("(%s), 1, 1", expression);
    uint64_t values[3];
    evaluate(probe, constants, values);
    return values[0];
}
