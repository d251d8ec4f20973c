/* A context and a queue on the virtual GPU, reached through the system's loader. */
#pragma once

#include "extension.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define OK(call) assert_int_equal(call, CL_SUCCESS)
#define REFUSED(call, code) assert_int_equal(call, code)
#define NO_EVENTS 0, NULL, NULL

/* For a call that is given `&error`. */
#define NOT_MADE(call, code)                                                                       \
    do {                                                                                           \
        assert_null(call);                                                                         \
        assert_int_equal(error, code);                                                             \
    } while (0)

extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern const VirtualFunctions *gpu;
extern cl_int error;

int set_up(void **state);

cl_command_queue new_queue(cl_command_queue_properties flags);
cl_mem new_buffer(cl_mem_flags flags, size_t size, void *host_pointer);
cl_program new_program(const char *source);

/* The source's kernel `k`. */
cl_kernel new_kernel(const char *source, const char *options);

/* With no local size if that is 0. */
cl_int launch(cl_kernel kernel, size_t global_size, size_t local_size);

int first_int(cl_mem buffer);
cl_int status_of(cl_event event);

/* The first of the findings that wait, or FAULT_COUNT. It drops the others. */
VirtualFault take_fault(void);
