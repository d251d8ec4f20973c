#include "api/call.h"

#include "api/check/progress.h"
#include "api/check/shared_pages.h"
#include "api/check/snares.h"
#include "api/check/watch.h"
#include "api/object.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

typedef LIST(Callback) Callbacks;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t change = PTHREAD_COND_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static pid_t napper;
static Callbacks due;
static uint64_t call_count, epoch;

/* It is set while this thread holds the lock for a call. */
static _Thread_local Call *current;

static struct timespec time_after(long nanoseconds)
{
    const long second = 1000000000;
    struct timespec time;

    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += (time.tv_nsec + nanoseconds) / second;
    time.tv_nsec = (time.tv_nsec + nanoseconds) % second;
    return time;
}

bool try_to_lock_driver(void)
{
    const long moment = 20000000;
    const struct timespec limit = time_after(moment);

    return pthread_mutex_timedlock(&lock, &limit) == 0;
}

void unlock_driver(void)
{
    pthread_mutex_unlock(&lock);
}

void lock_unless_in_call(void)
{
    stepping_stop();
    if (!current)
        pthread_mutex_lock(&lock);
}

void unlock_unless_in_call(void)
{
    if (!current)
        pthread_mutex_unlock(&lock);
}

static void after_fork_in_child(void)
{
    /* Their waiters have not come along. */
    pthread_cond_init(&change, NULL);
    pthread_cond_init(&never, NULL);
    napper = 0;
    unlock_unless_in_call();
}

/* A child gets the driver between two calls, whatever the parent's other threads were doing. */
__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(lock_unless_in_call, unlock_unless_in_call, after_fork_in_child);
}

void call_back(Callback callback)
{
    if (callback.holds_handle)
        hold(callback.handle);
    APPEND(due, callback);
}

static void run_callback(const Callback *callback)
{
    if (callback->of_object)
        callback->of_object(callback->handle, callback->data);
    else if (callback->of_event)
        callback->of_event(callback->handle, callback->status, callback->data);
    else
        callback->of_pointers(callback->handle, callback->pointer_count, callback->pointers,
                              callback->data);
}

static void run_due_callbacks(void)
{
    Call *call = current;

    while (due.count) {
        Callbacks taken = due;
        due = (Callbacks){0};

        shared_pages_close_all();
        current = NULL;
        pthread_mutex_unlock(&lock);
        for (size_t i = 0; i < taken.count; i++)
            run_callback(&taken.at[i]);
        stepping_stop();
        pthread_mutex_lock(&lock);
        current = call;
        see_host_memory_change();

        for (size_t i = 0; i < taken.count; i++) {
            if (taken.at[i].holds_handle)
                let_go(taken.at[i].handle);
            free(taken.at[i].pointers);
        }
        free(taken.at);
    }
}

void enter_call(Call *call)
{
    stepping_stop();
    if (current)
        return;
    pthread_mutex_lock(&lock);
    current = call;
    call_count++;
    see_host_memory_change();
    watches_see_frees(false);
    if (call->error)
        *call->error = CL_SUCCESS;
}

/* No snare works while another thread is awake. */
static void let_helper_settle(void)
{
    const long moment = 100000;
    const int most_moments = 1000;

    for (int i = 0; i < most_moments && snares_are_set() && helper_comes_or_goes(); i++) {
        const struct timespec end = time_after(moment);
        pthread_cond_timedwait(&never, &lock, &end);
    }
}

void leave_call(Call *call)
{
    if (current != call)
        return;
    run_due_callbacks();
    let_helper_settle();
    watches_see_frees(true);
    shared_pages_close_all();
    current = NULL;
    if (!snares_arm())
        pthread_mutex_unlock(&lock);
}

void nap(long nanoseconds)
{
    run_due_callbacks();
    watches_see_frees(true);
    shared_pages_close_all();

    const struct timespec end = time_after(nanoseconds);
    napper = gettid();
    pthread_cond_timedwait(&never, &lock, &end);
    napper = 0;
    see_host_memory_change();
    watches_see_frees(false);
}

pid_t napping_thread(void)
{
    return napper;
}

void wait_for_change(void)
{
    /* A callback may be what ends the wait. */
    if (due.count) {
        run_due_callbacks();
        return;
    }
    check_for_endless_wait();

    const long second = 1000000000;
    const struct timespec next_look = time_after(second);
    pthread_cond_timedwait(&change, &lock, &next_look);
    see_host_memory_change();
}

uint64_t calls_so_far(void)
{
    return call_count;
}

uint64_t host_memory_epoch(void)
{
    return epoch;
}

void see_host_memory_change(void)
{
    epoch++;
}

void wake_waiters(void)
{
    pthread_cond_broadcast(&change);
}

Call *current_call(void)
{
    return current;
}

Origin origin_of_call(void)
{
    return origin_here(current->name, current->kernel);
}

cl_int refuse_as(HostFault fault, cl_int code, const char *reason, const char *details)
{
    if (is_checking()) {
        const Origin origin = origin_of_call();
        report_host(&(HostFinding){.fault = fault,
                                   .parties = {{.origin = &origin}},
                                   .code = code,
                                   .reason = reason,
                                   .details = details});
    }
    if (current->error)
        *current->error = code;
    return code;
}

cl_int refuse(cl_int code, const char *reason)
{
    return refuse_as(HOST_REFUSED, code, reason, NULL);
}

cl_int refuse_in_detail(cl_int code, const char *reason, const char *format, ...)
{
    char details[VIRTUAL_TEXT];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(details, sizeof details, format, arguments);
    va_end(arguments);
    return refuse_as(HOST_REFUSED, code, reason, details);
}

cl_int answer(Query query, const void *value, size_t size)
{
    REQUIRE(!query.value || query.room >= size, CL_INVALID_VALUE, "the answer does not fit");
    if (query.value && size)
        memcpy(query.value, value, size);
    if (query.size)
        *query.size = size;
    return CL_SUCCESS;
}

cl_int answer_text(Query query, const char *text)
{
    return text ? answer(query, text, strlen(text) + 1) : answer(query, "", 1);
}

cl_int refuse_query(void)
{
    return refuse(CL_INVALID_VALUE, "there is no such query");
}

Properties copy_properties(const cl_properties *properties)
{
    Properties copy = {0};

    if (!properties)
        return copy;
    for (; properties[0]; properties += 2) {
        APPEND(copy, properties[0]);
        APPEND(copy, properties[1]);
    }
    APPEND(copy, 0);
    return copy;
}

cl_int check_no_repeats(const cl_properties *properties, cl_int code)
{
    for (const cl_properties *one = properties; one && *one; one += 2) {
        for (const cl_properties *earlier = properties; earlier < one; earlier += 2)
            REQUIRE(*earlier != *one, code, "a property is given twice");
    }
    return CL_SUCCESS;
}
