/* Makes machine code. Most launches of a test suite are over in less time than optimising takes, so
 * a kernel is first compiled as quickly as LLVM can, and again once it has run for a while. */
#include "compiler/unit.h"

enum {
    /* Optimising takes about this many times as long as the first compilation. Past so many sites,
     * LLVM's register allocator makes that grow with the square of their number. */
    COST_OF_OPTIMISING = 4,
    SITES_OF_LARGE_KERNEL = 1500,

    /* A value may be spilled more than once, and LLVM makes values of its own. */
    SPILLS_PER_VALUE = 4,
};

bool run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef target)
{
    LLVMPassBuilderOptionsRef options = llvm.CreatePassBuilderOptions();
    LLVMErrorRef error = llvm.RunPasses(module, passes, target, options);

    llvm.DisposePassBuilderOptions(options);
    if (error)
        llvm.ConsumeError(error);
    return !error;
}

static void set_text_attribute(Ir function, const char *name, const char *value)
{
    LLVMContextRef context = llvm.GetTypeContext(llvm.TypeOf(function));
    llvm.AddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        llvm.CreateStringAttribute(context, name, strlen(name), value, strlen(value)));
}

static void aim_at_host(Ir function)
{
    static char *processor;
    static char *features;

    if (!processor) {
        processor = llvm.GetHostCPUName();
        features = llvm.GetHostCPUFeatures();
    }
    set_text_attribute(function, "target-cpu", processor);
    set_text_attribute(function, "target-features", features);
    set_text_attribute(function, "prefer-vector-width", "256");
    set_text_attribute(function, "min-legal-vector-width", "0");
}

/* More than the function's frame can take, since fibers have no guard pages. */
static size_t stack_bound(Ir function, LLVMTargetDataRef layout)
{
    size_t bytes = 0;

    EACH_INSTRUCTION (instruction, function) {
        IrType type = llvm.TypeOf(instruction);
        if (ir_opcode(instruction) == LLVMAlloca)
            bytes += llvm.ABISizeOfType(layout, llvm.GetAllocatedType(instruction)) +
                     llvm.GetAlignment(instruction);
        else if (llvm.GetTypeKind(type) != LLVMVoidTypeKind)
            bytes +=
                SPILLS_PER_VALUE * GREATER(llvm.ABISizeOfType(layout, type), 8 * ir_lanes(type));
    }
    return bytes;
}

static void compile(Unit *unit, int tier)
{
    LLVMModuleRef module = translate(unit, tier);
    Ir function = llvm.GetNamedFunction(module, ENTRY_NAME);
    struct LLVMMCJITCompilerOptions options;
    char *message = NULL;

    if (!unit->kernel.lacks && llvm.VerifyFunction(function, LLVMReturnStatusAction))
        unit_lacks(unit, NULL, "a construct that it translates wrongly, which is a bug in clvet");
    if (unit->kernel.lacks) {
        llvm.DisposeModule(module);
        return;
    }
    aim_at_host(function);

    llvm.InitializeMCJITCompilerOptions(&options, sizeof options);
    options.OptLevel = tier == TIER_FAST;
    options.EnableFastISel = tier == TIER_QUICK;
    if (llvm.CreateMCJITCompilerForModule(&unit->engines[tier], module, &options, sizeof options,
                                          &message)) {
        unit_lacks(unit, NULL, "a compiler for this machine (%s)", message);
        llvm.DisposeMessage(message);
        return;
    }
    if (tier == TIER_QUICK)
        unit->kernel.stack_bytes = stack_bound(function, llvm.GetModuleDataLayout(module));
    else
        run_passes(module,
                   "function(sroa,early-cse<memssa>,instsimplify,simplifycfg,loop-mssa(licm),adce)",
                   llvm.GetExecutionEngineTargetMachine(unit->engines[tier]));
    unit->entries[tier] = (Entry)llvm.GetFunctionAddress(unit->engines[tier], ENTRY_NAME);
    if (!unit->entries[tier])
        unit_lacks(unit, NULL, "a compiler for this machine");

    /* The engine keeps the code, and has no more use for the IR. */
    llvm.RemoveModule(unit->engines[tier], module, &module, &message);
    llvm.DisposeModule(module);
}

static double seconds_to_optimise(const Unit *unit)
{
    double size = GREATER((double)unit->kernel.sites.count / SITES_OF_LARGE_KERNEL, 1);
    return COST_OF_OPTIMISING * unit->seconds_compiling * size * size;
}

Entry jit_entry(Kernel *kernel)
{
    Unit *unit = (Unit *)kernel;

    if (!unit->entries[TIER_QUICK] && !kernel->lacks) {
        double start = seconds_now();
        compile(unit, TIER_QUICK);
        unit->seconds_compiling = seconds_now() - start;
    }
    if (!unit->entries[TIER_FAST] && !kernel->lacks &&
        kernel->seconds_running > seconds_to_optimise(unit))
        compile(unit, TIER_FAST);

    if (kernel->lacks)
        return NULL;
    coverage_touch(unit->program->coverage);
    return unit->entries[TIER_FAST] ? unit->entries[TIER_FAST] : unit->entries[TIER_QUICK];
}
