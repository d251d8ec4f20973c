/* Oclgrind, as a worker that runs inside it sees it. */
#pragma once

#include "source/files.h"
#include "worker/runtime.h"

enum {
    /* High, since harmless messages count too. The cap holds for the whole process. */
    OCLGRIND_MAX_MESSAGES = 100000
};

typedef struct Oclgrind Oclgrind;

/* Sends Oclgrind's log to where this process can read it. Call it before any OpenCL function. */
Oclgrind *oclgrind_attach(GError **error);
void oclgrind_free(Oclgrind *oclgrind);

/* Runs a kernel with one fault of each kind, and fails unless Oclgrind reports them all. */
bool oclgrind_prove(Oclgrind *oclgrind, Runtime *runtime, GError **error);

/* Adds what was logged since the context was made. Returns false if a kernel may not have run to
 * its end. */
bool oclgrind_collect(Oclgrind *oclgrind, const Files *files, Outcome *outcome);

/* Whether so much of the cap is used that the next case deserves a new process. */
bool oclgrind_is_spent(const Oclgrind *oclgrind);
