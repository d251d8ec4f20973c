#include "supervisor/gpus.h"

#include "source/files.h"
#include "suite/shape.h"
#include "support/error.h"

#include <inttypes.h>
#include <string.h>

#define FOLDER "cases/gpus/"
#define SUFFIX ".yaml"

static const char *const booleans[] = {"true", "false", NULL};

static const Field fields[] = {
    {"gpu", &shape_text, "its name in results", true},
    {"max-group-size", &shape_text, "the most work-items in a group", true},
    {"max-group-sides", &shape_texts, "the most along each of the three sides", false},
    {"local-memory", &shape_text, "in bytes", true},
    {"constant-memory", &shape_text, "in bytes, for one buffer or table", true},
    {"alignment", &shape_text, "of a sub-buffer, in bytes", true},
    {"sub-group-sizes", &shape_texts, "each is tried; 8, 32 and 64 by default", false},
    {"flushes-denormals", &(const Shape){.scalar = SCALAR_TEXT, .words = booleans},
     "true if float denormals count as zero", false},
    {"extensions", &shape_texts, "with the features of OpenCL C 3.0", true},
    {"macros", &shape_texts, "that its compiler defines, each as -D takes it", false},
    {0},
};

static const Shape shape_gpu = {.fields = fields};

/* OpenCL C has two names for these, and clang insists on both. */
static const char *const synonyms[][2] = {
    {"cl_khr_fp64", "__opencl_c_fp64"},
    {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"},
};

static void gpu_free(Gpu *gpu)
{
    g_free(gpu->name);
    g_free(gpu->option);
    g_free(gpu->digest);
    g_strfreev(gpu->extensions);
    g_strfreev(gpu->macros);
    g_free(gpu);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gpu, gpu_free)

static bool read_number(const Node *node, uint64_t most, uint64_t *number, GError **error)
{
    guint64 value = 0;

    if (!g_ascii_string_to_unsigned(node->text, 10, 1, most, &value, NULL))
        return node_fail(error, node, "expected a whole number from 1 to %" PRIu64, most);
    *number = value;
    return true;
}

static bool read_power_of_two(const Node *node, uint64_t most, uint64_t *number, GError **error)
{
    return read_number(node, most, number, error) &&
           (__builtin_popcountll(*number) == 1 ||
            node_fail(error, node, "expected a power of two"));
}

static bool read_sides(const Node *sides, Gpu *gpu, GError **error)
{
    if (sides && node_length(sides) != G_N_ELEMENTS(gpu->group_sides))
        return node_fail(error, sides, "expected three numbers");
    for (size_t i = 0; i < node_length(sides); i++) {
        if (!read_number(node_item(sides, i), INT64_MAX, &gpu->group_sides[i], error))
            return false;
    }
    return true;
}

static bool read_sub_group_sizes(const Node *sizes, Gpu *gpu, GError **error)
{
    for (size_t i = 0; i < node_length(sizes); i++) {
        uint64_t size = 0;
        if (!read_power_of_two(node_item(sizes, i), GPU_MOST_SUB_GROUP_SIZE, &size, error))
            return false;
        gpu->sub_group_sizes |= size;
    }
    if (!gpu->sub_group_sizes)
        gpu->sub_group_sizes = 8 + 32 + 64;
    return true;
}

static bool check_spelling(const Node *list, const char *pattern, const char *wanted,
                           GError **error)
{
    for (size_t i = 0; i < node_length(list); i++) {
        if (!g_regex_match_simple(pattern, node_item(list, i)->text,
                                  G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
            return node_fail(error, node_item(list, i), "expected %s", wanted);
    }
    return true;
}

static bool lists(const Node *list, const char *text)
{
    for (size_t i = 0; i < node_length(list); i++) {
        if (g_str_equal(node_item(list, i)->text, text))
            return true;
    }
    return false;
}

static GStrvBuilder *gather_texts(const Node *list)
{
    GStrvBuilder *texts = g_strv_builder_new();
    for (size_t i = 0; i < node_length(list); i++)
        g_strv_builder_add(texts, node_item(list, i)->text);
    return texts;
}

static bool read_texts(const Node *profile, Gpu *gpu, GError **error)
{
    const Node *listed = node_get(profile, "extensions");
    g_autoptr(GStrvBuilder) extensions = gather_texts(listed);
    g_autoptr(GStrvBuilder) macros = gather_texts(node_get(profile, "macros"));

    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        bool has_first = lists(listed, synonyms[i][0]);
        if (has_first != lists(listed, synonyms[i][1]))
            g_strv_builder_add(extensions, synonyms[i][has_first ? 1 : 0]);
    }
    gpu->name = g_strdup(node_get(profile, "gpu")->text);
    gpu->extensions = g_strv_builder_end(extensions);
    gpu->macros = g_strv_builder_end(macros);
    return check_spelling(node_get(profile, "gpu"), "^[\\w.+-]{1,64}$",
                          "a name of up to 64 letters, digits, dots and hyphens", error) &&
           check_spelling(listed, "^(cl_\\w{1,60}|__opencl_c_\\w{1,52}|non_uniform_work_groups)$",
                          "a name that starts with cl_ or __opencl_c_", error) &&
           check_spelling(node_get(profile, "macros"), "^[A-Za-z_]\\w*(\\([\\w, ]*\\))?(=.*)?$",
                          "NAME or NAME=VALUE, on one line", error);
}

static bool read_profile(const Node *profile, Gpu *gpu, GError **error)
{
    const Node *flushes = node_get(profile, "flushes-denormals");

    gpu->flushes_denormals = flushes && g_str_equal(flushes->text, "true");
    return read_texts(profile, gpu, error) &&
           read_number(node_get(profile, "max-group-size"), GPU_MOST_GROUP_SIZE, &gpu->group_size,
                       error) &&
           read_sides(node_get(profile, "max-group-sides"), gpu, error) &&
           read_number(node_get(profile, "local-memory"), INT32_MAX, &gpu->local_memory, error) &&
           read_number(node_get(profile, "constant-memory"), INT64_MAX, &gpu->constant_memory,
                       error) &&
           read_power_of_two(node_get(profile, "alignment"), GPU_MOST_ALIGNMENT, &gpu->alignment,
                             error) &&
           read_sub_group_sizes(node_get(profile, "sub-group-sizes"), gpu, error);
}

static Gpu *read_gpu(const char *path, Origin origin, GError **error)
{
    g_autoptr(Files) files = files_new();
    g_autoptr(Gpu) gpu = g_new0(Gpu, 1);
    Arena arena;

    arena_init(&arena);
    const GString *text = files_read(files, path, origin, error);
    Node *profile = text ? document_parse(&arena, path, text->str, text->len, error) : NULL;
    bool is_read = profile && shape_check(&arena, profile, &shape_gpu, error) &&
                   read_profile(profile, gpu, error);
    arena_clear(&arena);
    if (!is_read)
        return NULL;
    gpu->option = g_strdup(origin == EMBEDDED ? gpu->name : path);
    gpu->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
    return g_steal_pointer(&gpu);
}

static bool add_gpu(GPtrArray *gpus, const char *path, Origin origin, GError **error)
{
    g_autoptr(Gpu) gpu = read_gpu(path, origin, error);

    for (guint i = 0; gpu && i < gpus->len; i++) {
        const Gpu *other = gpus->pdata[i];
        if (g_str_equal(other->name, gpu->name))
            return g_str_equal(other->digest, gpu->digest) ||
                   fail(error, "--gpu %s and --gpu %s are both called '%s'; change one's 'gpu'",
                        other->option, gpu->option, gpu->name);
    }
    if (!gpu)
        return false;
    g_ptr_array_add(gpus, g_steal_pointer(&gpu));
    return true;
}

static bool add_wanted(GPtrArray *gpus, const char *wanted, GError **error)
{
    g_autoptr(GPtrArray) paths = files_embedded(FOLDER "*" SUFFIX);
    g_autoptr(GString) names = g_string_new(NULL);
    bool is_built_in = false;

    for (guint i = 0; i < paths->len; i++) {
        const char *file = (const char *)paths->pdata[i] + strlen(FOLDER);
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(SUFFIX));
        g_string_append_printf(names, "%s, ", name);
        if (g_ascii_strcasecmp(wanted, name) != 0 && g_ascii_strcasecmp(wanted, "all") != 0)
            continue;
        if (!add_gpu(gpus, paths->pdata[i], EMBEDDED, error))
            return false;
        is_built_in = true;
    }
    if (!is_built_in && !strpbrk(wanted, "./") && !g_file_test(wanted, G_FILE_TEST_EXISTS))
        return fail(error, "--gpu takes %sall, or the file of a profile, not '%s'", names->str,
                    wanted);
    return is_built_in || add_gpu(gpus, wanted, ON_DISK, error);
}

GPtrArray *gpus_open(char **wanted, GError **error)
{
    g_autoptr(GPtrArray) gpus = g_ptr_array_new_with_free_func((GDestroyNotify)gpu_free);

    for (; *wanted; wanted++) {
        if (!add_wanted(gpus, *wanted, error))
            return NULL;
    }
    return g_steal_pointer(&gpus);
}
