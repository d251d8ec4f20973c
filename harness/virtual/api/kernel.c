/* Kernel objects and their arguments. */
#include "api/kernel.h"

#include "api/check/launches.h"
#include "api/check/progress.h"
#include "api/platform.h"

size_t local_memory_of(cl_kernel kernel)
{
    size_t size = kernel_local_bytes(kernel->code);

    for (unsigned i = 0; i < kernel->signature->parameter_count; i++)
        size = capped_sum(size, kernel->settings[i].local_size);
    return size;
}

static void destroy_kernel(void *object)
{
    cl_kernel kernel = object;

    free(kernel->settings);
    free(kernel->values);
    kernel->program->kernel_count--;
    let_go(kernel->program);
}

static cl_kernel new_kernel(cl_program program, const Signature *signature, Kernel *code)
{
    cl_kernel kernel =
        new_object(HANDLE_KERNEL, sizeof *kernel, program->object.context, destroy_kernel);

    hold(program);
    program->kernel_count++;
    kernel->program = program;
    kernel->signature = signature;
    kernel->code = code;
    kernel->logged = is_checking() ? logged_kernel(signature->name) : NULL;
    if (kernel->logged && !kernel->logged->is_checked)
        kernel_leave_unchecked(code);
    if (!program->has_had_kernel)
        expect_exit();
    program->has_had_kernel = true;
    kernel->settings = NEW(Setting, signature->parameter_count);
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        size_t size = GREATER(signature->parameters[i].size, sizeof(uint64_t));
        kernel->settings[i].place = kernel->values_size;
        kernel->values_size += round_up(size, _Alignof(max_align_t));
    }
    kernel->values = NEW(uint8_t, kernel->values_size);
    return kernel;
}

static cl_kernel kernel_at(cl_program program, size_t index)
{
    return new_kernel(program, program_signature(program->code, index),
                      program_kernel(program->code, index));
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    ENTER_WITH(error);
    TRY_OR_NULL(check_executable(program));
    REQUIRE_OR_NULL(name, CL_INVALID_VALUE, "the name is null");
    for (size_t i = 0; i < program_kernel_count(program->code); i++) {
        if (strcmp(program_signature(program->code, i)->name, name) == 0)
            return kernel_at(program, i);
    }
    refuse_in_detail(CL_INVALID_KERNEL_NAME, "the program has no kernel of this name", "'%s'",
                     name);
    return NULL;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                cl_uint *count_out)
{
    ENTER();
    TRY(check_executable(program));

    const size_t count = program_kernel_count(program->code);
    REQUIRE(!kernels || room >= count, CL_INVALID_VALUE, "the answer does not fit");
    for (size_t i = 0; kernels && i < count; i++)
        kernels[i] = kernel_at(program, i);
    if (count_out)
        *count_out = (cl_uint)count;
    return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int *error)
{
    ENTER_WITH(error);
    TRY_OR_NULL(check_handle(kernel, HANDLE_KERNEL));

    cl_kernel clone = new_kernel(kernel->program, kernel->signature, kernel->code);
    memcpy(clone->settings, kernel->settings, kernel->signature->parameter_count * sizeof(Setting));
    memcpy(clone->values, kernel->values, kernel->values_size);
    clone->has_indirect_pointers = kernel->has_indirect_pointers;
    return clone;
}

static cl_int check_image_argument(const Parameter *parameter, cl_mem image)
{
    REQUIRE(image->type == parameter->image_type, CL_INVALID_MEM_OBJECT,
            "the image is of another type than the parameter");
    REQUIRE(parameter->access != CL_KERNEL_ARG_ACCESS_READ_ONLY ||
                !(image->flags & CL_MEM_WRITE_ONLY),
            CL_INVALID_ARG_VALUE, "the parameter is read_only, and the image write-only");
    REQUIRE(parameter->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY ||
                !(image->flags & CL_MEM_READ_ONLY),
            CL_INVALID_ARG_VALUE, "the parameter is write_only, and the image read-only");
    return CL_SUCCESS;
}

static cl_int set_memory(cl_kernel kernel, const Parameter *parameter, Setting *setting,
                         const void *value)
{
    cl_mem memory = NULL;

    if (value)
        memcpy(&memory, value, sizeof(cl_mem));
    if (parameter->kind == PARAMETER_IMAGE) {
        REQUIRE(value, CL_INVALID_ARG_VALUE, "the value is null");
        TRY(check_image(memory, kernel->object.context));
        TRY(check_image_argument(parameter, memory));
    } else if (memory) {
        TRY(check_buffer(memory, kernel->object.context));
    }
    setting->memory = memory;
    setting->serial = memory ? memory->object.serial : 0;
    setting->is_shared_pointer = false;
    return CL_SUCCESS;
}

