#include "core/oclgrind_messages.h"

#include <string.h>

static const OclgrindMessage oclgrind_messages[] = {
    /* The rest of a race's message may point to another rule. */
    {"Read-write data race", RULE_MISSING_GLOBAL_BARRIER, NULL},
    {"Write-write data race", RULE_MISSING_GLOBAL_BARRIER, NULL},
    {"Invalid read from write-only", RULE_FORBIDDEN_ACCESS, NULL},
    {"Invalid write to read-only", RULE_FORBIDDEN_ACCESS, NULL},
    {"Invalid read", RULE_OVERRUN, NULL},
    {"Invalid write", RULE_OVERRUN, NULL},
    {"Invalid memory", RULE_MISALIGNED_ACCESS, "the access is misaligned"},
    {"Unaligned address", RULE_MISALIGNED_ACCESS, "the access is misaligned"},
    {"Index (", RULE_BAD_INDEX, NULL},
    /* Copying padding about in local memory is harmless; Oclgrind follows it to any real use. */
    {"Uninitialized value written to local", RULE_NONE, NULL},
    {"Uninitialized", RULE_UNWRITTEN_READ, NULL},
    {"Controlflow depends on uninitialized", RULE_UNWRITTEN_READ, NULL},
    {"Instruction depends on an uninitialized", RULE_UNWRITTEN_READ, NULL},
    {"Work-group divergence", RULE_DIVERGENT_BARRIER,
     "every work-item of a group must reach the same one"},
    {"Work-item finished without waiting", RULE_UNWAITED_COPY, "call wait_group_events"},
    {"Invalid wait event", RULE_UNKNOWN_EVENT, NULL},
    {"Oclgrind - OpenCL runtime error", RULE_FAILED_CALL, NULL},
    {NULL, RULE_NONE, NULL},
};

const OclgrindMessage *oclgrind_message_find(const char *line)
{
    const OclgrindMessage *known = oclgrind_messages;
    while (known->start && strncmp(line, known->start, strlen(known->start)) != 0)
        known++;
    return known->start ? known : NULL;
}
