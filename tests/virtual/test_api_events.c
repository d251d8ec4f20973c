/* The order of commands, the lives of objects, callbacks, threads and children. */
#include "api_fixture.h"

#include <CL/cl_icd.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_event fill(cl_command_queue on, cl_mem buffer, int value, cl_event after)
{
    cl_event event;

    OK(clEnqueueFillBuffer(on, buffer, &value, sizeof value, 0, sizeof value, after ? 1 : 0,
                           after ? &after : NULL, &event));
    return event;
}

TEST(a_user_event_holds_up_an_in_order_queue)
{
    cl_event user = clCreateUserEvent(context, NULL);
    cl_mem buffer = new_buffer(0, 4, NULL);

    fill(queue, buffer, 1, user);
    cl_event second = fill(queue, buffer, 2, NULL);
    assert_int_equal(status_of(second), CL_QUEUED);
    OK(clSetUserEventStatus(user, CL_COMPLETE));
    REFUSED(clSetUserEventStatus(user, CL_COMPLETE), CL_INVALID_OPERATION);
    assert_int_equal(first_int(buffer), 2);
}

TEST(only_a_barrier_holds_up_an_out_of_order_queue)
{
    cl_command_queue loose = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event user = clCreateUserEvent(context, NULL), marker;
    cl_mem buffer = new_buffer(0, 4, NULL);

    fill(loose, buffer, 1, user);
    OK(clEnqueueMarkerWithWaitList(loose, 0, NULL, &marker));
    cl_event unhindered = fill(loose, new_buffer(0, 4, NULL), 2, NULL);
    OK(clWaitForEvents(1, &unhindered));
    OK(clEnqueueBarrierWithWaitList(loose, NO_EVENTS));
    cl_event last = fill(loose, buffer, 3, NULL);
    assert_int_equal(status_of(marker), CL_QUEUED);
    assert_int_equal(status_of(last), CL_QUEUED);

    OK(clSetUserEventStatus(user, CL_COMPLETE));
    OK(clFinish(loose));
    assert_int_equal(status_of(marker), CL_COMPLETE);
    assert_int_equal(first_int(buffer), 3);
}

