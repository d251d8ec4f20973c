/* Programs, their kernels, and the samplers that kernels take. */
#pragma once

#include "api/memory.h"
#include "api/texts.h"
#include "compiler/program.h"

struct _cl_program {
    Object object;
    char *source;  /* NULL if it came from a binary or from linking */
    Program *code; /* NULL exactly if the type is CL_PROGRAM_BINARY_TYPE_NONE */
    cl_program_binary_type type;
    cl_build_status status;
    char *options, *log;
    Texts texts;
    bool has_had_kernel;
    size_t kernel_count; /* of the kernel objects that use its code */
};

struct _cl_sampler {
    Object object;
    cl_bool is_normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    Properties properties;
};

/* What the application has set a parameter to. */
typedef struct {
    bool is_set;
    size_t place; /* of its bytes among the kernel's values */
    size_t local_size;
    bool is_shared_pointer; /* its bytes are then the address */

    /* A kernel does not hold its arguments. The serial tells whether this one still lives. */
    cl_mem memory;
    uint64_t serial;
} Setting;

struct _cl_kernel {
    Object object;
    cl_program program; /* held */
    const Signature *signature;
    Kernel *code;
    LogKernel *logged; /* NULL unless the application is being checked */
    Setting *settings;
    uint8_t *values;
    size_t values_size;
    bool has_indirect_pointers; /* into shared virtual memory */
};

/* program.c */

cl_program new_program(cl_context context);
cl_int check_executable(cl_program program);

/* sampler.c */

/* As SAMPLER_ bits. */
uint64_t sampler_bits(cl_sampler sampler);

/* kernel.c */

/* From here on, a refusal of this call names the kernel. */
void mention_kernel(cl_kernel kernel);

cl_int check_parameter(cl_kernel kernel, cl_uint index);
size_t local_memory_of(cl_kernel kernel);
unsigned sub_group_size_of(cl_kernel kernel);
