/* A launch does not block, so an application may rely on that: its commands may wait for a user
 * event, for the callback that it is in, or for something that we cannot know of. So no wait of
 * ours is endless. */
#include "layer.h"

#include <stdatomic.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum {
    PATIENCE_US = 10 * 1000 * 1000, /* a driver may compile a kernel at its first launch */
    LINGER_US = 1000 * 1000,
    MOST_STALLS = 3, /* after which we wait no more */
    SHORTEST_NAP_US = 20,
    LONGEST_NAP_US = 2000,
};

static atomic_int open_user_events, stalls, awaited_calls;
static _Thread_local int callback_depth;

/* Sleeps a little longer each time. Returns false once `limit` is used up. */
static bool nap(long *slept, long limit)
{
    long length = MIN(MAX(*slept / 4, SHORTEST_NAP_US), LONGEST_NAP_US);

    nanosleep(&(struct timespec){.tv_nsec = 1000 * length}, NULL);
    *slept += length;
    return *slept < limit;
}

bool wait_briefly(cl_command_queue queue, cl_event event)
{
    long slept = 0;

    if (callback_depth > 0 || open_user_events > 0 || stalls >= MOST_STALLS)
        return false;
    below(queue)->clFlush(queue);
    do {
        cl_int status = CL_INVALID_EVENT;
        NEXT(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
             NULL);
        if (status <= CL_COMPLETE)
            return status == CL_COMPLETE;
    } while (nap(&slept, PATIENCE_US));
    stalls++;
    return false;
}

/* ---- Our callbacks ---- */

typedef struct {
    void (*then)(void *data, bool completed);
    void *data;
} Sequel;

static void CL_CALLBACK run_sequel(cl_event event, cl_int status, void *data)
{
    Sequel *sequel = data;

    (void)event;
    sequel->then(sequel->data, status == CL_COMPLETE);
    free(sequel);
    awaited_calls--;
}

void when_ended(cl_event event, void (*then)(void *data, bool completed), void *data)
{
    Sequel *sequel = malloc(sizeof *sequel);

    if (!sequel)
        return;
    *sequel = (Sequel){then, data};
    awaited_calls++;
    if (NEXT(clSetEventCallback, event, CL_COMPLETE, run_sequel, sequel) != CL_SUCCESS) {
        free(sequel);
        awaited_calls--;
    }
}

/* A driver may call back some time after clFinish() has returned. */
__attribute__((destructor)) static void linger(void)
{
    long slept = 0;
    while (awaited_calls > 0 && nap(&slept, LINGER_US))
        continue;
}

/* ---- The application's callbacks and user events ---- */

typedef struct {
    void(CL_CALLBACK *notify)(cl_event, cl_int, void *);
    void *data;
} Callback;

static void CL_CALLBACK run_callback(cl_event event, cl_int status, void *data)
{
    Callback *callback = data;

    callback_depth++;
    callback->notify(event, status, callback->data);
    callback_depth--;
    free(callback);
}

static cl_int CL_API_CALL set_callback(cl_event event, cl_int status,
                                       void(CL_CALLBACK *notify)(cl_event, cl_int, void *),
                                       void *data)
{
    Callback *callback = notify ? malloc(sizeof *callback) : NULL;

    if (!callback)
        return NEXT(clSetEventCallback, event, status, notify, data);
    *callback = (Callback){notify, data};
    cl_int code = NEXT(clSetEventCallback, event, status, run_callback, callback);
    if (code != CL_SUCCESS)
        free(callback);
    return code;
}

static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *code)
{
    cl_event event = NEXT(clCreateUserEvent, context, code);
    open_user_events += event != NULL;
    return event;
}

static cl_int CL_API_CALL end_user_event(cl_event event, cl_int status)
{
    cl_int code = NEXT(clSetUserEventStatus, event, status);
    open_user_events -= code == CL_SUCCESS;
    return code;
}

void waiting_hook(cl_icd_dispatch *hooks)
{
    hooks->clSetEventCallback = set_callback;
    hooks->clCreateUserEvent = create_user_event;
    hooks->clSetUserEventStatus = end_user_event;
}
