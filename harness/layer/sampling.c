/* Chooses the launches to record. Two launches of a kernel are alike if they differ in nothing but
 * the contents of their buffers. */
#include "layer.h"

#include <fnmatch.h>
#include <sys/param.h>

static struct {
    char *globs;
    uint64_t launches, bytes;
} limits;

static Table kept; /* counts of launches, by kernel and by likeness */

static const char *setting(const char *name)
{
    return getenv(name) ? getenv(name) : "";
}

void sampling_start(void)
{
    limits.globs = strdup(setting(CAPTURE_KERNELS));
    limits.launches = strtoull(setting(CAPTURE_LAUNCHES), NULL, 10);
    limits.bytes = strtoull(setting(CAPTURE_BYTES), NULL, 10);
}

bool sampling_wants(const char *kernel)
{
    char glob[512];

    for (const char *at = limits.globs; at && *at; at += strspn(at, "\n")) {
        snprintf(glob, sizeof glob, "%.*s", (int)strcspn(at, "\n"), at);
        if (fnmatch(glob, kernel, 0) == 0)
            return true;
        at += strcspn(at, "\n");
    }
    return !limits.globs || !*limits.globs;
}

static const char *obstacle(const Kernel *kernel)
{
    if (!kernel->recipe.parts)
        return "its program has no source; if that came from a cache, try --refuse-binaries";
    if (kernel->follows_pointers)
        return "it follows SVM or USM pointers that are not its arguments";
    for (cl_uint i = 0; i < kernel->count; i++) {
        if (kernel->arguments[i].kind == ARGUMENT_POINTER)
            return "it takes an SVM or USM pointer";
        if (kernel->arguments[i].kind == ARGUMENT_UNSEEN)
            return "an extension that clvet does not know has set one of its arguments";
        if (!kernel->arguments[i].space)
            return "the driver does not describe its parameters";
    }
    return NULL;
}

/* Where the memory of an argument lies. */
typedef struct {
    cl_mem whole;
    Span span;
} Extent;

/* Adds the argument `index` to `hash`, and what its snapshots would take to `*bytes`. */
static uint64_t hash_memory(uint64_t hash, const Argument *argument, Extent *extents, cl_uint index,
                            uint64_t *bytes)
{
    Extent *own = &extents[index];
    cl_mem_flags flags = 0;
    cl_uint first = 0;

    own->whole = memory_locate(argument_memory(argument), &own->span);
    while (extents[first].whole != own->whole)
        first++;
    NEXT(clGetMemObjectInfo, argument_memory(argument), CL_MEM_FLAGS, sizeof flags, &flags, NULL);

    /* One snapshot reaches over all the parts of a buffer. */
    const Span *other = &extents[first].span;
    Span written = memory_written(own->whole);
    uint64_t reach = MAX(own->span.end, other->end) - MIN(own->span.begin, other->begin);
    uint64_t more = first == index ? reach : reach - (other->end - other->begin);
    *bytes += argument->is_const ? more : more + reach;

    const uint64_t facts[] = {
        own->span.end - own->span.begin,
        first,
        own->span.begin - other->begin,
        flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY),
        written.begin <= own->span.begin && own->span.end <= written.end,
    };
    return hash_bytes(hash, facts, sizeof facts);
}

static uint64_t likeness(uint64_t hash, const Launch *launch, const Kernel *kernel, uint64_t *bytes)
{
    const size_t *const sizes[] = {launch->global, launch->local, launch->offset};
    Extent extents[kernel->count + 1];

    for (size_t i = 0; i < 3; i++)
        hash = hash_bytes(hash, sizes[i], sizes[i] ? launch->dims * sizeof(size_t) : 0);
    for (cl_uint i = 0; i < kernel->count; i++) {
        const Argument *argument = &kernel->arguments[i];
        extents[i].whole = NULL;
        if (argument_memory(argument))
            hash = hash_memory(hash, argument, extents, i, bytes);
        else if (argument->value)
            hash = hash_bytes(hash, argument->value, argument->size);
        else
            hash = hash_bytes(hash, &argument->size, sizeof argument->size);
    }
    return hash;
}

/* A repeat takes only from the first half of the room, so that it crowds out no other launch. */
static Omission weigh(uint64_t of_kernel, uint64_t alike, uint64_t bytes)
{
    uint64_t total = log_bytes_stored() + bytes;

    if (alike >= limits.launches ||
        (alike && (of_kernel >= CAPTURE_REPEATS * limits.launches || total > limits.bytes / 2)))
        return (Omission){"enough like it were kept; see --launches", .is_harmless = true};
    if (total > limits.bytes)
        return (Omission){.why = "its buffers would take the capture past --max-size"};
    if (of_kernel >= CAPTURE_MOST * limits.launches)
        return (Omission){.why = "it has more different launches than --launches allows"};
    return (Omission){0};
}

static uint64_t count_of(uint64_t key)
{
    const uint64_t *count = table_find(&kept, key);
    return count ? *count : 0;
}

static void count_in(uint64_t key)
{
    uint64_t *count = table_at(&kept, key, sizeof *count);
    if (count)
        ++*count;
}

Omission sampling_choose(const Launch *launch, const Kernel *kernel)
{
    if (!sampling_wants(kernel->name))
        return (Omission){"--kernel does not name it", .is_harmless = true};
    for (cl_uint d = 0; d < launch->dims; d++) {
        if (launch->global[d] == 0)
            return (Omission){"it has no work-item", .is_harmless = true};
    }
    if (obstacle(kernel))
        return (Omission){.why = obstacle(kernel)};

    uint64_t bytes = 0;
    uint64_t own = hash_bytes(kernel->recipe.hash, kernel->name, strlen(kernel->name));
    uint64_t like = likeness(own, launch, kernel, &bytes);

    lock();
    Omission omission = weigh(count_of(own), count_of(like), bytes);
    if (!omission.why) {
        count_in(own);
        count_in(like);
    }
    unlock();
    return omission;
}
