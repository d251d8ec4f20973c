/* While a small read is pending, does things with the rest of its page that a closed page could
 * break. With the argument `wrong`, it also uses the result early after each of them. */
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(condition) expect(condition, #condition)

enum {
    ANSWER = 7
};

typedef struct {
    char text[24];
    int result;
    volatile sig_atomic_t is_signalled;
    atomic_bool is_called_back;
} Page;

static bool wrong;
static cl_command_queue queue;
static cl_mem answer;
static cl_event last_read;
static Page *page;
static int ends[2]; /* of a pipe */
static volatile int sink;

static void expect(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "not so: %s\n", condition);
    abort();
}

static void use_strings(void)
{
    strcpy(page->text, "a text of twenty bytes");
    for (int start = 0; start < 22; start++)
        EXPECT(strlen(page->text + start) == 22U - start && !strchr(page->text + start, '!'));
}

static void read_from_pipe(void)
{
    EXPECT(write(ends[1], page->text, 4) == 4);
    EXPECT(read(ends[0], page->text + 4, 4) == 4);
}

static void make_rare_system_call(void)
{
    EXPECT(pipe((int *)page->text) == 0);
    clFlush(queue);
}

static void on_alarm(int number)
{
    page->is_signalled = write(ends[1], page->text, 1) == 1 && number;
}

static void sleep_through_signal(void)
{
    struct sigaction action = {.sa_handler = on_alarm};

    sigfillset(&action.sa_mask);
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1000}, NULL);
    clFlush(queue);
    while (!page->is_signalled)
        usleep(500);
    EXPECT(read(ends[0], page->text, 1) == 1);
}

static sigjmp_buf recovery;

static void on_fault(int number)
{
    siglongjmp(recovery, number);
}

static void recover_from_own_fault(void)
{
    if (!sigsetjmp(recovery, 1)) {
        clFlush(queue);
        sink = *(volatile int *)(uintptr_t)page->is_signalled;
        abort();
    }
    clFlush(queue);
}

static void look_at_own_signals(void)
{
    struct sigaction action;
    sigset_t blocked;
    stack_t stack;

    EXPECT(sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_handler == on_fault);
    EXPECT(sigaction(SIGTRAP, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
    EXPECT(pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGALRM));
    EXPECT(sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_DISABLE);
    clFlush(queue);
}

static void start_child(void)
{
    int status = -1;

    if (fork() == 0)
        _exit(page->text[0]);
    EXPECT(wait(&status) > 0 && WIFEXITED(status));
    clFlush(queue);
}

static sem_t *asked, *answered; /* on a page of their own */

static void *serve(void *nothing)
{
    sem_post(answered);
    for (;;) {
        EXPECT(sem_wait(asked) == 0);
        EXPECT(read(ends[0], page->text, 1) == 1);
        sem_post(answered);
    }
    return nothing;
}

/* The other thread's read() is under way when this one comes back from the driver. */
static void feed_other_thread(void)
{
    sem_post(asked);
    usleep(2000);
    clFlush(queue);
    EXPECT(write(ends[1], "x", 1) == 1);
    sem_wait(answered);
    usleep(2000);
    clFlush(queue);
}

static void call_back(cl_event event, cl_int status, void *nothing)
{
    page->is_called_back = event && status == CL_COMPLETE && !nothing;
}

static void spin_for_callback(void)
{
    clSetEventCallback(last_read, CL_COMPLETE, call_back, NULL);
    while (!page->is_called_back)
        continue;
}

static void try_beside_read(void (*deed)(void), Page *where)
{
    page = memset(where, 0, sizeof *where);
    clEnqueueReadBuffer(queue, answer, CL_FALSE, 0, sizeof(int), &page->result, 0, NULL,
                        &last_read);
    deed();
    if (wrong)
        sink = page->result;
    clFinish(queue);
    EXPECT(page->result == ANSWER);
    clReleaseEvent(last_read);
}

static void set_up(void)
{
    const char *source = "kernel void put(global int *to) { *to = 7; }";
    const size_t one = 1;
    cl_platform_id platform;
    cl_device_id device;

    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    answer = clCreateBuffer(context, 0, sizeof(int), NULL, NULL);
    cl_kernel put = clCreateKernel(program, "put", NULL);
    clSetKernelArg(put, 0, sizeof(cl_mem), &answer);
    clEnqueueNDRangeKernel(queue, put, 1, NULL, &one, NULL, 0, NULL, NULL);
}

int main(int argc, char **argv)
{
    void (*const deeds[])(void) = {
        use_strings,         read_from_pipe, make_rare_system_call,  sleep_through_signal,
        look_at_own_signals, start_child,    recover_from_own_fault, spin_for_callback,
    };
    static Page in_data;
    Page on_stack, *on_heap = malloc(sizeof *on_heap);
    pthread_t server;

    wrong = argc > 1 && strcmp(argv[1], "wrong") == 0;
    set_up();
    signal(SIGSEGV, on_fault);
    asked = valloc(getpagesize());
    answered = asked + 1;
    EXPECT(pipe(ends) == 0 && sem_init(asked, 0, 0) == 0 && sem_init(answered, 0, 0) == 0);

    for (size_t i = 0; i < sizeof deeds / sizeof *deeds; i++) {
        try_beside_read(deeds[i], &in_data);
        try_beside_read(deeds[i], &on_stack);
        try_beside_read(deeds[i], on_heap);
    }

    /* Whether a read is watched now depends on when the other thread sleeps. */
    wrong = false;
    pthread_create(&server, NULL, serve, NULL);
    sem_wait(answered);
    try_beside_read(feed_other_thread, on_heap);
    try_beside_read(feed_other_thread, &on_stack);
    try_beside_read(sleep_through_signal, &on_stack);
    free(on_heap);
    puts("done");
    return 0;
}
