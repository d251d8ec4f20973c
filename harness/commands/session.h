/* What `run`, `audit` and `qualify` share: the selected cases, run on each chosen device. */
#pragma once

#include "commands/options.h"
#include "supervisor/runner.h"

/* `follow_up` may have no function. */
ExitStatus session_run(const Options *options, FollowUp follow_up, GError **error);
