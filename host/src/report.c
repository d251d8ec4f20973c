#include "report.h"

#include <stdarg.h>
#include <stdio.h>

clvet_report *clv_report_begin(clvet_report *report, clvet_report *spare)
{
    if (!report)
        report = spare;
    *report = (clvet_report){.algorithm = "none"};
    return report;
}

void clv_report_failure(clvet_report *report, clvet_status status, const char *format, ...)
{
    if (report->status != CLVET_OK)
        return;
    report->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->message, sizeof report->message, format, arguments);
    va_end(arguments);
}

void clv_report_no_host_memory(clvet_report *report)
{
    if (report->status == CLVET_OK)
        report->cl_error = CL_OUT_OF_HOST_MEMORY;
    clv_report_failure(report, CLVET_OUT_OF_MEMORY, "out of host memory");
}

bool clv_is_lack_of_memory(cl_int code)
{
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
}

static clvet_status status_of(cl_int code)
{
    if (clv_is_lack_of_memory(code))
        return CLVET_OUT_OF_MEMORY;
    switch (code) {
    case CL_INVALID_COMMAND_QUEUE:
    case CL_INVALID_CONTEXT:
    case CL_INVALID_EVENT_WAIT_LIST:
    case CL_INVALID_MEM_OBJECT:
        return CLVET_BAD_ARGUMENT;
    case CL_BUILD_PROGRAM_FAILURE:
    case CL_INVALID_BUILD_OPTIONS:
        return CLVET_BUILD_FAILED;
    default:
        return CLVET_OPENCL_ERROR;
    }
}

bool clv_driver_ok(clvet_report *report, cl_int code, const char *format, ...)
{
    if (code == CL_SUCCESS)
        return true;
    if (report->status != CLVET_OK)
        return false;

    char action[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    report->cl_error = code;
    return CLV_FAIL(report, status_of(code), "%s failed with %s (%d)", action,
                    clvet_cl_error_name(code), code);
}
