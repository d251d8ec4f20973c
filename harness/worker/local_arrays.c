#include "worker/local_arrays.h"

#include "source/clang.h"
#include "support/json.h"

/* `local` before an array's brackets, or in a macro that could stand there. */
#define MAY_HAVE_ARRAYS "\\b(__)?local\\b[^;,*={]*\\[|(#\\s*define|typedef)\\b.*\\b(__)?local\\b"

/* PTX gives each variable's size, whatever its type: `.shared .align 4 .b8 KERNEL_$_NAME[256];` */
#define TO_PTX "-target nvptx64-nvidia-nvcl -U__NVPTX__ -Xclang -cl-ext=+all -O1 -S -o -"
#define PTX_ARRAY "\\.shared \\.align \\d+ \\.b8 (\\w+)_\\$_\\w+\\[(\\d+)\\]"

GHashTable *local_arrays_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)json_decref);
}

void local_arrays_trim(GHashTable *known)
{
    const guint most_programs = 48;
    if (g_hash_table_size(known) > most_programs)
        g_hash_table_remove_all(known);
}

/* Kernels' names, mapped to their bytes. */
static json_t *measure(const char *source, const char *options)
{
    json_t *sizes = json_object();
    if (!g_regex_match_simple(MAY_HAVE_ARRAYS, source, G_REGEX_RAW, 0))
        return sizes;

    g_auto(GStrv) arguments = options_for_clang(options);
    g_autofree char *ptx = clang_run(source, TO_PTX, (const char *const *)arguments, NULL);
    g_autoptr(GRegex) array = g_regex_new(PTX_ARRAY, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(array, ptx ? ptx : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *kernel = g_match_info_fetch(match, 1);
        g_autofree char *bytes = g_match_info_fetch(match, 2);
        json_set_int(sizes, kernel, json_get_int(sizes, kernel) + g_ascii_strtoll(bytes, NULL, 10));
    }
    return sizes;
}

uint64_t local_arrays_size(GHashTable *known, const char *source, const char *options,
                           const char *kernel)
{
    g_autofree char *key = g_strconcat(options, "\n", source, NULL);
    json_t *sizes = g_hash_table_lookup(known, key);

    if (!sizes) {
        sizes = measure(source, options);
        g_hash_table_insert(known, g_steal_pointer(&key), sizes);
    }
    return (uint64_t)json_get_int(sizes, kernel);
}
