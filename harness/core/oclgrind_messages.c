#include "core/oclgrind_messages.h"

#include <string.h>

static const OclgrindMessage oclgrind_messages[] = {
    {"Read-write data race", KIND_DATA_RACE, NULL},
    {"Write-write data race", KIND_DATA_RACE, NULL},
    {"Invalid read", KIND_OUT_OF_BOUNDS, NULL},
    {"Invalid write", KIND_OUT_OF_BOUNDS, NULL},
    {"Invalid memory", KIND_OUT_OF_BOUNDS, "the access is misaligned"},
    {"Unaligned address", KIND_OUT_OF_BOUNDS, "the access is misaligned"},
    {"Index (", KIND_OUT_OF_BOUNDS, NULL},
    /* Copying padding about in local memory is harmless; Oclgrind follows it to any real use. */
    {"Uninitialized value written to local", KIND_COUNT, NULL},
    {"Uninitialized", KIND_UNINITIALIZED, NULL},
    {"Controlflow depends on uninitialized", KIND_UNINITIALIZED, NULL},
    {"Instruction depends on an uninitialized", KIND_UNINITIALIZED, NULL},
    {"Work-group divergence", KIND_BARRIER_DIVERGENCE,
     "every work-item of a group must reach the same one"},
    {"Work-item finished without waiting", KIND_BARRIER_DIVERGENCE, "call wait_group_events"},
    {"Invalid wait event", KIND_API_ERROR, NULL},
    {"Oclgrind - OpenCL runtime error", KIND_API_ERROR, NULL},
    {NULL, KIND_COUNT, NULL},
};

const OclgrindMessage *oclgrind_message_find(const char *line)
{
    const OclgrindMessage *known = oclgrind_messages;
    while (known->start && strncmp(line, known->start, strlen(known->start)) != 0)
        known++;
    return known->start ? known : NULL;
}
