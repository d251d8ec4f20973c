/* What the virtual GPU offers beyond OpenCL. This is all that the rest of clvet sees of it.
 *
 * A finding here is data. It has no sentences: whoever takes it words it. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

/* For clGetExtensionFunctionAddressForPlatform(). The function is a VirtualEntry. */
#define VIRTUAL_ENTRY "clVirtualFunctionsCLVET"

#define VIRTUAL_PLATFORM_NAME "clvet" /* or it starts with this */
#define VIRTUAL_DEVICE_NAME "clvet virtual GPU"

/* Variables that set the device's limits when the driver is loaded. */
#define VIRTUAL_GROUP_SIZE "CLVET_VIRTUAL_GROUP_SIZE"
#define VIRTUAL_GROUP_SIDES "CLVET_VIRTUAL_GROUP_SIDES" /* three numbers */
#define VIRTUAL_LOCAL_MEMORY "CLVET_VIRTUAL_LOCAL_MEMORY"
#define VIRTUAL_CONSTANT_MEMORY "CLVET_VIRTUAL_CONSTANT_MEMORY"
#define VIRTUAL_ALIGNMENT "CLVET_VIRTUAL_ALIGNMENT"
#define VIRTUAL_SUB_GROUP_SIZE "CLVET_VIRTUAL_SUB_GROUP_SIZE"   /* of a kernel that requires none */
#define VIRTUAL_SUB_GROUP_SIZES "CLVET_VIRTUAL_SUB_GROUP_SIZES" /* the sum of all that it has */

/* Variables that make it pose as another GPU. A list has one item on each line. */
#define VIRTUAL_POSES_AS "CLVET_VIRTUAL_POSES_AS"     /* follows its name, in parentheses */
#define VIRTUAL_EXTENSIONS "CLVET_VIRTUAL_EXTENSIONS" /* a list, with the features of OpenCL C */
#define VIRTUAL_MACROS "CLVET_VIRTUAL_MACROS"         /* a list, each as -D takes it */
#define VIRTUAL_FLUSHES_DENORMALS "CLVET_VIRTUAL_FLUSHES_DENORMALS"

/* If this one is 1, the device says that it is a CPU too, so that code for CPUs can be checked. */
#define VIRTUAL_ALSO_CPU "CLVET_VIRTUAL_ALSO_CPU"

/* With these it stands in for a real device, so far that libclvet takes the same path on both. */
#define VIRTUAL_COMPUTE_UNITS "CLVET_VIRTUAL_COMPUTE_UNITS"
#define VIRTUAL_ONLY_CPU "CLVET_VIRTUAL_ONLY_CPU"
#define VIRTUAL_AS_NVIDIA "CLVET_VIRTUAL_AS_NVIDIA"

