#pragma once

#include "child.h"
#include "steps.h"

/* ---- On the device ---- */

static Verdict attempt(Run *run)
{
    execute(run);
    return judge(run);
}

static int reproduce(const Case *subject, int argc, char **argv)
{
    Run run = new_run(subject, argc, argv);
    /* As under clvet, so that PoCL makes the same machine code. */
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", false);
    return conclude(in_child(&run, attempt));
}
