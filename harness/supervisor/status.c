#include "supervisor/status.h"

#include <glib.h>

const char *status_name(Status status)
{
    static const char *const names[STATUS_COUNT] = {"pass", "skip",  "xfail",   "error", "xpass",
                                                    "fail", "flaky", "timeout", "crash"};
    return names[status];
}

Status status_find(const char *name)
{
    Status status = 0;
    while (status < STATUS_COUNT && g_strcmp0(name, status_name(status)) != 0)
        status++;
    return status;
}

bool status_is_failure(Status status)
{
    return status > STATUS_ERROR;
}

ExitStatus exit_status(const size_t totals[STATUS_COUNT])
{
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (totals[status] && status_is_failure(status))
            return EXIT_FOUND;
    }
    bool ran = totals[STATUS_PASS] || totals[STATUS_XFAIL];
    return ran && !totals[STATUS_ERROR] ? EXIT_PASSED : EXIT_UNANSWERED;
}

ExitStatus exit_status_merge(ExitStatus a, ExitStatus b)
{
    return a == EXIT_FOUND || b == EXIT_FOUND ? EXIT_FOUND : MAX(a, b);
}
