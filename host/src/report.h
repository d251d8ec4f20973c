/* Filling in a clvet_report. The first failure stays, and later ones are dropped. */
#ifndef CLVET_HOST_REPORT_H
#define CLVET_HOST_REPORT_H

#include <clvet/clvet.h>

#ifdef __GNUC__
#define CLV_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define CLV_PRINTF(position)
#endif

/* Returns the caller's report, or `spare` if the caller gave none, set to "nothing happened". */
clvet_report *clv_report_begin(clvet_report *report, clvet_report *spare);

void clv_report_failure(clvet_report *report, clvet_status status, const char *format, ...)
    CLV_PRINTF(3);
void clv_report_no_host_memory(clvet_report *report);

/* Records a failure and is false, so that a check can end in `return CLV_FAIL(...)`. */
#define CLV_FAIL(report, ...) (clv_report_failure(report, __VA_ARGS__), false)
#define CLV_REFUSE(report, ...) CLV_FAIL(report, CLVET_BAD_ARGUMENT, __VA_ARGS__)
#define CLV_NO_HOST_MEMORY(report) (clv_report_no_host_memory(report), false)

/* CL_OUT_OF_RESOURCES is not: drivers also answer it once a kernel has faulted. */
bool clv_is_lack_of_memory(cl_int code);

/* True for CL_SUCCESS. Otherwise records that the driver refused what the format describes. */
bool clv_driver_ok(clvet_report *report, cl_int code, const char *format, ...) CLV_PRINTF(3);

#endif
