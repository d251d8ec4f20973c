#include "compiler/restore/restore.h"

static ClangResult compile_annotated(const ClangJob *job, const char *more, const char *source)
{
    char *annotated = annotate_members(source);
    ClangResult result = clang_compile(job, more, annotated);

    free(annotated);
    /* The log of a source that ends too soon would show our pragma, and not the source's end. */
    if (result.status == BUILD_FAILED && strstr(result.log, "pragma clang attribute")) {
        clang_result_free(&result);
        result = clang_compile(job, more, source);
    }
    return result;
}

static LLVMModuleRef module_of(const ClangResult *result, LLVMContextRef context)
{
    LLVMModuleRef module =
        result->status == BUILD_DONE ? ir_parse(context, result->output, result->size) : NULL;

    if (module)
        restore_members(module);
    return module;
}

/* Subscripts cost another run of clang, which only a source with a suspect one has to pay for. */
static LLVMModuleRef with_subscripts(const ClangJob *job, const char *source,
                                     LLVMContextRef context)
{
    ClangResult result = compile_annotated(job, SUBSCRIPT_OPTIONS, source);
    LLVMModuleRef module = module_of(&result, context);

    clang_result_free(&result);
    if (module)
        restore_subscripts(module);
    return module;
}

ClangResult compile_restored(const ClangJob *job, const char *source, LLVMContextRef context)
{
    ClangResult result = compile_annotated(job, "", source);
    if (result.status != BUILD_DONE)
        return result;

    LLVMModuleRef module = module_of(&result, context);
    if (module && may_hide_bad_subscript(module, result.log)) {
        llvm.DisposeModule(module);
        module = with_subscripts(job, source, context);
    }
    bool is_restored = module && (job->wraps || restore_vector_signs(module, job, source));

    if (is_restored) {
        LLVMMemoryBufferRef binary = llvm.WriteBitcodeToMemoryBuffer(module);
        free(result.output);
        result.size = llvm.GetBufferSize(binary);
        result.output = memcpy(NEW(char, result.size), llvm.GetBufferStart(binary), result.size);
        llvm.DisposeMemoryBuffer(binary);
        if (job->is_quiet)
            result.log[0] = '\0';
    } else {
        clang_result_free(&result);
        result =
            (ClangResult){.status = BUILD_NO_COMPILER,
                          .log = format_text(
                              module ? "%s did not tell which of the program's vectors are signed\n"
                                     : "%s wrote no bitcode that its LLVM can read\n",
                              the_clang()->path)};
    }
    if (module)
        llvm.DisposeModule(module);
    return result;
}
