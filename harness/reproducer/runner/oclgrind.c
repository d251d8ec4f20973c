#include "runner.h"

#include "core/oclgrind_messages.h"
#include "core/random.h"

#include <stdlib.h>
#include <unistd.h>

/* What goes before a kernel whose groups are launched as rows, or whose items are reversed. */
const char *with_ids(const char *shape)
{
    if (!*shape && !repro.reversed)
        return "";
    return text_format("%s%s%s", shape,
                       repro.reversed ? "#define CLVET_PERMUTE(i, n) ((n) - 1 - (i))\n" : "",
                       read_text("ids.h"));
}

/* Oclgrind exits with 0 whatever it finds, so its log is all the evidence there is. A message that
 * is no finding, such as its own fatal error, leaves the question open. */
static Verdict read_log(FILE *file, bool quiet)
{
    size_t findings = 0;
    size_t others = 0;
    bool showing = false;
    char *line = NULL;
    size_t room = 0;

    while (getline(&line, &room, file) > 0) {
        const OclgrindMessage *message = oclgrind_message_find(line);
        if (message)
            showing = message->rule != RULE_NONE && findings++ < 3 && !quiet;
        else if (*line != '\t' && *line != '\n')
            showing = others++ < 3;
        /* The source text that it quotes is the wrong one after a #line. */
        if (showing && strncmp(line, "\t  ", 3) != 0 && strspn(line, "\t\n") < strlen(line))
            fputs(line, stdout);
    }
    return findings ? FAULTY : others ? CANNOT_TELL : FIXED;
}

static Verdict simulate(Evidence *evidence, bool quiet)
{
    FILE *file = tmpfile();
    if (!file || dprintf(fileno(file), "Oclgrind never opened its log\n") < 0)
        stop(CANNOT_TELL, "cannot make a file for Oclgrind's log");
    char *path = text_format("/dev/fd/%d", fileno(file));
    setenv("OCLGRIND_LOG", path, true);
    open_device();
    repro.run(evidence);
    return read_log(open_file(path), quiet);
}

static Verdict attempt_leniently(void)
{
    Evidence evidence = {.outcome = &repro.outcome};
    Verdict verdict = simulate(&evidence, false);

    for (const HostBuffer *buffer = evidence.after; buffer->name; buffer++) {
        for (size_t i = 0; i < buffer->bytes; i++)
            repro.trace->digest = random_at(repro.trace->digest, (unsigned char)buffer->data[i]);
    }
    return verdict == FIXED ? judge_evidence(&evidence) : verdict;
}

static Verdict attempt_strictly(void)
{
    setenv("OCLGRIND_UNIFORM_WRITES", "1", true);
    return simulate(&(Evidence){.outcome = &repro.outcome}, true);
}

/* Oclgrind either lets all stores of equal values pass, and with them some real races, or reports
 * them all, harmless ones too. A race that only the strict setting sees counts if the order of the
 * work-items makes a difference. */
static Verdict audit(void)
{
    Verdict verdict = in_child(attempt_leniently);
    if (verdict != FIXED)
        return verdict;

    uint64_t digest = repro.trace->digest;
    puts("Again, with --uniform-writes:");
    verdict = in_child(attempt_strictly);
    if (verdict != FAULTY)
        return verdict;

    puts("Work-items store to one address unordered. Again, with their ids reversed:");
    repro.reversed = true;
    verdict = in_child(attempt_leniently);
    if (verdict != FIXED || repro.trace->digest == digest)
        return verdict;
    puts("write-write race: the results depend on the order of the work-items");
    return FAULTY;
}

int run_under_oclgrind(int argc, char **argv)
{
    read_command(argc, argv);
    repro.simulated = true;
    if (getenv("REPRO_UNDER_OCLGRIND"))
        return conclude(audit());

    unsetenv("OCLGRIND_INTERACTIVE");
    unsetenv("OCLGRIND_QUICK");
    unsetenv("OCLGRIND_UNIFORM_WRITES");
    unsetenv("OCLGRIND_BUILD_OPTIONS");
    setenv("REPRO_UNDER_OCLGRIND", "1", true);
    execlp("oclgrind", "oclgrind", "--data-races", "--uninitialized", "--check-api",
           "--num-threads", "1", "--max-errors", "100000", "--local-mem-size", "2147483647",
           argv[0], argv[1], (char *)NULL);
    perror("this fault shows under Oclgrind, but oclgrind cannot be started");
    return CANNOT_TELL;
}