static cl_int set_sampler(cl_kernel kernel, const Setting *setting, const void *value)
{
    cl_sampler sampler;

    REQUIRE(value, CL_INVALID_ARG_VALUE, "the value is null");
    memcpy(&sampler, value, sizeof(cl_sampler));
    TRY(check_member(sampler, HANDLE_SAMPLER, kernel->object.context));

    uint64_t bits = sampler_bits(sampler);
    memcpy(kernel->values + setting->place, &bits, sizeof bits);
    return CL_SUCCESS;
}

static bool is_wide_number(const Parameter *parameter)
{
    const char *type = parameter->base_type_name;

    return strcmp(type, "long") == 0 || strcmp(type, "ulong") == 0 || strcmp(type, "double") == 0 ||
           strstr(type, "ext_vector_type");
}

/* A value comes with no type, only bytes. But no number is a buffer's handle by chance. A struct is
 * left out, since its padding may hold anything. */
static void check_for_handle(const Parameter *parameter, const void *value)
{
    const void *handle = NULL;

    if (!is_checking() || parameter->size != sizeof handle)
        return;
    memcpy(&handle, value, sizeof handle);
    if (!is_handle(handle, HANDLE_MEMORY) || !is_wide_number(parameter))
        return;

    const Origin origin = origin_of_call();
    report_host(&(HostFinding){.fault = HOST_HANDLE_AS_VALUE,
                               .parties = {{.origin = &origin}},
                               .details = parameter->name});
}

void mention_kernel(cl_kernel kernel)
{
    if (kernel->logged)
        current_call()->kernel = kernel->logged->name;
}

cl_int check_parameter(cl_kernel kernel, cl_uint index)
{
    TRY(check_handle(kernel, HANDLE_KERNEL));
    mention_kernel(kernel);
    REQUIRE_IN_DETAIL(index < kernel->signature->parameter_count, CL_INVALID_ARG_INDEX,
                      "the kernel has no such parameter", "the index is %u, and it has %u", index,
                      kernel->signature->parameter_count);
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    ENTER();
    TRY(check_parameter(kernel, index));

    const Parameter *parameter = &kernel->signature->parameters[index];
    Setting *setting = &kernel->settings[index];
    switch (parameter->kind) {
    case PARAMETER_VALUE:
        REQUIRE(value, CL_INVALID_ARG_VALUE, "the value is null");
        REQUIRE_IN_DETAIL(size == parameter->size, CL_INVALID_ARG_SIZE,
                          "the size is not the parameter's",
                          "'%s %s' has %zu bytes, and is given %zu", parameter->type_name,
                          parameter->name, parameter->size, size);
        check_for_handle(parameter, value);
        memcpy(kernel->values + setting->place, value, size);
        break;
    case PARAMETER_LOCAL:
        REQUIRE(!value, CL_INVALID_ARG_VALUE, "local memory takes a size, and no value");
        REQUIRE(size, CL_INVALID_ARG_SIZE, "the size of local memory is 0");
        setting->local_size = size;
        break;
    case PARAMETER_BUFFER:
    case PARAMETER_IMAGE:
        REQUIRE_IN_DETAIL(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE,
                          "the size is not that of a cl_mem", "'%s' is given %zu bytes",
                          parameter->name, size);
        TRY(set_memory(kernel, parameter, setting, value));
        break;
    case PARAMETER_SAMPLER:
        REQUIRE(size == sizeof(cl_sampler), CL_INVALID_ARG_SIZE,
                "the size is not that of a cl_sampler");
        TRY(set_sampler(kernel, setting, value));
        break;
    case PARAMETER_OTHER:
        return REFUSE_LACKING(CL_INVALID_ARG_VALUE, "pipes or queues on the device");
    }
    setting->is_set = true;
    return CL_SUCCESS;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    ENTER();
    TRY(check_parameter(kernel, index));
    REQUIRE(kernel->signature->parameters[index].kind == PARAMETER_BUFFER, CL_INVALID_ARG_VALUE,
            "the parameter is no pointer to global or constant memory");

    Setting *setting = &kernel->settings[index];
    uint64_t address = (uintptr_t)pointer;
    memcpy(kernel->values + setting->place, &address, sizeof address);
    setting->is_set = true;
    setting->is_shared_pointer = pointer != NULL;
    setting->memory = NULL;
    return CL_SUCCESS;
}

/* Every launch can reach all shared memory, so the pointers need not be kept. */
cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                           const void *value)
{
    ENTER();
    TRY(check_handle(kernel, HANDLE_KERNEL));
    if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        REQUIRE(size % sizeof(void *) == 0 && (value || !size), CL_INVALID_VALUE,
                "the value is no list of pointers");
        kernel->has_indirect_pointers = size;
        return CL_SUCCESS;
    }
    REQUIRE(name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_INVALID_VALUE,
            "there is no such setting");
    REQUIRE(value && size == sizeof(cl_bool), CL_INVALID_VALUE, "the value is no cl_bool");
    REQUIRE(!*(const cl_bool *)value, CL_INVALID_OPERATION,
            "the virtual GPU has no fine-grained shared memory");
    return CL_SUCCESS;
}
