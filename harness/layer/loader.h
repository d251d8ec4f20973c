/* OpenCL has no query for what a loader can do. But one that reads a variable has its name. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uintptr_t code;
    const char *variable;
    bool found;
} LoaderSearch;

static inline int loader_search(struct dl_phdr_info *object, size_t size, void *data)
{
    LoaderSearch *search = data;
    const ElfW(Phdr) *end = object->dlpi_phdr + object->dlpi_phnum;
    bool is_loader = false;

    (void)size;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < end; part++) {
        uintptr_t start = object->dlpi_addr + part->p_vaddr;
        is_loader |= part->p_type == PT_LOAD && search->code - start < part->p_memsz;
    }
    for (const ElfW(Phdr) *part = object->dlpi_phdr; is_loader && part < end; part++) {
        const void *start = (const void *)(object->dlpi_addr + part->p_vaddr);
        if (part->p_type == PT_LOAD && (part->p_flags & PF_R) &&
            memmem(start, part->p_filesz, search->variable, strlen(search->variable) + 1))
            search->found = true;
    }
    return is_loader;
}

/* Whether the loader that has `code` in it reads this environment variable. */
static inline bool loader_reads(const void *code, const char *variable)
{
    LoaderSearch search = {.code = (uintptr_t)code, .variable = variable};
    dl_iterate_phdr(loader_search, &search);
    return search.found;
}
