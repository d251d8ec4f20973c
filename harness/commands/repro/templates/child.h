#pragma once

#include "verdict.h"

/* ---- Surviving crashes and hangs ---- */

static _Noreturn void give_up(const char *what)
{
    perror(what);
    exit(CANNOT_TELL);
}

static Run new_run(const Case *subject, int argc, char **argv)
{
    Run run = {.subject = subject, .program = subject->program};

    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fprintf(stderr, "Usage: %s [KERNEL.cl]\n", argv[0]);
        exit(CANNOT_TELL);
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    run.program.file = argc == 2 ? argv[1] : run.program.file;
    run.trace =
        mmap(NULL, sizeof(Trace), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run.trace == MAP_FAILED)
        give_up("mmap");
    return run;
}

/* Only children call OpenCL: several drivers hang in a process that was forked after a call. */
static Verdict in_child(Run *run, Verdict (*attempt)(Run *run))
{
    int status = 0;

    *run->trace = (Trace){0};
    pid_t child = fork();
    if (child == 0)
        _exit(CHILD_STATUS + (int)attempt(run));
    if (child < 0 || waitpid(child, &status, 0) < 0)
        give_up("starting a child process");

    int verdict = WIFEXITED(status) ? WEXITSTATUS(status) - CHILD_STATUS : -1;
    if (verdict >= FIXED && verdict <= CANNOT_TELL)
        return (Verdict)verdict;

    const char *doing = run->trace->doing ? run->trace->doing : "starting";
    if (WIFEXITED(status))
        printf("crash: exit(%d) was called while %s\n", WEXITSTATUS(status), doing);
    else if (WTERMSIG(status) == SIGALRM)
        printf("hang: time ran out while %s\n", doing);
    else
        printf("crash: %s while %s\n", strsignal(WTERMSIG(status)), doing);
    return run->trace->doing ? FAULTY : CANNOT_TELL;
}

static int conclude(Verdict verdict)
{
    static const char *const lines[] = {"PASS: no fault showed", "FAIL: the fault is there",
                                        "ERROR: cannot tell whether the fault is there"};
    puts(lines[verdict]);
    return (int)verdict;
}
