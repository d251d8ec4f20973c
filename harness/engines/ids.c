#include "engines/ids.h"

#include "core/random.h"
#include "source/assemble.h"

#include <inttypes.h>

char *ids_shape_macros(const Range *shape)
{
    GString *text = g_string_new(NULL);
    for (size_t d = 0; d < 3; d++)
        g_string_append_printf(text, "#define CLVET_%c %zu\n#define CLVET_OFFSET_%c %zuUL\n",
                               "XYZ"[d], shape -> local[d], "XYZ"[d], shape -> offset[d]);
    return g_string_free(text, FALSE);
}

char *ids_prelude(Shake shake, uint64_t seed, const Range *shape)
{
    /* Being prime, each is coprime to every smaller size, so multiplying by it permutes. */
    static const uint64_t primes[] = {2654435761, 2246822519, 3266489917, 4294967291};
    GString *text = g_string_new(NULL);

    if (shake == SHAKE_REVERSED)
        g_string_append(text, "#define CLVET_PERMUTE(i, n) ((n) - 1 - (i))\n");
    if (shake == SHAKE_SEEDED)
        g_string_append_printf(
            text, "#define CLVET_PERMUTE(i, n) (((i) * %" PRIu64 "UL + %" PRIu64 "UL) %% (n))\n",
            primes[random_at(seed, 0) % G_N_ELEMENTS(primes)], random_at(seed, 1) >> 40);
    if (shape) {
        g_autofree char *macros = ids_shape_macros(shape);
        g_string_append(text, macros);
    }

    if (text->len)
        g_string_append(text, files_embedded_text("kernels/ids.cl"));
    return g_string_free(text, FALSE);
}

static void forbid_fixed_orders(GString *text, const char *source)
{
    g_autofree char *code = source_without_comments(source);
    g_autoptr(GRegex) names = g_regex_new(
        "\\b(\\w*sub_group_|work_group_(scan|broadcast)|__builtin_amdgcn|__nvvm_)\\w*+(?=\\s*\\()|"
        "\\b(__)?asm(__)?\\b",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(names, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        g_string_append_printf(text, "#undef %s\n#define %s @\n", name, name);
    }
}

char *ids_apply(const char *source, Shake shake, uint64_t seed, const Range *shape)
{
    g_autofree char *prelude = ids_prelude(shake, seed, shape);
    GString *text = g_string_new(prelude);

    if (shake != SHAKE_NONE)
        forbid_fixed_orders(text, source);
    g_string_append(text, source);
    if (*prelude)
        g_string_append(text, "\n#if !defined get_local_id || !defined get_group_id || "
                              "!defined get_global_id\n#error the ids are undefined\n#endif\n");
    return g_string_free(text, FALSE);
}
