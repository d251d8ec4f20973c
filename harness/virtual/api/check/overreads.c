#include "api/check/overreads.h"

#include "machine/footprint.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <unwind.h>

/* The loader has such functions of its own. */
static const char *const libraries[] = {"/" LIBC_SO, "/" LD_SO};

/* These start no load outside what they were given. */
static const char *const exact_functions[] = {"memcpy", "memmove", "memcmp"};

static ByteRange library_code[COUNT_OF(libraries)], exact_code[COUNT_OF(exact_functions)];

static int find_code(struct dl_phdr_info *module, UNUSED size_t size, UNUSED void *nothing)
{
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        for (size_t k = 0; k < module->dlpi_phnum && ends_with(module->dlpi_name, libraries[i]);
             k++) {
            const ElfW(Phdr) *segment = &module->dlpi_phdr[k];
            const uintptr_t start = module->dlpi_addr + segment->p_vaddr;
            if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
                library_code[i] = (ByteRange){start, start + segment->p_memsz};
        }
    }
    return 0;
}

/* The variant that libc has chosen for this processor has no symbol, but unwinders know it. */
static ByteRange code_of(uint8_t *function)
{
    uint8_t *end = function;

    while (function && _Unwind_FindEnclosingFunction(end + 1) == function)
        end++;
    return (ByteRange){(uintptr_t)function, (uintptr_t)end};
}

void overreads_prepare(void)
{
    static void *libc;

    if (libc)
        return;
    libc = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
    dl_iterate_phdr(find_code, NULL);
    for (size_t i = 0; i < COUNT_OF(exact_functions); i++)
        exact_code[i] = code_of(dlsym(libc, exact_functions[i]));
}

static bool is_within(const void *instruction, const ByteRange *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if ((uintptr_t)instruction >= ranges[i].start && (uintptr_t)instruction < ranges[i].end)
            return true;
    }
    return false;
}

bool may_overread(const void *instruction)
{
    return is_within(instruction, library_code, COUNT_OF(library_code)) &&
           !is_within(instruction, exact_code, COUNT_OF(exact_code));
}
