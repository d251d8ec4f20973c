/* Compiles OpenCL C into kernels for the machine. Only one thread may be in here at a time. */
#pragma once

#include "machine/launch.h"

typedef struct Program Program;

typedef enum {
    PARAMETER_VALUE,
    PARAMETER_BUFFER, /* a pointer to global or constant memory */
    PARAMETER_LOCAL,
    PARAMETER_IMAGE,
    PARAMETER_SAMPLER,
    PARAMETER_OTHER, /* a pipe or a queue */
} ParameterKind;

typedef struct {
    ParameterKind kind;
    size_t size; /* of a value */
    char *name, *type_name;
    char *base_type_name; /* behind the typedefs */
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    cl_mem_object_type image_type;
} Parameter;

typedef struct {
    char *name;
    Parameter *parameters;
    unsigned parameter_count;
    size_t required_size[3], size_hint[3]; /* of its groups; zeros if it states none */
    unsigned required_sub_group_size;      /* or 0 */
    bool needs_uniform_groups;
} Signature;

typedef struct {
    const char *name, *source;
} Header;

typedef enum {
    BUILD_DONE,
    BUILD_FAILED,      /* the program is at fault */
    BUILD_BAD_OPTIONS, /* the options are */
    BUILD_NO_COMPILER, /* the machine is */
} BuildStatus;

typedef struct {
    BuildStatus status;
    Program *program; /* if it is done */
    char *log;        /* never NULL; the caller frees it */
} Build;

/* Why no program can be built on this machine, or NULL if all is well. */
const char *compiler_trouble(void);

/* These two steps are those of clCompileProgram() and clLinkProgram(). Only a program that has been
 * linked, and not as a library, has kernels. */
Build program_compile(const char *source, const char *options, const Header *headers,
                      size_t header_count);
Build program_link(Program *const *programs, size_t count, bool as_library);

/* What program_binary() gave, as if it had just been compiled. */
Build program_load(const void *binary, size_t size);
const void *program_binary(const Program *program, size_t *size);

void program_free(Program *program);

size_t program_kernel_count(const Program *program);
const Signature *program_signature(const Program *program, size_t index);
size_t program_variable_bytes(const Program *program); /* of those in global memory */

/* The program owns it. One that uses what the virtual GPU lacks says so when it is launched. */
Kernel *program_kernel(Program *program, size_t index);

/* As in VirtualFunctions and VirtualSettings. */
void coverage_take(void (*visit)(const VirtualCoverage *coverage, void *data), void *data);
void coverage_keep(bool keeps);

/* Before its first launch. It then runs faster, and what it stores counts as written. */
void kernel_leave_unchecked(Kernel *kernel);

size_t kernel_local_bytes(const Kernel *kernel); /* of its own arrays, without its arguments */
size_t kernel_private_bytes(const Kernel *kernel);
