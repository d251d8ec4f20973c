#include "worker/kernel.h"

#include <string.h>

static char *parameter_text(cl_kernel handle, cl_uint index, cl_kernel_arg_info what)
{
    size_t size = 0;
    if (clGetKernelArgInfo(handle, index, what, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    char *text = g_malloc0(size + 1);
    clGetKernelArgInfo(handle, index, what, size, text, NULL);
    return text;
}

static KernelParameter read_parameter(cl_kernel handle, cl_uint index)
{
    KernelParameter parameter = {.name = parameter_text(handle, index, CL_KERNEL_ARG_NAME),
                                 .type = parameter_text(handle, index, CL_KERNEL_ARG_TYPE_NAME)};

    clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof parameter.space,
                       &parameter.space, NULL);
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    parameter.is_image = access != CL_KERNEL_ARG_ACCESS_NONE && parameter.type &&
                         !strchr(parameter.type, '*') && !g_str_equal(parameter.type, "sampler_t");
    parameter.access = access;
    return parameter;
}

static bool is_called(const KernelParameter *parameter, const char *name)
{
    const char *known = parameter->name;
    return known &&
           (g_str_equal(known, name) || g_str_equal(parameter_name_in_source(known), name));
}

Kernel *kernel_new(cl_kernel handle, const char *name, cl_device_id device)
{
    Kernel *kernel = g_new0(Kernel, 1);
    cl_uint count = 0;

    clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    kernel->handle = handle;
    kernel->name = g_strdup(name);
    kernel->count = count;
    kernel->parameters = g_new0(KernelParameter, count);
    for (cl_uint i = 0; i < count; i++)
        kernel->parameters[i] = read_parameter(handle, i);

    clGetKernelWorkGroupInfo(handle, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof kernel->required_size, kernel->required_size, NULL);
    clGetKernelWorkGroupInfo(handle, device, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof kernel->claimed_group, &kernel->claimed_group, NULL);
    clGetKernelWorkGroupInfo(handle, device, CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof kernel->own_local_bytes, &kernel->own_local_bytes, NULL);
    return kernel;
}

void kernel_free(Kernel *kernel)
{
    for (size_t i = 0; i < kernel->count; i++) {
        g_free(kernel->parameters[i].name);
        g_free(kernel->parameters[i].type);
    }
    clReleaseKernel(kernel->handle);
    g_free(kernel->parameters);
    g_free(kernel->name);
    g_free(kernel);
}

json_t *kernel_describe(const Kernel *kernel)
{
    const size_t *size = kernel->required_size;
    json_t *parameters = json_array();

    for (size_t i = 0; i < kernel->count && kernel->parameters[i].name; i++)
        json_array_append_new(parameters, json_text(kernel->parameters[i].name));
    return json_pack("{s[III]so}", "required_size", (json_int_t)size[0], (json_int_t)size[1],
                     (json_int_t)size[2], "parameters", parameters);
}

size_t kernel_position(const Kernel *kernel, const Launch *launch, size_t i)
{
    const char *name = launch->arguments[i].name;
    if (!name)
        return i;
    size_t position = 0;
    while (position < kernel->count && !is_called(&kernel->parameters[position], name))
        position++;
    return position;
}

static ArgumentKind kind_of(const KernelParameter *parameter)
{
    if (g_str_equal(parameter->type, "sampler_t"))
        return ARGUMENT_SAMPLER;
    if (parameter->is_image)
        return ARGUMENT_BUFFER;
    if (parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return ARGUMENT_LOCAL;
    return parameter->space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? ARGUMENT_VALUE : ARGUMENT_BUFFER;
}

/* Signedness is let pass, as are a short for a half, and typedefs, which the driver does not
 * resolve. A pointer may also differ in vector width, and one to bytes may point at anything. */
static bool type_fits(const KernelParameter *parameter, const Argument *argument)
{
    g_autofree char *name = g_strndup(parameter->type, strcspn(parameter->type, "*"));
    const Type *given = argument->type.scalar;
    VectorType wanted;

    if (!given || !vector_type_find(g_strstrip(name), &wanted, NULL))
        return true;
    if (argument->kind != ARGUMENT_VALUE && (given->size == 1 || wanted.scalar->size == 1))
        return true;
    return given->size == wanted.scalar->size &&
           ((given->kind == TYPE_FLOAT) == (wanted.scalar->kind == TYPE_FLOAT) ||
            given->size == 2) &&
           (argument->kind != ARGUMENT_VALUE || wanted.lanes == argument->type.lanes);
}

static const char *image_type_name(const Image *image)
{
    static const char *const names[] = {"image2d_t", "image3d_t",       "image2d_array_t",
                                        "image1d_t", "image1d_array_t", "image1d_buffer_t"};
    return names[image->kind - CL_MEM_OBJECT_IMAGE2D];
}

static bool check_argument(const Kernel *kernel, const KernelParameter *parameter,
                           const Argument *argument, GError **error)
{
    static const char *const kinds[] = {"a buffer", "a value", "a local array", "a sampler"};
    if (!parameter->type || !parameter->name)
        return true;
    if (kind_of(parameter) != argument->kind)
        return node_fail(error, argument->node, "'%s' of %s takes %s (%s), but this is %s",
                         parameter->name, kernel->name, kinds[kind_of(parameter)], parameter->type,
                         kinds[argument->kind]);
    const Image *image = argument->buffer ? &argument->buffer->image : &(Image){0};
    if (parameter->is_image != (image->kind != 0) ||
        (image->kind && g_str_has_prefix(parameter->type, "image") &&
         !g_str_equal(parameter->type, image_type_name(image))))
        return node_fail(error, argument->node, "'%s' of %s has the type %s, but this is %s",
                         parameter->name, kernel->name, parameter->type,
                         image->kind ? image_type_name(image) : "no image");
    if (type_fits(parameter, argument))
        return true;

    g_autofree char *lanes = g_strdup_printf("%u", argument->type.lanes);
    return node_fail(error, argument->node, "'%s' of %s has the type %s, but this is %s%s%s",
                     parameter->name, kernel->name, parameter->type, argument->type.scalar->name,
                     argument->type.lanes > 1 ? lanes : "",
                     argument->kind == ARGUMENT_VALUE ? "" : "*");
}

static bool unknown_parameter(const Kernel *kernel, const Node *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < kernel->count; i++) {
        if (!kernel->parameters[i].name)
            return node_fail(error, name,
                             "this driver does not name parameters; list them in order");
        g_ptr_array_add(names, kernel->parameters[i].name);
    }
    return node_unknown(error, name, "parameter", name->text, names);
}

static bool wrong_count(const Kernel *kernel, const Step *step, GError **error)
{
    const Node *args = node_get(step->node, "args");
    g_autoptr(GString) list = g_string_new(NULL);

    for (size_t i = 0; i < kernel->count && kernel->parameters[i].name; i++)
        g_string_append_printf(list, "%s%s %s", i ? ", " : "", kernel->parameters[i].type,
                               kernel->parameters[i].name);
    return node_fail(error, args ? args : step->node, "%s(%s) takes %zu argument%s, but gets %zu",
                     kernel->name, list->str, kernel->count, kernel->count == 1 ? "" : "s",
                     step->launch.argument_count);
}

bool kernel_accepts(const Kernel *kernel, const Step *step, GError **error)
{
    const Launch *launch = &step->launch;

    for (size_t i = 0; i < launch->argument_count; i++) {
        if (launch->arguments[i].name && kernel_position(kernel, launch, i) == kernel->count)
            return unknown_parameter(kernel, node_key(node_get(step->node, "args"), i), error);
    }
    if (launch->argument_count != kernel->count)
        return wrong_count(kernel, step, error);
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (!check_argument(kernel, &kernel->parameters[kernel_position(kernel, launch, i)],
                            &launch->arguments[i], error))
            return false;
    }
    return true;
}

bool kernel_respects_images(const Kernel *kernel, const Launch *launch, Outcome *outcome)
{
    for (size_t i = 0; i < launch->argument_count; i++) {
        const KernelParameter *parameter = &kernel->parameters[kernel_position(kernel, launch, i)];
        const Buffer *image = parameter->is_image ? launch->arguments[i].buffer : NULL;
        bool writes = parameter->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        if (!image || parameter->access == CL_KERNEL_ARG_ACCESS_READ_WRITE ||
            !(image->access & (writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)))
            continue;
        Facts facts = {.kernel = kernel->name,
                       .object = image->name,
                       .access = writes ? "write_only" : "read_only",
                       .what = writes ? "read-only" : "write-only",
                       .account = parameter->name};
        outcome_add(outcome, RULE_IMAGE_ACCESS, facts);
        return false;
    }
    return true;
}
