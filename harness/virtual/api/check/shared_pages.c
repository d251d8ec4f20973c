#include "api/check/shared_pages.h"

#include "api/check/guard.h"

#include <sys/mman.h>

struct SharedPages {
    uint8_t *start;
    size_t size;
    size_t open_start, open_end; /* around the pages that the host has mapped; 0 if it has none */
    HostFault fault;
    Origin command, allocation;
};

static LIST(SharedPages *) all; /* from the highest address down, as mmap() gives them */
static bool are_open;

SharedPages *shared_pages_new(size_t size, size_t alignment, uint8_t **bytes)
{
    const size_t whole = round_up(size + alignment, page_size());
    uint8_t *start = mmap(NULL, whole, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (start == MAP_FAILED)
        return NULL;
    SharedPages *pages = NEW(SharedPages, 1);
    *pages = (SharedPages){.start = start, .size = whole, .allocation = origin_of_call()};
    *bytes = (uint8_t *)round_up((uintptr_t)start, alignment);

    size_t place = all.count;
    APPEND(all, NULL);
    for (; place > 0 && all.at[place - 1]->start < start; place--)
        all.at[place] = all.at[place - 1];
    all.at[place] = pages;
    shared_pages_withhold(pages, HOST_USE_WITHOUT_MAP, &pages->allocation);
    return pages;
}

void shared_pages_free(SharedPages *pages)
{
    if (!pages)
        return;

    size_t place = all.count - 1;
    while (all.at[place] != pages)
        place--;
    memmove(&all.at[place], &all.at[place + 1], (--all.count - place) * sizeof(SharedPages *));
    munmap(pages->start, pages->size);
    free(pages);
}

void shared_pages_withhold(SharedPages *pages, HostFault fault, const Origin *command)
{
    listen_for_faults();
    pages->open_start = pages->open_end = 0;
    pages->fault = fault;
    pages->command = *command;
    if (!are_open)
        mprotect(pages->start, pages->size, PROT_NONE);
}

static void open_pages(SharedPages *pages, size_t start, size_t end)
{
    pages->open_start = pages->open_end ? LESSER(pages->open_start, start) : start;
    pages->open_end = GREATER(pages->open_end, end);
    mprotect(pages->start + pages->open_start, pages->open_end - pages->open_start,
             PROT_READ | PROT_WRITE);
}

void shared_pages_hand_over(SharedPages *pages, const uint8_t *bytes, size_t size)
{
    const size_t offset = bytes - pages->start;

    pages->fault = HOST_USE_WITHOUT_MAP;
    pages->command = pages->allocation;
    open_pages(pages, offset / page_size() * page_size(), round_up(offset + size, page_size()));
}

/* Neighbours of which the host has nothing take one system call. */
static void protect_withheld(int protection)
{
    size_t size = 0;

    for (size_t i = 0; i < all.count; i++) {
        const SharedPages *pages = all.at[i], *next = i + 1 < all.count ? all.at[i + 1] : NULL;
        if (pages->open_start)
            mprotect(pages->start, pages->open_start, protection);
        size += pages->size - pages->open_end;
        if (!pages->open_end && next && next->start + next->size == pages->start)
            continue;
        if (size)
            mprotect(pages->start + pages->open_end, size, protection);
        size = 0;
    }
}

void shared_pages_open_all(void)
{
    if (!are_open)
        protect_withheld(PROT_READ | PROT_WRITE);
    are_open = true;
}

void shared_pages_close_all(void)
{
    if (are_open)
        protect_withheld(PROT_NONE);
    are_open = false;
}

bool shared_pages_report(uintptr_t address, const void *handler)
{
    for (size_t i = 0; i < all.count; i++) {
        SharedPages *pages = all.at[i];
        const size_t offset = address - (uintptr_t)pages->start;
        if (offset >= pages->size || (offset >= pages->open_start && offset < pages->open_end))
            continue;
        const Origin access = origin_of_access(handler);
        report_host(&(HostFinding){.fault = pages->fault,
                                   .parties = {{.origin = &access}, {.origin = &pages->command}}});
        open_pages(pages, 0, pages->size);
        return true;
    }
    return false;
}
