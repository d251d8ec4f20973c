/* What every entry point has in common: the driver's lock, refusals, callbacks and queries. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include "api/check/host_findings.h"

#include <sys/types.h>

typedef struct {
    const char *name;
    cl_int *error;      /* the errcode_ret of a call that returns something else */
    const char *kernel; /* the name of the one that it is about, if the log has that */
} Call;

/* Holds the lock until the function returns. One entry point may call another: the outer one gives
 * the call its name. */
#define ENTER() ENTER_WITH(NULL)
#define ENTER_WITH(errcode_ret)                                                                    \
    Call this_call                                                                                 \
        __attribute__((cleanup(leave_call))) = {.name = __func__, .error = (errcode_ret)};         \
    enter_call(&this_call)

void enter_call(Call *call);
void leave_call(Call *call);

/* NULL unless this thread holds the lock. */
Call *current_call(void);
Origin origin_of_call(void);

/* For a signal handler, which may have interrupted a call. */
void lock_unless_in_call(void);
void unlock_unless_in_call(void);

/* For a thread that keeps the lock outside a call. The first gives up after a moment. */
bool try_to_lock_driver(void);
void unlock_driver(void);

/* Runs the callbacks that are due, and gives up the lock for so long. Only one thread may nap. */
void nap(long nanoseconds);

/* The id of a thread that will touch nothing before it has the lock again, or 0. */
pid_t napping_thread(void);

uint64_t calls_so_far(void);

/* It changes whenever the application's memory may have. */
uint64_t host_memory_epoch(void);
void see_host_memory_change(void);

/* Gives up the lock until another thread has called wake_waiters(), or perhaps sooner. */
void wait_for_change(void);
void wake_waiters(void);

/* Every refusal goes through the first. Each returns `code`, and stores it in the call's
 * errcode_ret. A reason is the same each time, and the details have what the call was given. */
cl_int refuse_as(HostFault fault, cl_int code, const char *reason, const char *details);
cl_int refuse(cl_int code, const char *reason);
cl_int refuse_in_detail(cl_int code, const char *reason, const char *format, ...) FORMAT(3);

/* `what` is a literal. */
#define REFUSE_LACKING(code, what)                                                                 \
    refuse_as(HOST_LACKING, code, "the virtual GPU has no " what, NULL)

#define REQUIRE_IN_DETAIL(condition, code, reason, ...)                                            \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return refuse_in_detail(code, reason, __VA_ARGS__);                                    \
    } while (0)

#define REQUIRE(condition, code, reason)                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return refuse(code, reason);                                                           \
    } while (0)

#define REQUIRE_OR_NULL(condition, code, reason)                                                   \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            refuse(code, reason);                                                                  \
            return NULL;                                                                           \
        }                                                                                          \
    } while (0)

/* These pass on a refusal. */
#define TRY(step)                                                                                  \
    do {                                                                                           \
        cl_int refusal = (step);                                                                   \
        if (refusal != CL_SUCCESS)                                                                 \
            return refusal;                                                                        \
    } while (0)

#define TRY_OR_NULL(step)                                                                          \
    do {                                                                                           \
        if ((step) != CL_SUCCESS)                                                                  \
            return NULL;                                                                           \
    } while (0)

/* A function of the application's. */
typedef struct {
    void (*of_object)(void *handle, void *data); /* one of these three is set */
    void (*of_event)(cl_event event, cl_int status, void *data);
    void (*of_pointers)(cl_command_queue queue, cl_uint count, void **pointers, void *data);

    void *handle, *data;
    bool holds_handle; /* until it has run */
    cl_int status;
    void **pointers; /* freed when it has run */
    cl_uint pointer_count;
} Callback;

/* It runs without the lock, before this call returns or waits. */
void call_back(Callback callback);

/* Where the answer to a clGet...Info() goes. */
typedef struct {
    size_t room;
    void *value;
    size_t *size;
} Query;

#define QUERY_PARAMETERS size_t value_room, void *value_out, size_t *size_out
#define QUERY ((Query){value_room, value_out, size_out})

cl_int answer(Query query, const void *value, size_t size);
cl_int answer_text(Query query, const char *text);
cl_int refuse_query(void);

/* Cases of a switch in a function that has a `query`. Several values make an array. */
#define ANSWER(name, Type, ...)                                                                    \
    case name:                                                                                     \
        return answer(query, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))
#define ANSWER_TEXT(name, text)                                                                    \
    case name:                                                                                     \
        return answer_text(query, text)
#define ANSWER_LIST(name, list)                                                                    \
    case name:                                                                                     \
        return answer(query, (list).at, (list).count * sizeof *(list).at)
#define ANSWER_NOTHING(name)                                                                       \
    case name:                                                                                     \
        return answer(query, NULL, 0)

/* A list of properties as the application gave it, with its closing 0 if it had one. */
typedef LIST(cl_properties) Properties;

Properties copy_properties(const cl_properties *properties);
cl_int check_no_repeats(const cl_properties *properties, cl_int code);

/* Sizes come from the application, so their arithmetic stops at SIZE_MAX and does not wrap. */
static inline size_t capped_sum(size_t a, size_t b)
{
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

static inline size_t capped_product(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline bool at_most_one_bit(uint64_t bits)
{
    return (bits & (bits - 1)) == 0;
}
