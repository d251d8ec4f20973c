/* Reads a kernel's parameters and attributes from the metadata that clang attaches to it. */
#include "compiler/unit.h"

static const struct {
    const char *name;
    cl_mem_object_type type;
} image_types[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D},
};

static const cl_kernel_arg_address_qualifier addresses[] = {
    [SPACE_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
    [SPACE_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
    [SPACE_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
    [SPACE_PRIVATE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
};

static char *text_at(Ir function, const char *list, unsigned index)
{
    IrList texts = ir_metadata_operands(ir_metadata(function, list));
    unsigned length = 0;
    const char *text = index < texts.count ? llvm.GetMDString(texts.at[index], &length) : NULL;

    free(texts.at);
    return format_text("%.*s", (int)length, text ? text : "");
}

static void read_numbers(Ir function, const char *list, size_t *numbers, size_t count)
{
    IrList operands = ir_metadata_operands(ir_metadata(function, list));

    for (size_t i = 0; i < LESSER(count, operands.count); i++)
        numbers[i] = llvm.ConstIntGetZExtValue(operands.at[i]);
    free(operands.at);
}

IrType parameter_by_value(Ir function, unsigned index)
{
    static const char name[] = "byval";
    LLVMAttributeRef attribute = llvm.GetEnumAttributeAtIndex(
        function, index + 1, llvm.GetEnumAttributeKindForName(name, strlen(name)));
    return attribute ? llvm.GetTypeAttributeValue(attribute) : NULL;
}

static void read_qualifiers(Ir function, unsigned index, Parameter *parameter)
{
    char *access = text_at(function, "kernel_arg_access_qual", index);
    char *qualifiers = text_at(function, "kernel_arg_type_qual", index);

    parameter->access = CL_KERNEL_ARG_ACCESS_NONE;
    if (strcmp(access, "read_only") == 0)
        parameter->access = CL_KERNEL_ARG_ACCESS_READ_ONLY;
    if (strcmp(access, "write_only") == 0)
        parameter->access = CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    if (strcmp(access, "read_write") == 0)
        parameter->access = CL_KERNEL_ARG_ACCESS_READ_WRITE;

    if (strstr(qualifiers, "const"))
        parameter->qualifiers |= CL_KERNEL_ARG_TYPE_CONST;
    if (strstr(qualifiers, "restrict"))
        parameter->qualifiers |= CL_KERNEL_ARG_TYPE_RESTRICT;
    if (strstr(qualifiers, "volatile"))
        parameter->qualifiers |= CL_KERNEL_ARG_TYPE_VOLATILE;
    if (strstr(qualifiers, "pipe"))
        parameter->qualifiers |= CL_KERNEL_ARG_TYPE_PIPE;
    free(access);
    free(qualifiers);
}

static Parameter read_parameter(Ir function, unsigned index, LLVMTargetDataRef layout)
{
    IrType type = llvm.TypeOf(llvm.GetParam(function, index));
    IrType by_value = parameter_by_value(function, index);
    char *base_type = text_at(function, "kernel_arg_base_type", index);
    Parameter parameter = {
        .kind = PARAMETER_VALUE,
        .size = sizeof(Pointer),
        .name = text_at(function, "kernel_arg_name", index),
        .type_name = text_at(function, "kernel_arg_type", index),
        .base_type_name = base_type,
        .address = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    };

    read_qualifiers(function, index, &parameter);
    for (size_t i = 0; i < COUNT_OF(image_types); i++) {
        if (strcmp(base_type, image_types[i].name) == 0)
            parameter.image_type = image_types[i].type;
    }

    if (by_value || !ir_is_handle(type)) {
        parameter.size = llvm.ABISizeOfType(layout, by_value ? by_value : type);
    } else if (parameter.image_type) {
        parameter.kind = PARAMETER_IMAGE;
        parameter.address = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    } else if (strcmp(base_type, "sampler_t") == 0) {
        parameter.kind = PARAMETER_SAMPLER;
    } else if (strchr(base_type, '*') && !(parameter.qualifiers & CL_KERNEL_ARG_TYPE_PIPE)) {
        parameter.kind = ir_space(type) == SPACE_LOCAL ? PARAMETER_LOCAL : PARAMETER_BUFFER;
        parameter.address = addresses[ir_space(type)];
    } else {
        parameter.kind = PARAMETER_OTHER;
    }
    return parameter;
}

static bool needs_uniform_groups(Ir function)
{
    static const char name[] = "uniform-work-group-size";
    LLVMAttributeRef attribute =
        llvm.GetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    unsigned length = 0;

    return attribute && starts_with(llvm.GetStringAttributeValue(attribute, &length), "true");
}

Signature signature_read(Ir function, LLVMTargetDataRef layout)
{
    size_t sub_group_size = 0;
    Signature signature = {
        .name = format_text("%s", ir_name(function)),
        .parameter_count = llvm.CountParams(function),
        .needs_uniform_groups = needs_uniform_groups(function),
    };

    signature.parameters = NEW(Parameter, signature.parameter_count);
    for (unsigned i = 0; i < signature.parameter_count; i++)
        signature.parameters[i] = read_parameter(function, i, layout);
    read_numbers(function, "reqd_work_group_size", signature.required_size, 3);
    read_numbers(function, "work_group_size_hint", signature.size_hint, 3);
    read_numbers(function, "intel_reqd_sub_group_size", &sub_group_size, 1);
    signature.required_sub_group_size = sub_group_size;
    return signature;
}

void signature_free(Signature *signature)
{
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        free(signature->parameters[i].name);
        free(signature->parameters[i].type_name);
        free(signature->parameters[i].base_type_name);
    }
    free(signature->parameters);
    free(signature->name);
}
