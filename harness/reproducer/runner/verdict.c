#include "runner.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

Repro repro = {.file = "kernel.cl"};

/* A driver may call exit() too, so a child adds this to its verdict. */
enum {
    CHILD_STATUS = 100
};

_Noreturn void stop(Verdict verdict, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    puts(text_vformat(format, args));
    va_end(args);
    _exit(CHILD_STATUS + (int)verdict);
}

void must(cl_int code, const char *call)
{
    if (code != CL_SUCCESS)
        stop(repro.refusal_is_fault && repro.trace->doing ? FAULTY : CANNOT_TELL,
             "%s failed with the OpenCL error %d", call, code);
}

void begin(const char *doing, double seconds)
{
    long long microseconds = 1 + (long long)(seconds * 1e6);
    struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    repro.trace->doing = doing;
    setitimer(ITIMER_REAL, &timer, NULL);
}

/* Only children call OpenCL: several drivers hang in a process that was forked after a call. */
Verdict in_child(Verdict (*attempt)(void))
{
    int status = 0;
    repro.trace =
        mmap(NULL, sizeof(Trace), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = repro.trace == MAP_FAILED ? -1 : fork();
    if (child == 0)
        _exit(CHILD_STATUS + (int)attempt());
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return CANNOT_TELL;

    int verdict = WIFEXITED(status) ? WEXITSTATUS(status) - CHILD_STATUS : -1;
    if (verdict >= FIXED && verdict <= CANNOT_TELL)
        return (Verdict)verdict;
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    printf("%s: %s while %s\n", number == SIGALRM ? "hang" : "crash",
           number ? strsignal(number) : "exit() was called",
           repro.trace->doing ? repro.trace->doing : "starting");
    /* A simulator's crash is its own. */
    return repro.trace->doing && (!repro.simulated || number == SIGALRM) ? FAULTY : CANNOT_TELL;
}

Verdict judge_evidence(const Evidence *evidence)
{
    const Outcome *outcome = evidence->outcome;
    if (repro.check)
        repro.check(evidence);
    for (size_t i = 0; evidence->before[i].name; i++)
        host_buffer_check_guards(&evidence->before[i], &evidence->after[i], evidence->outcome);
    for (size_t i = 0; i < outcome->finding_count; i++) {
        const Finding *finding = &outcome->findings[i];
        printf("%s: %s\n", kind_names[finding->kind], finding->message);
        if (finding->detail)
            puts(finding->detail);
    }
    if (outcome->gap)
        puts(outcome->reason);
    return outcome->finding_count ? FAULTY : outcome->gap ? CANNOT_TELL : FIXED;
}

void read_command(int argc, char **argv)
{
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fprintf(stderr, "Usage: %s [KERNEL.cl]\n", argv[0]);
        exit(CANNOT_TELL);
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    repro.file = argc == 2 ? argv[1] : repro.file;
}

int conclude(Verdict verdict)
{
    static const char *const lines[] = {"PASS: no fault showed", "FAIL: the fault is there",
                                        "ERROR: cannot tell whether the fault is there"};
    puts(lines[verdict]);
    return (int)verdict;
}

static Verdict attempt_on_device(void)
{
    Evidence evidence = {.outcome = &repro.outcome};
    open_device();
    repro.run(&evidence);
    return judge_evidence(&evidence);
}

int run_on_device(int argc, char **argv)
{
    read_command(argc, argv);
    return conclude(in_child(attempt_on_device));
}