/* Each comment says what is filled in besides `kernel` and the first place. */
typedef enum {
    FAULT_OVERRUN,          /* the object, `offset` and `size` */
    FAULT_BAD_INDEX,        /* the object; `offset` is an index into an inner array of `total` */
    FAULT_NULL_POINTER,     /* `offset` and `size` */
    FAULT_WILD_POINTER,     /* `size` */
    FAULT_DANGLING_POINTER, /* the object, whose block or function has ended */
    FAULT_MISALIGNED,       /* the object and `offset`; `size` is the alignment that is needed */
    FAULT_FORBIDDEN_ACCESS, /* the object, `offset` and `size` */
    FAULT_OUTSIDE_IMAGE,    /* the object; `what` has the coordinates and the image's size */

    /* The object, `offset`, `size` and `missing`. The second place is the earlier access. The third
     * is the atomic or fence that is too weak, if that is what is missing. */
    FAULT_RACE,

    /* `what` is the function. `count` of `total` work-items reach it. The second place is one that
     * does not: it has frames if it waits at a call, and none if it has ended. */
    FAULT_DIVERGENT_CALL,
    FAULT_DIVERGENT_ARGUMENTS, /* `what` is the function; the second place gave other arguments */
    FAULT_UNWAITED_COPY,
    FAULT_UNKNOWN_EVENT,
    FAULT_INVALID_CALL, /* `what` is a clause that says why OpenCL leaves this call undefined */

    /* The first place uses the value. The second is where it came from, if that is known: a read of
     * the object at `offset`, which is negative if no element is known, or a declaration. */
    FAULT_UNWRITTEN,
    FAULT_MISSING_RETURN,    /* as above, where the value is of a function that returned none */
    FAULT_UNSPECIFIED_VALUE, /* as above; `what` names the second place's operation */
    FAULT_SIGNED_OVERFLOW,   /* `what` is the operation with its values, as in "2147483647 + 1" */
    FAULT_UNREACHABLE,       /* __builtin_unreachable() or __builtin_trap() */

    /* The object and `offset` that the first place polls. `count` groups of `total` have yet to
     * start, and cannot until one ends. The second place, if there is one, is the write that one of
     * these would make to that word, or else another work-item that waits too. */
    FAULT_DEADLOCK,

    /* As above, but the second place is a work-item of the same sub-group, which has left the loop
     * and cannot go on without the first. */
    FAULT_LOCK_STEP_DEADLOCK,
    FAULT_TIMEOUT,

    /* These two are no faults. Each is filled in as a race is. */
    FAULT_EQUAL_STORES,
    FAULT_LEGACY_HAND_OFF,

    /* The kernel was not checked. `what` is a noun phrase for what the virtual GPU lacks. */
    FAULT_UNSUPPORTED,
    FAULT_COUNT
} VirtualFault;

typedef enum {
    SPACE_LOCAL,
    SPACE_GLOBAL,
    SPACE_IMAGE,
    SPACE_CONSTANT,
    SPACE_PRIVATE,
} VirtualSpace;

/* What a work-item did at a place. */
typedef enum {
    ACTION_NONE, /* the place is not filled in */
    ACTION_READ,
    ACTION_WRITE,
    ACTION_ATOMIC_READ,
    ACTION_ATOMIC_WRITE,
    ACTION_COPY_READ, /* by an asynchronous copy, which belongs to the whole group */
    ACTION_COPY_WRITE,
    ACTION_BRANCH,
    ACTION_ADDRESS, /* it used a value in an address */
    ACTION_CALL,
    ACTION_COMPUTE,
    ACTION_DECLARE,
    ACTION_END,
} VirtualAction;

/* What is missing between two accesses that race. */
typedef enum {
    MISSING_BARRIER,       /* they are of one group, and no barrier lies between them */
    MISSING_BARRIER_FLAGS, /* a barrier lies between them, but without the flag for their memory */
    MISSING_GROUP_ORDER,   /* they are of two groups, and nothing looks like a hand-off */
    MISSING_COPY_WAIT,     /* the asynchronous copy has not been waited for */
    MISSING_ATOMIC_SCOPE,  /* both are atomic, but the scope of one leaves the other out */
    MISSING_RELEASE,       /* the sender's atomic has no release order, and no fence before it */
    MISSING_RELEASE_SCOPE, /* the sender's release does not reach the receiver */
    MISSING_ACQUIRE,       /* the receiver's atomic has no acquire order, and no fence after it */
    MISSING_ACQUIRE_SCOPE, /* the receiver's acquire does not reach the sender */
    MISSING_HAND_OFF,      /* a sound hand-off took place, but does not cover the earlier access */
} VirtualMissing;

enum {
    VIRTUAL_FRAMES = 8,
    VIRTUAL_PLACES = 3,
    VIRTUAL_TEXT = 256,
};

typedef struct {
    char file[VIRTUAL_TEXT]; /* as #line or #include has it; empty for the program's own source */
    unsigned line, column;
} VirtualFrame;

typedef struct {
    VirtualAction action;
    VirtualFrame frames[VIRTUAL_FRAMES]; /* the line itself, and then the calls that led there */
    unsigned frame_count;
    bool has_item;
    uint64_t global_id[3], local_id[3], group_id[3];
} VirtualPlace;

