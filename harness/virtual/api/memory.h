/* Buffers, images and allocations of shared virtual memory, which are all memory objects. */
#pragma once

#include "api/object.h"
#include "machine/footprint.h"
#include "machine/memory.h"

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    MAP_TO_WRITE = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION,
};

/* Slices of rows of bytes. The rows lie in the order of their addresses, and do not overlap. */
typedef struct {
    cl_mem memory; /* NULL for the application's own memory */
    uint8_t *start;
    size_t width, rows, slices;
    size_t row_pitch, slice_pitch;
} Region;

typedef struct {
    Region region;
    cl_map_flags flags;
    uint64_t number;
} Mapping;

typedef struct Mirror Mirror;
typedef struct SharedPages SharedPages;
typedef struct StaleReads StaleReads;

/* The last use of an object by a command that ran early; see check/early_runs.h. */
typedef struct {
    uint64_t era;            /* which ends when the host next waits */
    uint64_t queue, command; /* the serial of the one, and the number of the other's trace */
    ByteRange bytes;
} EarlyUse;

struct _cl_mem {
    Object object;
    cl_mem_object_type type;
    cl_mem_flags flags;
    Properties properties;
    void *host_pointer; /* with CL_MEM_USE_HOST_PTR */
    Image image;
    LIST(Mapping) mappings;

    uint8_t *bytes;
    size_t size;

    /* The object that it was made from, which it holds, and where in that one it starts. */
    cl_mem parent;
    size_t origin;

    cl_mem owner; /* of its storage: itself or an ancestor. What follows is set only there. */
    Storage storage;
    void *allocation; /* that the storage's bytes lie in, unless they are the application's */
    bool is_blank;    /* all of it is unwritten, though the storage's bits do not say so yet */
    bool is_shared;   /* it came from clSVMAlloc() */
    size_t map_count; /* with those of the objects that are made from it */

    /* These are for `clvet check`, and the pointers may be NULL. */
    Mirror *mirror;
    SharedPages *shared_pages; /* which take the place of `allocation` */
    StaleReads *stale_reads;
    EarlyUse early_read, early_write;
};

/* memory.c */

cl_int check_memory_flags(cl_mem_flags flags);
cl_int check_host_pointer(cl_mem_flags flags, const void *host_pointer);
cl_int check_no_properties(const cl_mem_properties *properties);
cl_int check_host_access(cl_mem memory, bool reads, bool writes);
cl_int check_buffer(cl_mem buffer, cl_context context);

/* Adds to the flags of a new object those that it takes from its parent. */
cl_int inherit_flags(cl_mem parent, cl_mem_flags *flags);

/* A buffer that is unwritten, or lies at `host_pointer` if that is not NULL. */
cl_mem new_memory(cl_context context, cl_mem_flags flags, size_t size, size_t alignment,
                  void *host_pointer);

/* For clSVMAlloc(). */
cl_mem new_shared_memory(cl_context context, cl_mem_flags flags, size_t size, size_t alignment);

/* A buffer that is a part of another object. */
cl_mem new_view(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size);

/* The owner's storage, with its unwritten bits up to date. */
Storage *storage_of(cl_mem memory);

static inline size_t offset_in_storage(cl_mem memory, const uint8_t *byte)
{
    return (size_t)(byte - memory->owner->storage.bytes);
}

/* region.c */

Region linear_region(cl_mem memory, const void *start, size_t size);

/* From its first byte to past its last, or SIZE_MAX. */
size_t region_span(const Region *region);

cl_int buffer_region(cl_mem buffer, size_t offset, size_t size, Region *region);

/* Finds out whether a region at a host address lies in shared virtual memory. */
cl_int place_on_host(Region *region);

size_t row_count(const Region *region); /* in all slices */
uint8_t *row_at(const Region *region, size_t index);
bool regions_overlap(const Region *a, const Region *b);
bool is_all_unwritten(const Region *region);

/* The first byte of `a` that differs in `b`, which has the same shape, or NULL. */
const uint8_t *first_difference(const Region *a, const Region *b);

/* The two have the same width, rows and slices. */
void copy_region(const Region *to, const Region *from);
void fill_region(const Region *region, const void *pattern, size_t pattern_size);
void mark_written(const Region *region);

/* image.c */

/* Whether it is 3D, or an array. */
bool has_slices(cl_mem_object_type type);

cl_int check_image(cl_mem image, cl_context context);
cl_int image_region(cl_mem image, const size_t *origin, const size_t *extent, Region *region);

/* The host's side of a transfer of `pixels`, with pitches as clEnqueueReadImage() takes them. */
cl_int host_image_region(const Region *pixels, const void *start, size_t row_pitch,
                         size_t slice_pitch, Region *region);

/* formats.c */

/* 0 if OpenCL has no such format. */
size_t pixel_size_of(const cl_image_format *format);
bool is_supported_format(const cl_image_format *format, cl_mem_object_type type,
                         cl_mem_flags flags);
bool is_image_type(cl_mem_object_type type);

/* `color` is as clEnqueueFillImage() takes it. */
void encode_fill_color(const Image *image, const void *color, uint8_t *pixel);

/* svm.c */

/* The allocation that an address lies in, or NULL. */
cl_mem shared_memory_at(const void *address);
Storage *const *shared_storages(size_t *count);
void free_shared_memory(void *pointer);
