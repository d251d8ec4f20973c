#include "engines/ids.h"

#include "core/random.h"
#include "source/assemble.h"

#include <inttypes.h>

char *ids_prelude(Shake shake, uint64_t seed, const size_t shape[3])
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
    if (shape)
        g_string_append_printf(text,
                               "#define CLVET_X %zu\n#define CLVET_Y %zu\n#define CLVET_Z %zu\n",
                               shape[0], shape[1], shape[2]);

    if (text->len) {
        g_autoptr(Files) files = files_new();
        g_string_append(text, files_read(files, "kernels/ids.cl", EMBEDDED, NULL)->str);
    }
    return g_string_free(text, FALSE);
}

bool ids_are_fixed(const char *source)
{
    g_autofree char *code = source_without_comments(source);
    return g_regex_match_simple("sub_group_|\\bwork_group_(scan|broadcast)|\\b(__)?asm(__)?\\b|"
                                "\\b__builtin_amdgcn|\\b__nvvm_",
                                code, G_REGEX_RAW, 0);
}
