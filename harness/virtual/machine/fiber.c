#include "machine/fiber.h"

#include "base/support.h"

#include <sys/mman.h>

enum {
    STACKS_IN_BLOCK = 64,
    STACK_STEP = 64 << 10,

    /* Stacks lie this much further apart than their size, so that their tops do not all fall into
     * the same sets of the cache. */
    STAGGER = 9 * 64,
};

static struct {
    size_t size;
    LIST(uint8_t *) blocks, unused;
} stacks;

static size_t block_size(void)
{
    return STACKS_IN_BLOCK * (stacks.size + STAGGER);
}

static void add_unused(uint8_t *block)
{
    for (size_t i = STACKS_IN_BLOCK; i > 0; i--)
        APPEND(stacks.unused, block + i * (stacks.size + STAGGER));
}

void stacks_reset(size_t size)
{
    if (size > stacks.size) {
        while (stacks.blocks.count)
            munmap(stacks.blocks.at[--stacks.blocks.count], block_size());
        stacks.size = round_up(size, STACK_STEP);
    } else if (stacks.unused.count == stacks.blocks.count * STACKS_IN_BLOCK) {
        return;
    }
    stacks.unused.count = 0;
    for (size_t i = stacks.blocks.count; i > 0; i--)
        add_unused(stacks.blocks.at[i - 1]);
}

uint8_t *stack_take(void)
{
    if (!stacks.unused.count) {
        uint8_t *block = mmap(NULL, block_size(), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (block == MAP_FAILED)
            return NULL;
        /* Little of a stack is ever touched. */
        madvise(block, block_size(), MADV_NOHUGEPAGE);
        APPEND(stacks.blocks, block);
        add_unused(block);
    }
    return stacks.unused.at[--stacks.unused.count];
}

void stack_give_back(uint8_t *top)
{
    APPEND(stacks.unused, top);
}

#if defined(__x86_64__)

/* swapcontext() makes a system call, which would cost ten times as much as all else in a barrier.
 * A context is a stack pointer, with the registers that a callee must keep lying on the stack. */
__asm__(".text\n"
        ".globl fiber_switch\n"
        ".hidden fiber_switch\n"
        ".type fiber_switch, @function\n"
        "fiber_switch:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".size fiber_switch, . - fiber_switch\n");

void *fiber_prepare(uint8_t *top, void (*function)(void))
{
    typedef struct {
        uint64_t registers[6];
        void (*resume)(void);
        void *no_caller;
    } Start;

    Start *start = (Start *)top - 1;
    *start = (Start){.resume = function};
    return start;
}

#else

#include <ucontext.h>

void *fiber_prepare(uint8_t *top, void (*function)(void))
{
    ucontext_t *context = (ucontext_t *)top - 1;

    getcontext(context);
    context->uc_stack =
        (stack_t){.ss_sp = top - stacks.size, .ss_size = stacks.size - sizeof *context};
    makecontext(context, function, 0);
    return context;
}

void fiber_switch(void **from, void *to)
{
    ucontext_t here;

    *from = &here;
    swapcontext(&here, to);
}

#endif
