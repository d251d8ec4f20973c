/* Handles, and the lives of the objects behind them.
 *
 * An object's memory is never given back, and is used again only long after its end. So a loader
 * can still follow a released handle to the driver, and the driver can tell what it was. */
#pragma once

#include "api/call.h"

/* Each kind of object starts with this. */
typedef struct Object Object;
struct Object {
    const cl_icd_dispatch *dispatch; /* where loaders look for it */
    HandleKind kind;
    cl_uint references; /* the application's */
    size_t holds;       /* the driver's own */
    uint64_t serial;    /* tells it from other objects that had its address; 0 once it has ended */
    cl_context context; /* held; NULL for a context */
    void (*destroy)(void *object);
    LIST(Callback) destructors;
    Object *next_ended;
};

struct _cl_context {
    Object object;
    Properties properties;
};

extern const cl_icd_dispatch dispatch_table;

/* Zeroed, with one reference. All objects of a kind have one size. `destroy` frees its parts. */
void *new_object(HandleKind kind, size_t size, cl_context context, void (*destroy)(void *object));

/* Any pointer is safe to check. */
cl_int check_handle(const void *handle, HandleKind kind);
cl_int check_member(const void *handle, HandleKind kind, cl_context context);

/* Whether this is the address of a live object of that kind. It refuses nothing. */
bool is_handle(const void *handle, HandleKind kind);

/* That the application has not given up its last reference to a valid object. */
cl_int check_referenced(const void *handle);

/* For the places where OpenCL has another error for a bad handle, such as a wait list. */
cl_int check_handle_as(const void *handle, HandleKind kind, cl_int error);

cl_int retain(void *handle, HandleKind kind);
cl_int release(void *handle, HandleKind kind);

/* Both pass over NULL. */
void hold(void *handle);
void let_go(void *handle);

/* Takes the place of the application's reference with a hold, for an object that it never sees. */
void keep_to_driver(void *handle);

/* Whether the application has released it, and is to be told when it ends. */
bool awaits_destructor(const void *handle);

cl_int add_destructor(void *handle, HandleKind kind, void (*function)(void *, void *), void *data);
