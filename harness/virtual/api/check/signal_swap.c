#include "api/check/signal_swap.h"

#if defined(__x86_64__)

#include "base/support.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The kernel's SS_AUTODISARM. Only with it can a handler on the stack put another in its place. */
#define STACK_IS_REPLACEABLE ((int)(1U << 31))

enum {
    STACK_BYTES = 256 << 10,
    HAS_RESTORER = 0x04000000, /* the kernel's SA_RESTORER */
    RESTORER_BYTES = 16,
    TIMER_SIGNAL = SIGSTKFLT, /* which nothing else sends */
    NANOSECONDS_PER_SECOND = 1000000000,
};

/* As the kernel has it. A sanitizer's sigaction() would put a handler of its own in between. */
typedef struct {
    SignalHandler handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} Action;

/* The one system call that always passes. Unwinders know a signal's frame by just these bytes. */
void return_from_signal(void);
__asm__(".pushsection .text\n"
        "nop\n"
        "return_from_signal: movq $15, %rax\n"
        "syscall\n"
        ".fill 8, 1, 0xcc\n"
        ".popsection");

/* The application's handlers for its own faults must not run while pages are closed. */
static const int borrowed[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, TIMER_SIGNAL};

static struct {
    Action trap, others[COUNT_OF(borrowed)];
    stack_t stack;
    uint64_t mask;
} earlier;

static volatile char selector = SYSCALL_DISPATCH_FILTER_ALLOW;
static int timer;
static bool has_timer;

static uint64_t bit_of(int number)
{
    return UINT64_C(1) << (number - 1);
}

static void take(int number, SignalHandler handler, Action *before)
{
    const Action action = {.handler = handler,
                           .flags = SA_SIGINFO | SA_ONSTACK | HAS_RESTORER,
                           .restorer = return_from_signal,
                           .mask = UINT64_MAX};

    syscall(SYS_rt_sigaction, number, &action, before, sizeof action.mask);
}

static void give_back(int number, const Action *before)
{
    syscall(SYS_rt_sigaction, number, before, NULL, sizeof before->mask);
}

/* A debugger would keep the traps for itself. */
static bool is_traced(void)
{
    static bool has_looked, has_tracer;
    char status[1024] = "";

    if (has_looked)
        return has_tracer;
    const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    has_tracer = read(file, status, sizeof status - 1) <= 0 || !strstr(status, "TracerPid:\t0\n");
    has_looked = true;
    close(file);
    return has_tracer;
}

bool trap_take(SignalHandler handler)
{
    static uint8_t room[STACK_BYTES];
    const stack_t stack = {.ss_sp = room, .ss_size = sizeof room, .ss_flags = STACK_IS_REPLACEABLE};
    sigset_t blocked;

    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (sigismember(&blocked, SIGTRAP) || is_traced() || sigaltstack(&stack, &earlier.stack) != 0)
        return false;
    take(SIGTRAP, handler, &earlier.trap);
    return true;
}

void trap_give_back(ucontext_t *context)
{
    give_back(SIGTRAP, &earlier.trap);
    if (context)
        context->uc_stack = earlier.stack;
    else
        sigaltstack(&earlier.stack, NULL);
}

static bool start_timer(long nanoseconds)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TIMER_SIGNAL};
    const struct itimerspec time = {.it_value = {.tv_sec = nanoseconds / NANOSECONDS_PER_SECOND,
                                                 .tv_nsec = nanoseconds % NANOSECONDS_PER_SECOND}};

    event._sigev_un._tid = gettid();
    has_timer = syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    return has_timer && syscall(SYS_timer_settime, timer, 0, &time, NULL) == 0;
}

static void end_timer(void)
{
    const uint64_t wanted = bit_of(TIMER_SIGNAL);

    if (!has_timer)
        return;
    syscall(SYS_timer_delete, timer);
    /* Its signal may be on the way. */
    syscall(SYS_rt_sigtimedwait, &wanted, NULL, &(struct timespec){0}, sizeof wanted);
}

bool signals_take(SignalHandler handler, ucontext_t *context, long nanoseconds)
{
    uint64_t open = bit_of(SIGTRAP);

    for (size_t i = 0; i < COUNT_OF(borrowed); i++) {
        take(borrowed[i], handler, &earlier.others[i]);
        open |= bit_of(borrowed[i]);
    }
    /* The kernel's mask is the first word of libc's. */
    earlier.mask = context->uc_sigmask.__val[0];
    context->uc_sigmask.__val[0] = ~open;
    return start_timer(nanoseconds) &&
           syscall(SYS_prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, return_from_signal,
                   (long)RESTORER_BYTES, &selector) == 0;
}

void signals_give_back(ucontext_t *context)
{
    syscall(SYS_prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0L, 0L, 0L);
    end_timer();
    for (size_t i = 0; i < COUNT_OF(borrowed); i++)
        give_back(borrowed[i], &earlier.others[i]);
    context->uc_sigmask.__val[0] = earlier.mask;
}

void let_system_calls_pass(bool pass)
{
    selector = pass ? SYSCALL_DISPATCH_FILTER_ALLOW : SYSCALL_DISPATCH_FILTER_BLOCK;
}

#endif
