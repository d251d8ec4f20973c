#include "base/device.h"
#include "compiler/unit.h"

/* Without a handler, LLVM ends the process at an error. */
static void keep_message(LLVMDiagnosticInfoRef diagnostic, void *context)
{
    Program *program = context;

    if (llvm.GetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *text = llvm.GetDiagInfoDescription(diagnostic);
    free(program->messages);
    program->messages = format_text("error: %s\n", text);
    llvm.DisposeMessage(text);
}

static Program *program_new(void)
{
    Program *program = NEW(Program, 1);

    program->context = llvm.ContextCreate();
    program->source = format_text("%s", "");
    llvm.ContextSetDiagnosticHandler(program->context, keep_message, program);
    return program;
}

static Build failure(BuildStatus status, Program *program, char *log)
{
    program_free(program);
    return (Build){.status = status, .log = log};
}

static Build success(Program *program, char *log)
{
    return (Build){
        .status = BUILD_DONE, .program = program, .log = log ? log : format_text("%s", "")};
}

static LLVMModuleRef parse(Program *program, LLVMMemoryBufferRef binary)
{
    return ir_parse(program->context, llvm.GetBufferStart(binary), llvm.GetBufferSize(binary));
}

static void set_binary(Program *program, const void *binary, size_t size)
{
    program->binary = llvm.CreateMemoryBufferWithMemoryRangeCopy(binary, size, "program");
}

Build program_compile(const char *source, const char *options, const Header *headers,
                      size_t header_count)
{
    if (compiler_trouble())
        return failure(BUILD_NO_COMPILER, NULL, format_text("%s\n", compiler_trouble()));

    Program *program = program_new();
    ClangJob job;
    ClangResult compiled = clang_begin(&job, options, headers, header_count);
    if (compiled.status == BUILD_DONE)
        compiled = compile_restored(&job, without_byte_order_mark(source), program->context);
    clang_end(&job);
    if (compiled.status != BUILD_DONE)
        return failure(compiled.status, program, compiled.log);

    set_binary(program, compiled.output, compiled.size);
    free(compiled.output);
    free(program->source);
    program->source = format_text("%s", source);
    return success(program, compiled.log);
}

Build program_load(const void *binary, size_t size)
{
    if (compiler_trouble())
        return failure(BUILD_NO_COMPILER, NULL, format_text("%s\n", compiler_trouble()));

    Program *program = program_new();
    set_binary(program, binary, size);
    program->module = parse(program, program->binary);
    if (!program->module || !starts_with(llvm.GetTarget(program->module), "spir64"))
        return failure(BUILD_FAILED, program,
                       format_text("error: this is no binary of the virtual GPU\n"));
    return success(program, NULL);
}

const void *program_binary(const Program *program, size_t *size)
{
    *size = llvm.GetBufferSize(program->binary);
    return llvm.GetBufferStart(program->binary);
}

/* Built-in functions are mangled, or have reserved names. */
static const char *undefined_symbol(LLVMModuleRef module)
{
    EACH_FUNCTION (function, module) {
        const char *name = ir_name(function);
        if (llvm.IsDeclaration(function) && llvm.GetFirstUse(function) &&
            !starts_with(name, "_Z") && !starts_with(name, "__") && !starts_with(name, "llvm.") &&
            strcmp(name, BAD_SUBSCRIPT) != 0 && strcmp(name, "printf") != 0)
            return name;
    }
    EACH_GLOBAL (global, module) {
        if (llvm.IsDeclaration(global) && llvm.GetFirstUse(global))
            return ir_name(global);
    }
    return NULL;
}

/* Returns the complaint about the first table that does not fit in constant memory, or NULL. */
static char *oversized_constant(LLVMModuleRef module)
{
    const unsigned long long most = the_device()->constant_memory;

    EACH_GLOBAL (global, module) {
        if (llvm.IsDeclaration(global) || ir_space(llvm.TypeOf(global)) != SPACE_CONSTANT)
            continue;
        unsigned long long size =
            llvm.ABISizeOfType(llvm.GetModuleDataLayout(module), llvm.GlobalGetValueType(global));
        if (size > most)
            return format_text("error: '%s' needs %llu bytes of constant memory, but the limit is "
                               "%llu\n",
                               ir_name(global), size, most);
    }
    return NULL;
}

/* The newest of those that were linked. */
static unsigned language_of(LLVMModuleRef module)
{
    IrList versions = ir_named_metadata(module, "opencl.ocl.version");
    unsigned language = 0;

    for (size_t i = 0; i < versions.count; i++) {
        IrList parts = ir_metadata_operands(versions.at[i]);
        unsigned own = 100 * llvm.ConstIntGetZExtValue(parts.at[0]) +
                       10 * llvm.ConstIntGetZExtValue(parts.at[1]);
        language = GREATER(language, own);
        free(parts.at);
    }
    free(versions.at);
    return language;
}

static bool link_in(Program *program, const Program *part)
{
    LLVMModuleRef module = parse(program, part->binary);
    char *source = format_text("%s\n%s", program->source, part->source);

    free(program->source);
    program->source = source;
    if (module && program->module)
        return !llvm.LinkModules2(program->module, module);
    if (module)
        program->module = module;
    return module;
}

Build program_link(Program *const *programs, size_t count, bool as_library)
{
    Program *program = program_new();

    for (size_t i = 0; i < count; i++) {
        if (!link_in(program, programs[i]))
            return failure(
                BUILD_FAILED, program,
                format_text("%s", program->messages ? program->messages : "error: cannot link\n"));
    }
    if (count == 1) {
        size_t size = 0;
        const void *binary = program_binary(programs[0], &size);
        set_binary(program, binary, size);
    } else {
        program->binary = llvm.WriteBitcodeToMemoryBuffer(program->module);
    }
    if (as_library)
        return success(program, NULL);

    const char *undefined = undefined_symbol(program->module);
    if (undefined)
        return failure(
            BUILD_FAILED, program,
            format_text("error: '%s' is declared and used, but never defined\n", undefined));

    char *complaint = oversized_constant(program->module);
    if (complaint)
        return failure(BUILD_FAILED, program, complaint);

    /* From here on, only the lines are needed of the debug information. */
    named_padding_find(program);
    if (!run_passes(program->module, "strip-nonlinetable-debuginfo", NULL))
        program->lacks = format_text("this version of LLVM");

    program->language = language_of(program->module);
    EACH_FUNCTION (function, program->module) {
        if (llvm.GetFunctionCallConv(function) == LLVMSPIRKERNELCallConv &&
            !llvm.IsDeclaration(function))
            APPEND(program->signatures,
                   signature_read(function, llvm.GetModuleDataLayout(program->module)));
    }
    program->units = NEW(Unit *, program->signatures.count);
    globals_create(program);
    return success(program, NULL);
}

void program_free(Program *program)
{
    if (!program)
        return;
    for (size_t i = 0; i < program->signatures.count; i++) {
        unit_free(program->units[i]);
        signature_free(&program->signatures.at[i]);
    }
    for (size_t i = 0; i < program->storages.count; i++) {
        free(program->storages.at[i].bytes);
        free(program->storages.at[i].unwritten);
    }
    for (size_t i = 0; i < program->named_padding.count; i++)
        free(program->named_padding.at[i].struct_name);
    if (program->binary)
        llvm.DisposeMemoryBuffer(program->binary);
    coverage_release(program->coverage);
    llvm.ContextDispose(program->context);
    free(program->signatures.at);
    free(program->units);
    free(program->storages.at);
    free(program->named_padding.at);
    free(program->messages);
    free(program->source);
    free(program->lacks);
    free(program);
}

size_t program_kernel_count(const Program *program)
{
    return program->signatures.count;
}

const Signature *program_signature(const Program *program, size_t index)
{
    return &program->signatures.at[index];
}

Kernel *program_kernel(Program *program, size_t index)
{
    if (!program->units[index])
        program->units[index] = unit_new(program, &program->signatures.at[index]);
    return &program->units[index]->kernel;
}
