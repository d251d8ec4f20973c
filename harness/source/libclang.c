#include "source/libclang.h"

#include "support/error.h"

#include <dlfcn.h>
#include <string.h>

bool libclang_load(Libclang *clang, GError **error)
{
#define ROW(name) {"clang_" #name, &clang->name},
    const struct {
        const char *name;
        void *member;
    } rows[] = {LIBCLANG_FUNCTIONS(ROW)};
#undef ROW
    const char *path = g_getenv("CLVET_LIBCLANG");
    void *library = dlopen(path ? path : CLVET_LIBCLANG, RTLD_NOW | RTLD_LOCAL);

    for (size_t i = 0; library && i < G_N_ELEMENTS(rows); i++) {
        void *function = dlsym(library, rows[i].name);
        memcpy(rows[i].member, &function, sizeof function);
        library = function ? library : NULL;
    }
    return library || fail(error,
                           "mutate needs libclang: %s; install Debian's libclang-dev, or name the "
                           "library in CLVET_LIBCLANG",
                           dlerror());
}

char *libclang_text(const Libclang *clang, CXString string)
{
    const char *text = clang->getCString(string);
    char *copy = g_strdup(text ? text : "");
    clang->disposeString(string);
    return copy;
}
