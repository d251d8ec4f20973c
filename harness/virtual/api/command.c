/* The order of commands. One runs as soon as all that it depends on has ended, in the thread that
 * brought that about. So only a user event makes a command wait. */
#include "api/command.h"

typedef struct {
    cl_event event; /* held */
    bool is_listed; /* it is of the wait list, so that its failure fails the command */
} Dependency;

typedef struct {
    Command command;
    cl_event event; /* held */
    LIST(Dependency) dependencies;
} Node;

/* In the order of their submission, so that each depends only on earlier ones and user events. */
static LIST(Node) waiting;

cl_int check_command(const Command *command)
{
    const Request *request = &command->request;

    TRY(check_handle(request->queue, HANDLE_QUEUE));
    REQUIRE(!request->wait_count == !request->wait_list, CL_INVALID_EVENT_WAIT_LIST,
            "the wait list and its length disagree");
    for (cl_uint i = 0; i < request->wait_count; i++) {
        TRY(check_handle_as(request->wait_list[i], HANDLE_EVENT, CL_INVALID_EVENT_WAIT_LIST));
        TRY(check_member(request->wait_list[i], HANDLE_EVENT, context_of(command)));
    }
    return CL_SUCCESS;
}

static cl_int do_work(Command *command)
{
    switch (command->work) {
    case WORK_NONE:
        break;
    case WORK_COPY:
        copy_region(&command->to, &command->from);
        break;
    case WORK_FILL:
        fill_region(&command->to, command->pattern, command->pattern_size);
        break;
    case WORK_UNMAP:
        mark_written(&command->to);
        break;
    case WORK_LAUNCH:
        return run_launch(command->launch);
    case WORK_FREE:
        if (command->freeing.of_pointers) {
            call_back(command->freeing);
            command->freeing.pointers = NULL;
            break;
        }
        for (cl_uint i = 0; i < command->freeing.pointer_count; i++)
            free_shared_memory(command->freeing.pointers[i]);
        break;
    }
    return CL_COMPLETE;
}

static void free_node(Node *node)
{
    for (size_t i = 0; i < node->dependencies.count; i++)
        let_go(node->dependencies.at[i].event);
    free(node->dependencies.at);

    if (node->command.launch)
        free_launch(node->command.launch);
    free(node->command.freeing.pointers);
    let_go(node->command.to.memory);
    let_go(node->command.from.memory);
    let_go(node->event);
}

static bool is_ready(const Node *node)
{
    for (size_t i = 0; i < node->dependencies.count; i++) {
        if (!has_ended(node->dependencies.at[i].event))
            return false;
    }
    return true;
}

static bool is_doomed(const Node *node)
{
    for (size_t i = 0; i < node->dependencies.count; i++) {
        const Dependency *dependency = &node->dependencies.at[i];
        if (dependency->is_listed && dependency->event->status < 0)
            return true;
    }
    return false;
}

static void run_node(Node *node)
{
    cl_event event = node->event;

    if (is_doomed(node)) {
        set_status(event, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    } else {
        set_status(event, CL_SUBMITTED);
        set_status(event, CL_RUNNING);
        set_status(event, do_work(&node->command));
    }
    if (event->queue->gate == event)
        event->queue->gate = NULL;
    free_node(node);
}

void run_ready_commands(void)
{
    size_t kept = 0;

    for (size_t i = 0; i < waiting.count; i++) {
        if (is_ready(&waiting.at[i]))
            run_node(&waiting.at[i]);
        else
            waiting.at[kept++] = waiting.at[i];
    }
    waiting.count = kept;
}

static void depend_on(Node *node, cl_event event, bool is_listed)
{
    hold(event);
    APPEND(node->dependencies, (Dependency){event, is_listed});
}

static void find_dependencies(Node *node)
{
    const Request *request = &node->command.request;
    const cl_command_type type = node->command.type;
    cl_command_queue queue = request->queue;
    const bool is_in_order = !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

    for (cl_uint i = 0; i < request->wait_count; i++)
        depend_on(node, request->wait_list[i], true);
    if (queue->gate)
        depend_on(node, queue->gate, false);
    if (is_in_order || type == CL_COMMAND_BARRIER)
        queue->gate = node->event;

    bool waits_for_all =
        (type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER) && !request->wait_count;
    if (is_in_order || !waits_for_all)
        return;
    for (size_t i = 0; i < waiting.count; i++) {
        if (waiting.at[i].event->queue == queue)
            depend_on(node, waiting.at[i].event, false);
    }
}

cl_int submit(const Command *command)
{
    const Request *request = &command->request;
    cl_event event = new_event(request->queue, command->type);
    Node node = {.command = *command, .event = event};

    hold(event);
    hold(command->to.memory);
    hold(command->from.memory);
    find_dependencies(&node);
    if (is_ready(&node))
        run_node(&node);
    else
        APPEND(waiting, node);

    cl_int status = request->blocks ? wait_for_events(1, &event) : CL_SUCCESS;
    if (request->event_out && status == CL_SUCCESS)
        *request->event_out = event;
    else
        release(event, HANDLE_EVENT);
    return status;
}

cl_int wait_for_events(size_t count, const cl_event *events)
{
    bool has_failed = false;

    /* Another thread or a callback may release them meanwhile. */
    for (size_t i = 0; i < count; i++)
        hold(events[i]);
    for (size_t i = 0; i < count; i++) {
        while (!has_ended(events[i]))
            wait_for_change();
        if (events[i]->status < 0)
            has_failed = true;
    }
    for (size_t i = 0; i < count; i++)
        let_go(events[i]);

    REQUIRE(!has_failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "an event that it waits for has failed");
    return CL_SUCCESS;
}

void finish_queue(cl_command_queue queue)
{
    LIST(cl_event) events = {0};

    for (size_t i = 0; i < waiting.count; i++) {
        if (waiting.at[i].event->queue == queue) {
            hold(waiting.at[i].event);
            APPEND(events, waiting.at[i].event);
        }
    }
    for (size_t i = 0; i < events.count; i++) {
        while (!has_ended(events.at[i]))
            wait_for_change();
        let_go(events.at[i]);
    }
    free(events.at);
}