TEST(a_failed_event_fails_those_that_list_it)
{
    cl_event user = clCreateUserEvent(context, NULL);
    cl_mem buffer = new_buffer(0, 4, NULL);

    fill(queue, buffer, 1, NULL);
    cl_event doomed = fill(queue, buffer, 3, fill(queue, buffer, 2, user));
    OK(clSetUserEventStatus(user, -1));
    REFUSED(clWaitForEvents(1, &doomed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(first_int(buffer), 1);
}

TEST(times_are_kept_only_on_request)
{
    cl_mem buffer = new_buffer(0, 4, NULL);
    cl_event timed = fill(new_queue(CL_QUEUE_PROFILING_ENABLE), buffer, 1, NULL);
    cl_ulong time = 1, before;

    OK(clWaitForEvents(1, &timed));
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++) {
        before = time;
        OK(clGetEventProfilingInfo(timed, name, sizeof time, &time, NULL));
        assert_true(time >= before);
    }
    REFUSED(clGetEventProfilingInfo(fill(queue, buffer, 1, NULL), CL_PROFILING_COMMAND_END,
                                    sizeof time, &time, NULL),
            CL_PROFILING_INFO_NOT_AVAILABLE);
}

static void *complete(void *user)
{
    clSetUserEventStatus(user, CL_COMPLETE);
    return NULL;
}

/* It would hang if callbacks had the driver's lock. */
static void complete_in_a_thread(cl_event event, cl_int status, void *user)
{
    pthread_t thread;

    assert_int_equal(status_of(event), status);
    pthread_create(&thread, NULL, complete, user);
    pthread_join(thread, NULL);
}

TEST(a_callback_in_another_thread_ends_a_wait)
{
    cl_event first = clCreateUserEvent(context, NULL), second = clCreateUserEvent(context, NULL);
    cl_mem buffer = new_buffer(0, 4, NULL);
    cl_event filled = fill(queue, buffer, 1, first);
    pthread_t thread;

    OK(clSetEventCallback(filled, CL_COMPLETE, complete_in_a_thread, second));
    OK(clReleaseEvent(filled));
    fill(queue, buffer, 2, second);
    pthread_create(&thread, NULL, complete, first);
    assert_int_equal(first_int(buffer), 2);
    pthread_join(thread, NULL);
}

static int endings;

static void note_ending(cl_mem memory __attribute__((unused)), void *digit)
{
    endings = 10 * endings + (int)(intptr_t)digit;
}

TEST(a_command_keeps_its_buffer_alive)
{
    cl_event user = clCreateUserEvent(context, NULL);
    int host = 0;
    cl_mem buffer = new_buffer(CL_MEM_USE_HOST_PTR, sizeof host, &host);

    OK(clSetMemObjectDestructorCallback(buffer, note_ending, (void *)1));
    OK(clSetMemObjectDestructorCallback(buffer, note_ending, (void *)2));
    fill(queue, buffer, 5, user);
    OK(clReleaseMemObject(buffer));
    REFUSED(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
    assert_int_equal(endings, 0);

    OK(clSetUserEventStatus(user, CL_COMPLETE));
    OK(clFinish(queue));
    assert_int_equal(host, 5);
    assert_int_equal(endings, 21);
}

TEST(released_and_mistaken_handles_are_refused)
{
    cl_mem buffer = new_buffer(0, 4, NULL);
    cl_event event = fill(queue, buffer, 1, NULL), wild = (cl_event)8;

    OK(clFinish(queue));
    OK(clReleaseEvent(event));
    OK(clReleaseMemObject(buffer));
    for (int i = 0; i < 100; i++)
        new_buffer(0, 4, NULL);
    REFUSED(clRetainMemObject(buffer), CL_INVALID_MEM_OBJECT);
    REFUSED(clRetainMemObject((cl_mem)queue), CL_INVALID_MEM_OBJECT);
    REFUSED(clEnqueueMarkerWithWaitList(queue, 1, &event, NULL), CL_INVALID_EVENT_WAIT_LIST);
    REFUSED(clEnqueueMarkerWithWaitList(queue, 1, &wild, NULL), CL_INVALID_EVENT_WAIT_LIST);
}

TEST(the_dispatch_table_has_no_gap)
{
    void *const *table = *(void *const **)device;

    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof *table; i++)
        assert_non_null(table[i]);
}

enum {
    THREADS = 4,
    TURNS = 2000,
};

/* Returns its kernel if all went well. It may not assert, since it runs in threads and children. */
static void *count_up(void *kernel)
{
    const size_t one = 1;
    int count = 0;
    cl_command_queue own = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof count, &count, NULL);
    cl_kernel clone = clCloneKernel(kernel, NULL);

    clSetKernelArg(clone, 0, sizeof(cl_mem), &buffer);
    for (int i = 0; i < TURNS; i++)
        clEnqueueNDRangeKernel(own, clone, 1, NULL, &one, &one, NO_EVENTS);
    clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, sizeof count, &count, NO_EVENTS);
    return count == TURNS ? kernel : NULL;
}

TEST(threads_and_a_child_share_the_driver)
{
    cl_kernel kernel = new_kernel("kernel void k(global int *n) { ++*n; }", "");
    pthread_t threads[THREADS];
    void *result;
    int status;

    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, count_up, kernel);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(count_up(new_kernel("kernel void k(global int *n) { *n += 1; }", "")) ? 0 : 1);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_user_event_holds_up_an_in_order_queue),
        cmocka_unit_test(only_a_barrier_holds_up_an_out_of_order_queue),
        cmocka_unit_test(a_failed_event_fails_those_that_list_it),
        cmocka_unit_test(times_are_kept_only_on_request),
        cmocka_unit_test(a_callback_in_another_thread_ends_a_wait),
        cmocka_unit_test(a_command_keeps_its_buffer_alive),
        cmocka_unit_test(released_and_mistaken_handles_are_refused),
        cmocka_unit_test(the_dispatch_table_has_no_gap),
        cmocka_unit_test(threads_and_a_child_share_the_driver),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
