/* Gives each cause in a results file its reproducer, where a kill or a full disk left it none. */
#pragma once

#include "commands/qualify/causes.h"

/* Also makes each record name its reproducer, if that is there. Warns of what it cannot do. */
void mend_reproducers(Causes *causes, const Options *options);
