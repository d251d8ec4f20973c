/* Small questions about LLVM's IR, answered alike for typed and for opaque pointers. */
#pragma once

#include "base/support.h"
#include "compiler/llvm.h"
#include "extension.h"

typedef LLVMValueRef Ir;
typedef LLVMTypeRef IrType;
typedef LLVMBasicBlockRef IrBlock;
typedef LIST(Ir) IrList;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_FUNCTION(function, module)                                                            \
    for (Ir function = llvm.GetFirstFunction(module); function;                                    \
         function = llvm.GetNextFunction(function))
#define EACH_GLOBAL(global, module)                                                                \
    for (Ir global = llvm.GetFirstGlobal(module); global; global = llvm.GetNextGlobal(global))
#define EACH_BLOCK(block, function)                                                                \
    for (IrBlock block = llvm.GetFirstBasicBlock(function); block;                                 \
         block = llvm.GetNextBasicBlock(block))
#define EACH_IN_BLOCK(instruction, block)                                                          \
    for (Ir instruction = llvm.GetFirstInstruction(block); instruction;                            \
         instruction = llvm.GetNextInstruction(instruction))
#define EACH_INSTRUCTION(instruction, function)                                                    \
    for (Ir instruction = ir_first(function); instruction; instruction = ir_next(instruction))
#define EACH_USE(use, value)                                                                       \
    for (LLVMUseRef use = llvm.GetFirstUse(value); use; use = llvm.GetNextUse(use))
// NOLINTEND(bugprone-macro-parentheses)

/* Returns NULL if the bytes are no bitcode. */
LLVMModuleRef ir_parse(LLVMContextRef context, const void *bitcode, size_t size);

Ir ir_first(Ir function);
Ir ir_next(Ir instruction);

/* Of an instruction or a constant expression, and 0 for any other value. */
LLVMOpcode ir_opcode(Ir value);

const char *ir_name(Ir value);
Ir ir_operand(Ir value, unsigned index);

/* The name of the function that a call calls. It is empty for anything else. */
const char *ir_callee(Ir value);

/* Whether it is an integer constant. If so, `number` gets it, sign-extended. */
bool ir_is_number(Ir value, int64_t *number);

Ir ir_strip_casts(Ir pointer);

/* The pointer without its casts and offsets. */
Ir ir_base(Ir pointer);

bool ir_is_vector(IrType type);
unsigned ir_lanes(IrType type);   /* 1 for a scalar */
IrType ir_lane_type(IrType type); /* itself for a scalar */
bool ir_is_float(IrType type);    /* of its lanes */

/* A pointer, an image, a sampler or an event. */
bool ir_is_handle(IrType type);

/* The type that an index of getelementptr selects within `type`. */
IrType ir_member_type(IrType type, Ir index);

/* Of a pointer's type. A generic pointer is taken for a global one. */
VirtualSpace ir_space(IrType pointer);

/* An instruction's or a function's metadata of that name, or NULL. */
Ir ir_metadata(Ir value, const char *name);
void ir_mark(Ir instruction, const char *name); /* gives it empty metadata of that name */
IrList ir_metadata_operands(Ir node);
IrList ir_named_metadata(LLVMModuleRef module, const char *name);

/* A walk that comes to each value once. */
typedef struct {
    IrList queue;
    size_t next;
    Map seen;
} IrWalk;

void walk_add(IrWalk *walk, Ir value);
Ir walk_next(IrWalk *walk); /* NULL at the end */
void walk_end(IrWalk *walk);
