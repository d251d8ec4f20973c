/* Keeps each kernel's arguments. OpenCL lets only one thread at a time use a kernel, so the lock is
 * for the table alone. */
#include "layer.h"

static Table kernels;

Kernel *kernel_find(cl_kernel handle)
{
    lock();
    Kernel *kernel = table_find(&kernels, (uintptr_t)handle);
    unlock();
    return kernel;
}

cl_mem argument_memory(const Argument *argument)
{
    bool is_memory = argument->space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                     argument->space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    if (!is_memory || !argument->value || argument->size != sizeof(cl_mem))
        return NULL;
    return *(cl_mem *)argument->value;
}

static void describe(cl_kernel handle, cl_uint index, Argument *argument)
{
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_kernel_arg_access_qualifier access = 0;

    NEXT(clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof argument->space,
         &argument->space, NULL);
    NEXT(clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
         &qualifiers, NULL);
    NEXT(clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
         NULL);
    argument->is_const = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) ||
                         access == CL_KERNEL_ARG_ACCESS_READ_ONLY ||
                         argument->space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
}

/* A new kernel may have the address of an old one. */
static Kernel *note_kernel(cl_kernel handle)
{
    cl_program program = NULL;

    lock();
    Kernel *kernel = table_at(&kernels, (uintptr_t)handle, sizeof *kernel);
    unlock();
    if (!kernel)
        return NULL;
    for (cl_uint i = 0; i < kernel->count; i++)
        free(kernel->arguments[i].value);
    free(kernel->arguments);

    *kernel = (Kernel){.name = "?"};
    NEXT(clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME, sizeof kernel->name, kernel->name, NULL);
    NEXT(clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof kernel->count, &kernel->count, NULL);
    NEXT(clGetKernelInfo, handle, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    kernel->arguments = calloc(kernel->count + 1, sizeof(Argument));
    kernel->count = kernel->arguments ? kernel->count : 0;
    kernel->recipe = recipe_of(program);
    for (cl_uint i = 0; i < kernel->count; i++)
        describe(handle, i, &kernel->arguments[i]);
    return kernel;
}

static void assign(Kernel *kernel, cl_uint index, size_t size, const void *value, ArgumentKind kind)
{
    if (!kernel || index >= kernel->count)
        return;
    Argument *argument = &kernel->arguments[index];
    if (!value || !argument->value || argument->size != size) {
        free(argument->value);
        argument->value = value ? malloc(size) : NULL;
    }
    if (argument->value)
        memcpy(argument->value, value, size);
    argument->size = size;
    argument->kind = value && !argument->value ? ARGUMENT_UNSEEN : kind;
}

void kernel_set_pointer(cl_kernel handle, cl_uint index, bool is_null)
{
    assign(kernel_find(handle), index, sizeof(void *), NULL,
           is_null ? ARGUMENT_PLAIN : ARGUMENT_POINTER);
}

static cl_kernel CL_API_CALL create(cl_program program, const char *name, cl_int *code)
{
    cl_kernel handle = NEXT(clCreateKernel, program, name, code);
    note_kernel(handle);
    return handle;
}

static cl_int CL_API_CALL create_all(cl_program program, cl_uint room, cl_kernel *handles,
                                     cl_uint *made)
{
    cl_uint count = 0;
    cl_int code = NEXT(clCreateKernelsInProgram, program, room, handles, made ? made : &count);

    for (cl_uint i = 0; code == CL_SUCCESS && handles && i < (made ? *made : count); i++)
        note_kernel(handles[i]);
    return code;
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel original, cl_int *code)
{
    cl_kernel handle = NEXT(clCloneKernel, original, code);
    const Kernel *from = kernel_find(original);
    Kernel *kernel = note_kernel(handle);

    for (cl_uint i = 0; from && i < from->count; i++)
        assign(kernel, i, from->arguments[i].size, from->arguments[i].value,
               from->arguments[i].kind);
    if (from && kernel)
        kernel->follows_pointers = from->follows_pointers;
    return handle;
}

static cl_int CL_API_CALL set_argument(cl_kernel handle, cl_uint index, size_t size,
                                       const void *value)
{
    cl_int code = NEXT(clSetKernelArg, handle, index, size, value);
    if (code == CL_SUCCESS)
        assign(kernel_find(handle), index, size, value, ARGUMENT_PLAIN);
    return code;
}

static cl_int CL_API_CALL set_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    cl_int code = NEXT(clSetKernelArgSVMPointer, handle, index, pointer);
    if (code == CL_SUCCESS)
        kernel_set_pointer(handle, index, pointer == NULL);
    return code;
}

static cl_int CL_API_CALL set_execution(cl_kernel handle, cl_kernel_exec_info what, size_t size,
                                        const void *value)
{
    cl_int code = NEXT(clSetKernelExecInfo, handle, what, size, value);
    Kernel *kernel = code == CL_SUCCESS ? kernel_find(handle) : NULL;

    if (!kernel || !value)
        return code;
    switch (what) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
        kernel->follows_pointers |= size > 0;
        break;
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
        kernel->follows_pointers |= *(const cl_bool *)value != CL_FALSE;
        break;
    default:
        break;
    }
    return code;
}

void kernels_hook(cl_icd_dispatch *hooks)
{
    hooks->clCreateKernel = create;
    hooks->clCreateKernelsInProgram = create_all;
    hooks->clCloneKernel = clone_kernel;
    hooks->clSetKernelArg = set_argument;
    hooks->clSetKernelArgSVMPointer = set_pointer;
    hooks->clSetKernelExecInfo = set_execution;
}
