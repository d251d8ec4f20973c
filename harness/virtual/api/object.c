#include "api/object.h"

#include "api/check/progress.h"

enum {
    QUARANTINE = 4096 /* so many objects of a kind end before the first one's address comes back */
};

static const struct {
    cl_int error;
    const char *null, *invalid, *released, *foreign;
} kinds[HANDLE_KINDS] = {
#define KIND(error, noun)                                                                          \
    {                                                                                              \
        error, "the " noun " is null", "this is no " noun, "the " noun " has been released",       \
            "the " noun " belongs to another context"                                              \
    }
    [HANDLE_CONTEXT] = KIND(CL_INVALID_CONTEXT, "context"),
    [HANDLE_QUEUE] = KIND(CL_INVALID_COMMAND_QUEUE, "queue"),
    [HANDLE_MEMORY] = KIND(CL_INVALID_MEM_OBJECT, "memory object"),
    [HANDLE_SAMPLER] = KIND(CL_INVALID_SAMPLER, "sampler"),
    [HANDLE_PROGRAM] = KIND(CL_INVALID_PROGRAM, "program"),
    [HANDLE_KERNEL] = KIND(CL_INVALID_KERNEL, "kernel"),
    [HANDLE_EVENT] = KIND(CL_INVALID_EVENT, "event"),
#undef KIND
};

static Map kind_at; /* of every address that has ever been a handle */

static struct Ended {
    Object *oldest, *newest;
    size_t count;
} ended_objects[HANDLE_KINDS];

static Object *find_room(HandleKind kind, size_t size)
{
    struct Ended *ended = &ended_objects[kind];

    if (ended->count <= QUARANTINE) {
        Object *fresh = allocate(1, size);
        map_set(&kind_at, (uintptr_t)fresh, kind);
        return fresh;
    }
    Object *oldest = ended->oldest;
    ended->oldest = oldest->next_ended;
    ended->count--;
    return memset(oldest, 0, size);
}

static void set_references(Object *object, cl_uint references)
{
    if (is_checking())
        log_process()->unreleased[object->kind] += (references > 0) - (object->references > 0);
    object->references = references;
}

void *new_object(HandleKind kind, size_t size, cl_context context, void (*destroy)(void *object))
{
    static uint64_t last_serial;
    Object *object = find_room(kind, size);

    *object = (Object){
        .dispatch = &dispatch_table,
        .kind = kind,
        .serial = ++last_serial,
        .context = context,
        .destroy = destroy,
    };
    set_references(object, 1);
    hold(context);
    return object;
}

static void end_if_unused(Object *object)
{
    if (object->references || object->holds)
        return;

    object->serial = 0;
    for (size_t i = object->destructors.count; i-- > 0;)
        call_back(object->destructors.at[i]);
    free(object->destructors.at);
    object->destroy(object);
    let_go(object->context);

    struct Ended *ended = &ended_objects[object->kind];
    if (ended->count++)
        ended->newest->next_ended = object;
    else
        ended->oldest = object;
    ended->newest = object;
}

/* An object that only the driver holds is still valid, since queries and callbacks hand it out. */
cl_int check_handle_as(const void *handle, HandleKind kind, cl_int error)
{
    const Object *object = handle;

    if (!handle)
        return refuse_as(HOST_NULL_HANDLE, error, kinds[kind].null, NULL);
    REQUIRE(map_get(&kind_at, (uintptr_t)handle) == kind, error, kinds[kind].invalid);
    if (!object->serial)
        return refuse_as(HOST_RELEASED, error, kinds[kind].released, NULL);
    return CL_SUCCESS;
}

bool is_handle(const void *handle, HandleKind kind)
{
    const Object *object = handle;
    return handle && map_get(&kind_at, (uintptr_t)handle) == kind && object->references;
}

cl_int check_referenced(const void *handle)
{
    const Object *object = handle;

    if (!object->references)
        return refuse_as(HOST_RELEASED, kinds[object->kind].error, kinds[object->kind].released,
                         NULL);
    return CL_SUCCESS;
}

cl_int check_handle(const void *handle, HandleKind kind)
{
    return check_handle_as(handle, kind, kinds[kind].error);
}

cl_int check_member(const void *handle, HandleKind kind, cl_context context)
{
    const Object *object = handle;

    TRY(check_handle(handle, kind));
    REQUIRE(object->context == context, CL_INVALID_CONTEXT, kinds[kind].foreign);
    /* A command that is yet to run may hold it, but a real driver may well be done with that. */
    return is_checking() ? check_referenced(object) : CL_SUCCESS;
}

cl_int retain(void *handle, HandleKind kind)
{
    Object *object = handle;

    TRY(check_handle(handle, kind));
    set_references(object, object->references + 1);
    return CL_SUCCESS;
}

cl_int release(void *handle, HandleKind kind)
{
    Object *object = handle;

    TRY(check_handle(handle, kind));
    TRY(check_referenced(object));
    set_references(object, object->references - 1);
    if (awaits_destructor(object))
        expect_progress();
    end_if_unused(object);
    return CL_SUCCESS;
}

void hold(void *handle)
{
    Object *object = handle;

    if (object)
        object->holds++;
}

void let_go(void *handle)
{
    Object *object = handle;

    if (object) {
        object->holds--;
        end_if_unused(object);
    }
}

void keep_to_driver(void *handle)
{
    Object *object = handle;

    set_references(object, object->references - 1);
    object->holds++;
}

bool awaits_destructor(const void *handle)
{
    const Object *object = handle;
    return !object->references && object->destructors.count;
}

cl_int add_destructor(void *handle, HandleKind kind, void (*function)(void *, void *), void *data)
{
    Object *object = handle;

    TRY(check_handle(handle, kind));
    REQUIRE(function, CL_INVALID_VALUE, "the callback is null");
    APPEND(object->destructors, (Callback){.of_object = function, .handle = handle, .data = data});
    return CL_SUCCESS;
}

#define COUNT_REFERENCES(Name, Handle, kind)                                                       \
    cl_int clRetain##Name(Handle handle)                                                           \
    {                                                                                              \
        ENTER();                                                                                   \
        return retain(handle, kind);                                                               \
    }                                                                                              \
    cl_int clRelease##Name(Handle handle)                                                          \
    {                                                                                              \
        ENTER();                                                                                   \
        return release(handle, kind);                                                              \
    }

COUNT_REFERENCES(Context, cl_context, HANDLE_CONTEXT)
COUNT_REFERENCES(CommandQueue, cl_command_queue, HANDLE_QUEUE)
COUNT_REFERENCES(Sampler, cl_sampler, HANDLE_SAMPLER)
COUNT_REFERENCES(Program, cl_program, HANDLE_PROGRAM)
COUNT_REFERENCES(Kernel, cl_kernel, HANDLE_KERNEL)
COUNT_REFERENCES(Event, cl_event, HANDLE_EVENT)
