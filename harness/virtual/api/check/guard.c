#include "api/check/guard.h"

#include "api/call.h"
#include "api/check/shared_pages.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SIGNAL_STACK_BYTES = 64 << 10
};

typedef struct {
    uintptr_t start, end;
    HostFault fault;
    Origin command;
} Guard;

static LIST(Guard) guards;
static struct sigaction earlier_action;

size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void lift(Guard *guard)
{
    mprotect((void *)guard->start, guard->end - guard->start, PROT_READ | PROT_WRITE);
    *guard = guards.at[--guards.count];
}

/* Returns whether the access can be tried again. */
static bool report_access(uintptr_t address, const void *caller)
{
    static _Thread_local uintptr_t last_stray;

    for (Guard *guard = guards.at; guard < guards.at + guards.count; guard++) {
        if (address < guard->start || address >= guard->end)
            continue;
        const Origin access = origin_of_access(caller);
        report_host(&(HostFinding){.fault = guard->fault,
                                   .parties = {{.origin = &access}, {.origin = &guard->command}}});
        lift(guard);
        return true;
    }
    if (shared_pages_report(address, caller))
        return true;

    /* Another thread may have lifted the guard meanwhile, so an address gets a second try. */
    bool is_first = address != last_stray;
    last_stray = address;
    return is_first;
}

static void pass_on(int number, siginfo_t *info, void *context)
{
    if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (earlier_action.sa_flags & SA_SIGINFO) {
        earlier_action.sa_sigaction(number, info, context);
    } else {
        earlier_action.sa_handler(number);
    }
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    const int saved = errno;
    bool is_handled = false;

    if (info->si_code == SEGV_ACCERR) {
        lock_unless_in_call();
        is_handled = report_access((uintptr_t)info->si_addr, __builtin_return_address(0));
        unlock_unless_in_call();
    }
    errno = saved;
    if (!is_handled)
        pass_on(number, info, context);
}

static bool is_on_stack(uintptr_t address)
{
    static _Thread_local void *stack;
    static _Thread_local size_t size;
    pthread_attr_t attributes;

    if (!stack && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack, &size);
        pthread_attr_destroy(&attributes);
    }
    return address - (uintptr_t)stack < size;
}

/* A function may return while its array is guarded, and no handler can run on a guarded stack.
 * Returns whether this thread now has another for signals. */
static bool provide_signal_stack(void)
{
    static _Thread_local uint8_t room[SIGNAL_STACK_BYTES];
    stack_t present;

    if (sigaltstack(NULL, &present) == 0 && !(present.ss_flags & SS_DISABLE))
        return true;
    return sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL) == 0;
}

void listen_for_faults(void)
{
    static bool is_listening;
    const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};

    if (!is_listening)
        is_listening = sigaction(SIGSEGV, &action, &earlier_action) == 0;
}

void guard_raise(const void *start, size_t size, HostFault fault, const Origin *command)
{
    const size_t page = page_size();
    const Guard guard = {.start = round_up((uintptr_t)start, page),
                         .end = ((uintptr_t)start + size) / page * page,
                         .fault = fault,
                         .command = *command};

    if (guard.start >= guard.end || (is_on_stack(guard.start) && !provide_signal_stack()))
        return;
    listen_for_faults();
    guards_lift(start, size);
    APPEND(guards, guard);
    mprotect((void *)guard.start, guard.end - guard.start, PROT_NONE);
}

void guards_lift(const void *start, size_t size)
{
    for (size_t i = guards.count; i-- > 0;) {
        if (guards.at[i].start < (uintptr_t)start + size && (uintptr_t)start < guards.at[i].end)
            lift(&guards.at[i]);
    }
}

bool reach_host_memory(const void *start, size_t size)
{
    const size_t into_page = (uintptr_t)start % page_size();

    guards_lift(start, size);
    /* This does nothing to the memory, but fails where there is none. */
    return !size || msync((uint8_t *)start - into_page, size + into_page, MS_ASYNC) == 0 ||
           errno != ENOMEM;
}