typedef struct {
    VirtualFault fault;
    char kernel[VIRTUAL_TEXT];
    VirtualPlace places[VIRTUAL_PLACES];

    char object[VIRTUAL_TEXT]; /* the name of a parameter or a variable; may be empty */
    VirtualSpace space;
    uint64_t object_size, element_size; /* in bytes; the latter is 0 if the object is no array */
    uint64_t row_pitch, slice_pitch;    /* of an image, whose elements are its pixels */

    int64_t offset;
    uint64_t size, count, total;
    VirtualMissing missing;
    char what[VIRTUAL_TEXT];

    /* These take in each time that it happened at these lines. */
    uint64_t repeats; /* after the first; a race counts once for each word or byte */
    int64_t extent;   /* where the furthest overrun ends, or 1 past an image's highest coordinate */
} VirtualFinding;

/* The order in which groups and work-items run. A right kernel is right under each. */
typedef enum {
    SCHEDULE_IN_ORDER,  /* each group runs to its end, unless it waits */
    SCHEDULE_REVERSED,  /* the last first, and no more groups in flight than are sure to be */
    SCHEDULE_CROWDED,   /* many in flight, the latest ahead, and the earliest stalled */
    SCHEDULE_RANDOM,    /* many in flight, which take turns at atomics as the seed has it */
    SCHEDULE_LOCK_STEP, /* in order, but a sub-group leaves a loop that waits only as a whole */
} VirtualSchedule;

/* How the launches that follow are run. All zeros are the defaults. */
typedef struct {
    double time_limit;       /* of each launch, in seconds */
    uint64_t turn_limit;     /* likewise, in turns of long loops, which no load can change */
    unsigned sub_group_size; /* of a kernel that requires none; a power of two */
    VirtualSchedule schedule;
    uint64_t seed;
    bool keeps_coverage; /* until it is taken, even of a program that has been released */
} VirtualSettings;

/* What could make launches do something else with the same arguments. */
typedef struct {
    bool heed_sub_group_size; /* a kernel uses sub-groups, and requires no size */
    bool heed_schedule;       /* it has atomics whose order can show */
} VirtualTraits;

typedef enum {
    COVERAGE_LINE,   /* how often it ran */
    COVERAGE_BRANCH, /* how often its condition was true, and how often false */
    COVERAGE_LOOP,   /* how many turns it began, and how many of those were not its first */
} VirtualCoverageKind;

typedef struct {
    VirtualCoverageKind kind;
    const char *file; /* as in a frame */
    unsigned line, column;
    unsigned index; /* tells apart the branches or loops of one macro; the column of a line is 0 */
    uint64_t counts[2];
} VirtualCoverage;

typedef struct {
    /* Why no program can be built on this machine, or NULL if all is well. */
    const char *(*trouble)(void);

    void (*configure)(const VirtualSettings *settings);

    /* Hands over the oldest finding that has not been taken. A launch reports each fault once for
     * its places in the source. Returns false if there is none left. */
    bool (*take_finding)(VirtualFinding *finding);

    /* Makes bytes of a buffer or an image count as never written, whatever they hold. */
    cl_int (*mark_unwritten)(cl_mem memory, size_t offset, size_t size);

    /* Of the launches since the last call. */
    VirtualTraits (*take_traits)(void);

    /* Gives `visit` what the launches since the last call have added to the counts. The first time
     * that a program has run, it gets all of that program, with zeros for what was not reached. */
    void (*take_coverage)(void (*visit)(const VirtualCoverage *coverage, void *data), void *data);
} VirtualFunctions;

typedef const VirtualFunctions *(*VirtualEntry)(void);

/* Whether a launch was given up at this fault, so that its results mean nothing. */
static inline bool virtual_fault_stops(VirtualFault fault)
{
    return fault == FAULT_DIVERGENT_CALL || fault == FAULT_UNREACHABLE || fault == FAULT_DEADLOCK ||
           fault == FAULT_LOCK_STEP_DEADLOCK || fault == FAULT_TIMEOUT ||
           fault == FAULT_UNSUPPORTED;
}
