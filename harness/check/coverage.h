/* Adds up how often an application's kernels have run each line and branch. */
#pragma once

#include "check/logs.h"
#include "check/program_texts.h"
#include "support/coverage.h"

void coverage_from_logs(Coverage *coverage, const Logs *logs, ProgramTexts *programs);
