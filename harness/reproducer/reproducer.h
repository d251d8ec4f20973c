/* Writes a failing specimen out as files that need nothing of clvet's. */
#pragma once

#include "shrinking/failure.h"
#include "support/folder.h"

typedef struct {
    const Failure *failure;
    const Specimen *specimen;
    double timeout;
    const char *command; /* that wrote it */
    uint64_t original_elements;
    const Triage *triage;
} Reproducer;

/* Fails, with the reason, for a plan that no reproducer can run or judge. */
bool reproducer_supports(const Plan *plan, GError **error);

bool reproducer_write(const Reproducer *reproducer, const char *path, GError **error);

/* Whether the folder has the files that every reproducer has. They may have been edited. */
bool reproducer_is_whole(const char *path);

/* The options that a worker builds the script with. */
char *reproducer_options(const Reproducer *reproducer, const Script *script);

/* With the groups that the audit chose, if the suite leaves them to the driver. */
Range reproducer_range(const Reproducer *reproducer, const Launch *launch);

/* Where a buffer's data goes, and where one of the plan's expected contents does. */
char *reproducer_data_path(const Buffer *buffer);
char *reproducer_expected_path(size_t index);

/* For a fault that only the native engine shows: a suite of the one case, and a program that has
 * clvet audit it. */
bool native_case_write(const Reproducer *reproducer, const HostBuffer *before, Folder *folder,
                       GError **error);

/* Each of these makes one file. */
char *case_code(const Reproducer *reproducer);
/* NULL unless the specimen is generated or pinned, and small enough for 150 lines. */
char *short_host_code(const Reproducer *reproducer);
char *readme_text(const Reproducer *reproducer, const char *no_simulation, bool is_short);

/* Why oclgrind-kernel cannot run the plan, or NULL. */
const char *simulation_obstacle(const Plan *plan);

bool simulation_write(const Reproducer *reproducer, const HostBuffer *before, Folder *folder,
                      GError **error);
