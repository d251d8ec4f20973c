#include "api/check/stepping.h"

#if defined(__x86_64__)

#include "api/call.h"
#include "api/check/ranges.h"
#include "api/check/signal_swap.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    TRAP_FLAG = 1 << 8,
    FAULT_IS_WRITE = 1 << 1, /* in the processor's error code */
    PUSHF = 0x9c,
    SYSCALL_BYTES = 2,
    STEPS_PER_STRETCH = 10,    /* what its start and end cost */
    PAGES_PER_STEP = 128,      /* and what it costs to open and close many */
    MOST_PAGES_OF_ONE_STEP = 8 /* a gather may need more */
};

typedef enum {
    IDLE,
    STARTING, /* the first trap is about to come */
    WATCHING,
    IN_SYSTEM_CALL, /* without the lock; a trap follows it */
} State;

static _Atomic State state;
static _Atomic pthread_t thread;
static const Stepper *stepper;
static Stretch stretch;
static int64_t steps;

/* What is open for the instruction that is being stepped. */
static struct {
    uintptr_t pages[MOST_PAGES_OF_ONE_STEP];
    size_t count;
    bool is_all;
} opened;

/* A sanitizer's mprotect() would touch memory of its own. */
static void protect(uintptr_t start, size_t size, int protection)
{
    syscall(SYS_mprotect, start, size, protection);
}

static void protect_all(int protection)
{
    for (size_t i = 0; i < stretch.span_count; i++) {
        const ByteRange span = stretch.spans[i];
        protect(span.start, span.end - span.start, protection);
        steps += (int64_t)((span.end - span.start) / PAGE / PAGES_PER_STEP);
    }
}

static bool is_closed(uintptr_t address)
{
    for (size_t i = 0; i < stretch.span_count; i++) {
        if (address >= stretch.spans[i].start && address < stretch.spans[i].end)
            return true;
    }
    return false;
}

bool stepping_may_close(ByteRange pages)
{
    /* The handlers and the kernel use the thread's own block, which lies just above errno. */
    const ByteRange own = {(uintptr_t)&errno, (uintptr_t)pthread_self() + PAGE};

    return is_empty(common_range(pages, own)) &&
           madvise((void *)pages.start, PAGE, MADV_POPULATE_WRITE) == 0 &&
           madvise((void *)(pages.end - PAGE), PAGE, MADV_POPULATE_WRITE) == 0;
}

static bool is_own_thread(void)
{
    return state != IDLE && pthread_equal(thread, pthread_self());
}

/* ---- The ends of a stretch ---- */

static void end_stretch(ucontext_t *context, bool is_in_sight)
{
    protect_all(PROT_READ | PROT_WRITE);
    signals_give_back(context);
    stepper->end(steps, is_in_sight);
}

static void stop(ucontext_t *context, bool is_in_sight)
{
    end_stretch(context, is_in_sight);
    context->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
    trap_give_back(context);
    state = IDLE;
    unlock_driver();
}

static void on_signal(int number, siginfo_t *info, void *context);

static void begin_stretch(ucontext_t *context)
{
    state = WATCHING;
    steps = STEPS_PER_STRETCH;
    if (signals_take(on_signal, context, stretch.nanoseconds))
        protect_all(PROT_NONE);
    else
        stop(context, false);
}

static void resume(ucontext_t *context)
{
    /* Whoever has the lock may be waiting for a lock of libc's that this thread has. */
    const bool has_lock = try_to_lock_driver();

    if (has_lock && stepper->plan(&stretch)) {
        begin_stretch(context);
        return;
    }
    trap_give_back(context);
    state = IDLE;
    if (has_lock)
        unlock_driver();
}

/* ---- Accesses ---- */

static void on_fault(const siginfo_t *info, ucontext_t *context, const void *handler)
{
    greg_t *registers = context->uc_mcontext.gregs;
    const Access access = {.address = (uintptr_t)info->si_addr,
                           .writes = registers[REG_ERR] & FAULT_IS_WRITE,
                           .instruction = (const void *)registers[REG_RIP],
                           .handler = handler};

    /* Another's fault comes again, for the handler that is there otherwise. A pushf would keep the
     * trap flag for later. */
    if (info->si_code != SEGV_ACCERR || !is_closed(access.address) || opened.is_all ||
        opened.count == MOST_PAGES_OF_ONE_STEP || ++steps > stretch.steps ||
        is_closed((uintptr_t)access.instruction) || *(const uint8_t *)access.instruction == PUSHF) {
        stop(context, false);
        return;
    }
    registers[REG_EFL] |= TRAP_FLAG;
    if (!stepper->is_watched(access.address)) {
        opened.pages[opened.count++] = access.address / PAGE * PAGE;
        protect(access.address / PAGE * PAGE, PAGE, PROT_READ | PROT_WRITE);
        return;
    }
    opened.is_all = true;
    protect_all(PROT_READ | PROT_WRITE);
    if (!stepper->see(&access))
        stop(context, false);
}

