/* What the writers of a reproducer's files share. Other layers use reproduction.h. */
#pragma once

#include "reproducer/reproduction.h"
#include "support/folder.h"

typedef struct {
    const Failure *failure;
    const Specimen *specimen;
    double timeout;
    const char *command; /* that wrote it */
    uint64_t original_elements;
    const Triage *triage;
    const json_t *kernels, *reference_kernels; /* by name, as kernel_describe() gives them */
} Reproducer;

bool reproducer_write(Reproducer reproducer, const char *path, Trial *trial, GError **error);

/* The options that a worker builds the script with. */
char *reproducer_options(const Reproducer *reproducer, const Script *script);

/* With the groups that the audit chose, if the suite leaves them to the driver. */
Range reproducer_range(const Reproducer *reproducer, const Launch *launch, const json_t *kernels);
/* With the groups that its kernel requires, if any, in that same case. */
Range range_as_required(const Launch *launch, const json_t *kernels);

/* The width and the schedule under which the fault showed. */
Variation reproducer_variation(const Reproducer *reproducer);

/* Where a buffer's data goes, and where one of the plan's expected contents does. */
char *reproducer_data_path(const Buffer *buffer);
char *reproducer_expected_path(size_t index);

/* For REPLAY_WITH_CLVET: suite.yaml, its data, and repro.c. */
bool clvet_host_write(const Reproducer *reproducer, const HostBuffer *before, Folder *folder,
                      GError **error);

/* Each of these makes one file. */
char *case_code(const Reproducer *reproducer);
/* NULL unless the specimen is generated or pinned, and small enough for 150 lines. */
char *short_host_code(const Reproducer *reproducer);
char *readme_text(const Reproducer *reproducer, const char *no_simulation, bool is_short,
                  const Trial *trial);

/* Why oclgrind-kernel cannot run the plan, or NULL. */
const char *simulation_obstacle(const Plan *plan);

bool simulation_write(const Reproducer *reproducer, const HostBuffer *before, Folder *folder,
                      GError **error);
