#pragma once

#include "child.h"
#include "steps.h"

/* ---- Under Oclgrind ---- */

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_finding(const char *headline)
{
    static const char *const starts[] = {
        "Read-write data race",
        "Write-write data race",
        "Invalid ",
        "Unaligned address",
        "Index (",
        "Uninitialized",
        "Controlflow depends",
        "Work-group divergence",
        "Work-item finished without waiting",
    };
    for (size_t i = 0; i < COUNT(starts); i++) {
        if (starts_with(headline, starts[i]))
            return true;
    }
    return false;
}

/* Oclgrind exits with 0 whatever it finds, so its log is all the evidence there is. A message that
 * is no finding, such as its own fatal error, leaves the question open. */
static Verdict read_log(FILE *log, bool quiet)
{
    const size_t most_shown = 3;
    size_t findings = 0;
    size_t others = 0;
    bool showing = false;
    char *line = NULL;
    size_t room = 0;

    while (getline(&line, &room, log) > 0) {
        /* Copying padding about is harmless; Oclgrind follows it to any real use. */
        if (starts_with(line, "Uninitialized value written to local"))
            showing = false;
        else if (is_finding(line))
            showing = findings++ < most_shown && !quiet;
        else if (*line != '\t' && *line != '\n')
            showing = others++ < most_shown;
        /* The source text that it quotes is the wrong one after a #line. */
        if (showing && !starts_with(line, "\t  ") && strspn(line, "\t\n") < strlen(line))
            fputs(line, stdout);
    }
    free(line);
    return findings ? FAULTY : others ? CANNOT_TELL : FIXED;
}

static Verdict simulate(Run *run, bool quiet)
{
    char path[32];
    FILE *log = tmpfile();

    if (!log || dprintf(fileno(log), "Oclgrind never opened its log\n") < 0)
        stop(CANNOT_TELL, "cannot make a file for Oclgrind's log: %s", strerror(errno));
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(log));
    setenv("OCLGRIND_LOG", path, true);
    execute(run);
    return read_log(open_file(path), quiet);
}

static Verdict attempt(Run *run)
{
    Verdict verdict = simulate(run, false);

    for (size_t b = 0; b < run->subject->buffer_count; b++) {
        for (size_t i = 0; i < run->after[b].buffer->count; i++)
            run->trace->digest = noise(run->trace->digest, load(&run->after[b], (int64_t)i));
    }
    return verdict == FIXED ? judge(run) : verdict;
}

static Verdict attempt_strictly(Run *run)
{
    setenv("OCLGRIND_UNIFORM_WRITES", "1", true);
    return simulate(run, true);
}

/* Oclgrind either lets all stores of equal values pass, and with them some real races, or reports
 * them all, harmless ones too. A race that only the strict setting sees counts if the order of the
 * work-items makes a difference. */
static Verdict audit(Run *run)
{
    Verdict verdict = in_child(run, attempt);
    uint64_t digest = run->trace->digest;
    if (verdict != FIXED)
        return verdict;

    puts("Again, with --uniform-writes:");
    verdict = in_child(run, attempt_strictly);
    if (verdict != FAULTY)
        return verdict;

    puts("Work-items store to one address unordered. Again, with their ids reversed:");
    run->reversed = true;
    verdict = in_child(run, attempt);
    if (verdict != FIXED || run->trace->digest == digest)
        return verdict;
    puts("write-write race: the results depend on the order of the work-items");
    return FAULTY;
}

static _Noreturn void restart_under_oclgrind(const Case *subject, char **argv)
{
    static const char *const unwanted[] = {"OCLGRIND_INTERACTIVE", "OCLGRIND_QUICK",
                                           "OCLGRIND_UNIFORM_WRITES", "OCLGRIND_BUILD_OPTIONS"};
    for (size_t i = 0; i < COUNT(unwanted); i++)
        unsetenv(unwanted[i]);
    if (subject->max_group_size)
        setenv("OCLGRIND_MAX_WGSIZE", subject->max_group_size, true);
    if (subject->local_memory)
        setenv("OCLGRIND_LOCAL_MEM_SIZE", subject->local_memory, true);

    setenv("REPRO_UNDER_OCLGRIND", "1", true);
    execlp("oclgrind", "oclgrind", "--data-races", "--uninitialized", "--check-api",
           "--num-threads", "1", "--max-errors", "100000", argv[0], argv[1], (char *)NULL);
    give_up("this fault shows under Oclgrind, but oclgrind cannot be started");
}

static int reproduce(const Case *subject, int argc, char **argv)
{
    Run run = new_run(subject, argc, argv);
    if (!getenv("REPRO_UNDER_OCLGRIND"))
        restart_under_oclgrind(subject, argv);
    run.simulated = true;
    return conclude(audit(&run));
}
