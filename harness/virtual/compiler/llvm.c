#include "compiler/llvm.h"

#include "compiler/clang.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#if defined(__x86_64__)
#define HOST_TARGET "X86"
#elif defined(__aarch64__)
#define HOST_TARGET "AArch64"
#else
#error "The virtual GPU runs on x86-64 and arm64"
#endif

Llvm llvm;

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
#define ROW(name) {"LLVM" #name, offsetof(Llvm, name)},
    LLVM_FUNCTIONS(ROW)
#undef ROW
};

/* Its name has changed twice. It lies beside clang's folder, or where the loader looks anyway. */
static void *open_library(const Clang *clang)
{
    char *program = realpath(clang->path, NULL);
    char *beside = format_text("%.*s/../lib/", program ? (int)(strrchr(program, '/') - program) : 0,
                               program ? program : "");
    const char *folders[] = {beside, ""};
    void *library = NULL;

    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *paths[] = {format_text("%slibLLVM.so.%u.1", folders[i], clang->version),
                         format_text("%slibLLVM-%u.so.1", folders[i], clang->version),
                         format_text("%slibLLVM-%u.so", folders[i], clang->version)};
        for (size_t j = 0; j < COUNT_OF(paths); j++) {
            if (!library)
                library = dlopen(paths[j], RTLD_LAZY | RTLD_LOCAL);
            free(paths[j]);
        }
    }
    free(beside);
    free(program);
    return library;
}

static char *load(void)
{
    static const char *const initializers[] = {
        "LLVMInitialize" HOST_TARGET "TargetInfo", "LLVMInitialize" HOST_TARGET "Target",
        "LLVMInitialize" HOST_TARGET "TargetMC", "LLVMInitialize" HOST_TARGET "AsmPrinter"};
    const Clang *clang = the_clang();

    if (clang->trouble)
        return clang->trouble;
    void *library = open_library(clang);
    if (!library)
        return format_text("%s has no shared library of LLVM %u to go with it; install Debian's "
                           "package clang, or name another program in CLVET_CLANG",
                           clang->path, clang->version);

    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            return format_text("LLVM %u lacks %s; name a clang from 14 to 19 in CLVET_CLANG",
                               clang->version, functions[i].name);
        memcpy((char *)&llvm + functions[i].offset, &function, sizeof function);
    }
    for (size_t i = 0; i < COUNT_OF(initializers); i++) {
        void (*initialize)(void) = (void (*)(void))dlsym(library, initializers[i]);
        if (!initialize)
            return format_text("LLVM %u cannot compile for this machine", clang->version);
        initialize();
    }
    /* Compiled code may call libm, and LLVM looks for that only among the global symbols. */
    dlopen(LIBM_SO, RTLD_LAZY | RTLD_GLOBAL);
    return NULL;
}

const char *compiler_trouble(void)
{
    static bool has_tried;
    static char *trouble;

    if (!has_tried)
        trouble = load();
    has_tried = true;
    return trouble;
}
