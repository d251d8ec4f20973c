/* LLVM's C interface. The library must be of the version of the user's clang, to read its bitcode,
 * so it is loaded at run time: llvm.BuildAdd() is LLVMBuildAdd(). compiler_trouble() loads it. */
#pragma once

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>

/* Each is in LLVM 14 to 19, with the same parameters. */
// clang-format off
#define LLVM_FUNCTIONS(X)                                                                          \
    X(ABISizeOfType) X(AddAttributeAtIndex) X(AddCase) X(AddFunction) X(AddIncoming)               \
    X(AppendBasicBlockInContext) X(ArrayType) X(BasicBlockAsValue) X(BuildAdd) X(BuildAlloca)      \
    X(BuildAnd) X(BuildBinOp) X(BuildBitCast) X(BuildBr) X(BuildCall2) X(BuildCast) X(BuildCondBr) \
    X(BuildExtractElement) X(BuildExtractValue) X(BuildFAdd) X(BuildFCmp) X(BuildFDiv)             \
    X(BuildFMul) X(BuildFNeg) X(BuildFPCast) X(BuildGEP2) X(BuildICmp) X(BuildInsertElement)       \
    X(BuildIntCast2) X(BuildIsNotNull) X(BuildIsNull) X(BuildLoad2) X(BuildMemCpy) X(BuildMemSet)  \
    X(BuildMul) X(BuildNeg) X(BuildNot) X(BuildOr) X(BuildPhi) X(BuildRetVoid)                     \
    X(BuildSExtOrBitCast) X(BuildSelect) X(BuildShl) X(BuildShuffleVector) X(BuildStore)           \
    X(BuildSub) X(BuildSwitch) X(BuildTrunc) X(BuildTruncOrBitCast) X(BuildXor) X(BuildZExt)       \
    X(BuildZExtOrBitCast) X(CloneModule) X(ConstAllOnes) X(ConstBitCast) X(ConstInt)               \
    X(ConstIntGetSExtValue) X(ConstIntGetZExtValue) X(ConstIntToPtr) X(ConstNull) X(ConstReal)     \
    X(ConstVector) X(ConsumeError) X(ContextCreate) X(ContextDispose)                              \
    X(ContextSetDiagnosticHandler) X(CountIncoming) X(CountParams) X(CountStructElementTypes)      \
    X(CreateBuilderInContext) X(CreateEnumAttribute) X(CreateMCJITCompilerForModule)               \
    X(CreateMemoryBufferWithMemoryRangeCopy) X(CreatePassBuilderOptions) X(CreateStringAttribute)  \
    X(DIFileGetFilename) X(DILocationGetColumn) X(DILocationGetInlinedAt) X(DILocationGetLine)     \
    X(DILocationGetScope) X(DIScopeGetFile) X(DITypeGetName) X(DITypeGetOffsetInBits)              \
    X(DITypeGetSizeInBits) X(DeleteBasicBlock) X(DisposeBuilder) X(DisposeExecutionEngine)         \
    X(DisposeMemoryBuffer) X(DisposeMessage) X(DisposeModule) X(DisposePassBuilderOptions)         \
    X(DisposeValueMetadataEntries) X(DoubleTypeInContext) X(FloatTypeInContext) X(FunctionType)    \
    X(GetAlignment) X(GetAllocatedType) X(GetArrayLength) X(GetAsString) X(GetBasicBlockName)      \
    X(GetBasicBlockTerminator) X(GetBufferSize) X(GetBufferStart) X(GetCallSiteEnumAttribute)      \
    X(GetCalledValue) X(GetCondition) X(GetConstOpcode) X(GetDiagInfoDescription)                  \
    X(GetDiagInfoSeverity) X(GetElementAsConstant) X(GetElementType) X(GetEnumAttributeAtIndex)    \
    X(GetEnumAttributeKindForName) X(GetEnumAttributeValue) X(GetExecutionEngineTargetMachine)     \
    X(GetFCmpPredicate) X(GetFirstBasicBlock) X(GetFirstFunction) X(GetFirstGlobal)                \
    X(GetFirstInstruction) X(GetFirstUse) X(GetFunctionAddress) X(GetFunctionCallConv)             \
    X(GetGEPSourceElementType) X(GetHostCPUFeatures) X(GetHostCPUName) X(GetICmpPredicate)         \
    X(GetIncomingBlock) X(GetIndices) X(GetInitializer) X(GetInsertBlock) X(GetInstructionOpcode)  \
    X(GetInstructionParent) X(GetIntTypeWidth) X(GetIntrinsicDeclaration) X(GetLastBasicBlock)     \
    X(GetMDKindIDInContext) X(GetMDNodeNumOperands) X(GetMDNodeOperands) X(GetMDString)            \
    X(GetMaskValue) X(GetMetadata) X(GetMetadataKind) X(GetModuleContext) X(GetModuleDataLayout)   \
    X(GetNamedFunction) X(GetNamedGlobal) X(GetNamedMetadataNumOperands)                           \
    X(GetNamedMetadataOperands) X(GetNextBasicBlock) X(GetNextFunction) X(GetNextGlobal)           \
    X(GetNextInstruction) X(GetNextUse) X(GetNumArgOperands) X(GetNumMaskElements)                 \
    X(GetNumOperands) X(GetNumSuccessors) X(GetOperand) X(GetOrdering) X(GetParam)                 \
    X(GetPointerAddressSpace) X(GetPreviousBasicBlock) X(GetPreviousInstruction)                   \
    X(GetStringAttributeAtIndex) X(GetStringAttributeValue) X(GetStructName) X(GetSuccessor)       \
    X(GetTarget) X(GetTypeAttributeValue) X(GetTypeContext) X(GetTypeKind) X(GetUser)              \
    X(GetValueName2) X(GetVectorSize) X(GlobalCopyAllMetadata) X(GlobalGetValueType)               \
    X(InitializeMCJITCompilerOptions) X(InstructionEraseFromParent) X(InstructionGetDebugLoc)      \
    X(IntTypeInContext) X(IsAAllocaInst) X(IsAArgument) X(IsAConstantDataSequential)               \
    X(IsAConstantExpr) X(IsAConstantInt) X(IsAConstantVector) X(IsAFunction) X(IsAGlobalVariable)  \
    X(IsAInlineAsm) X(IsAInstruction) X(IsATerminatorInst) X(IsConditional) X(IsConstant)          \
    X(IsDeclaration) X(IsGlobalConstant) X(IsNull) X(IsPoison) X(IsUndef) X(LinkModules2)          \
    X(LookupIntrinsicID) X(MDNodeInContext2) X(MDStringInContext2) X(MetadataAsValue)              \
    X(ModuleCreateWithNameInContext) X(MoveBasicBlockAfter) X(OffsetOfElement)                     \
    X(ParseBitcodeInContext2) X(PointerType) X(PositionBuilderAtEnd) X(PositionBuilderBefore)      \
    X(RemoveEnumAttributeAtIndex) X(RemoveModule) X(ReplaceAllUsesWith) X(RunPasses)               \
    X(SetAlignment) X(SetComdat) X(SetCurrentDebugLocation2) X(SetGlobalConstant) X(SetLinkage)    \
    X(SetMetadata) X(SetOperand) X(SizeOfTypeInBits) X(StoreSizeOfType) X(StructGetTypeAtIndex)    \
    X(StructTypeInContext) X(TypeOf) X(ValueAsMetadata) X(ValueMetadataEntriesGetKind)             \
    X(ValueMetadataEntriesGetMetadata) X(VectorType) X(VerifyFunction) X(VoidTypeInContext)        \
    X(WriteBitcodeToMemoryBuffer)
// clang-format on

/* The functions that replace some of these are too new for LLVM 14. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
typedef struct {
#define FIELD(name) __typeof__(LLVM##name) *name; // NOLINT(bugprone-macro-parentheses)
    LLVM_FUNCTIONS(FIELD)
#undef FIELD
} Llvm;
#pragma GCC diagnostic pop

extern Llvm llvm;
