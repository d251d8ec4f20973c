/* Takes the virtual GPU's counts, and finds the files that they belong to. */
#pragma once

#include "source/files.h"
#include "support/coverage.h"
#include "virtual/extension.h"

/* Adds what has run since the last call, but no code that clvet or libclvet has generated. With a
 * NULL `coverage`, the counts are dropped. */
void virtual_coverage_take(const VirtualFunctions *driver, const Files *files, Coverage *coverage);