static void on_trap(ucontext_t *context)
{
    context->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
    if (state == STARTING) {
        begin_stretch(context);
    } else if (state == IN_SYSTEM_CALL) {
        resume(context);
    } else if (opened.is_all) {
        protect_all(PROT_NONE);
    } else {
        for (size_t i = 0; i < opened.count; i++)
            protect(opened.pages[i], PAGE, PROT_NONE);
    }
    opened.count = 0;
    opened.is_all = false;
}

/* ---- System calls ---- */

static bool may_give_back_memory(greg_t number)
{
    return number == SYS_munmap || number == SYS_mremap || number == SYS_brk;
}

/* These return to the same thread, and leave its signals alone. */
static bool is_plain(greg_t number)
{
    static const greg_t plain[] = {
        SYS_read,      SYS_write,     SYS_writev,        SYS_pread64,         SYS_pwrite64,
        SYS_openat,    SYS_close,     SYS_lseek,         SYS_fstat,           SYS_newfstatat,
        SYS_ioctl,     SYS_mmap,      SYS_getpid,        SYS_getrusage,       SYS_times,
        SYS_getrandom, SYS_nanosleep, SYS_clock_gettime, SYS_clock_nanosleep,
    };

    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        if (plain[i] == number)
            return true;
    }
    return may_give_back_memory(number);
}

static void on_system_call(ucontext_t *context, const void *handler)
{
    greg_t *registers = context->uc_mcontext.gregs;
    const greg_t number = registers[REG_RAX];
    const Access output = {.address = (uintptr_t)registers[REG_RSI], .handler = handler};

    if (number == SYS_write && registers[REG_RDX] && stepper->is_watched(output.address)) {
        protect_all(PROT_READ | PROT_WRITE);
        stepper->see(&output);
    }
    registers[REG_RIP] -= SYSCALL_BYTES;
    if (!is_plain(number)) {
        stop(context, number == SYS_getppid);
        return;
    }
    end_stretch(context, !may_give_back_memory(number));
    registers[REG_EFL] |= TRAP_FLAG;
    state = IN_SYSTEM_CALL;
    unlock_driver();
}

static bool will_come_again(int number, const siginfo_t *info)
{
    const bool is_fault =
        number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL;

    return is_fault && info->si_code > 0;
}

/* A signal has woken one of the sleepers, or someone has sent the process one of ours. */
static void on_stray_signal(int number, const siginfo_t *info)
{
    if (number == SIGSEGV && info->si_code == SEGV_ACCERR && is_closed((uintptr_t)info->si_addr))
        protect((uintptr_t)info->si_addr / PAGE * PAGE, PAGE, PROT_READ | PROT_WRITE);
    else if (!will_come_again(number, info))
        raise(number);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    const int saved = errno;

    if (!is_own_thread()) {
        on_stray_signal(number, info);
        errno = saved;
        return;
    }
    let_system_calls_pass(true);
    if (number == SIGTRAP && info->si_code == TRAP_TRACE) {
        on_trap(context);
    } else if (state != WATCHING) {
        trap_give_back(context);
        raise(number);
    } else if (number == SIGSEGV && info->si_code > 0) {
        on_fault(info, context, __builtin_return_address(0));
    } else if (number == SIGSYS && info->si_code == SIGSYS_OF_DISPATCH) {
        on_system_call(context, __builtin_return_address(0));
    } else {
        stop(context, false);
        if (info->si_code != SI_TIMER && !will_come_again(number, info))
            raise(number);
    }
    let_system_calls_pass(state != WATCHING);
    errno = saved;
}

/* ---- From and to the driver ---- */

bool stepping_start(const Stepper *given)
{
    if (state != IDLE || !given->plan(&stretch) || !trap_take(on_signal))
        return false;
    stepper = given;
    thread = pthread_self();
    state = STARTING;

    /* Below the stack pointer lie 128 bytes that the compiler may be using. */
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushfq; orq %0, (%%rsp); popfq; lea 128(%%rsp), %%rsp"
                     :
                     : "i"(TRAP_FLAG)
                     : "memory", "cc");
    if (state != STARTING || !is_own_thread())
        return true;

    /* An emulator, such as Valgrind, has no trap flag. */
    trap_give_back(NULL);
    state = IDLE;
    return false;
}

void stepping_stop(void)
{
    if (!is_own_thread())
        return;
    /* Only a handler can end a stretch, and this call asks it to. */
    if (state == WATCHING) {
        syscall(SYS_getppid);
        return;
    }
    /* A signal's handler has jumped out of a system call. */
    trap_give_back(NULL);
    state = IDLE;
}

#else

bool stepping_start(UNUSED const Stepper *stepper)
{
    return false;
}

void stepping_stop(void)
{
}

bool stepping_may_close(UNUSED ByteRange pages)
{
    return false;
}

#endif
