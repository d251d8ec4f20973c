/* Finds a site's line, and those of the calls that were inlined to get there. */
#include "compiler/unit.h"

#include <stdio.h>

VirtualFrame frame_of(LLVMMetadataRef location)
{
    VirtualFrame frame = {.line = llvm.DILocationGetLine(location),
                          .column = llvm.DILocationGetColumn(location)};
    LLVMMetadataRef file = llvm.DIScopeGetFile(llvm.DILocationGetScope(location));
    unsigned length = 0;
    const char *name = file ? llvm.DIFileGetFilename(file, &length) : "";

    snprintf(frame.file, sizeof frame.file, "%.*s", (int)length, name);
    if (strcmp(frame.file, "<stdin>") == 0 || strcmp(frame.file, "-") == 0)
        frame.file[0] = '\0';
    return frame;
}

static LLVMMetadataRef known_location(Ir instruction)
{
    LLVMMetadataRef location = llvm.InstructionGetDebugLoc(instruction);
    return location && llvm.DILocationGetLine(location) ? location : NULL;
}

/* clang gives some branches no line, and others that of the whole statement. */
LLVMMetadataRef location_of(Ir instruction)
{
    LLVMMetadataRef location = NULL;

    if (ir_opcode(instruction) == LLVMBr && llvm.IsConditional(instruction) &&
        llvm.IsAInstruction(llvm.GetCondition(instruction)))
        location = known_location(llvm.GetCondition(instruction));
    for (Ir near = instruction; near && !location; near = llvm.GetPreviousInstruction(near))
        location = known_location(near);
    for (Ir near = instruction; near && !location; near = ir_next(near))
        location = known_location(near);
    return location;
}

unsigned locate_site(const Kernel *kernel, unsigned site, VirtualFrame *frames)
{
    unsigned count = 0;

    /* If there are too many, the last is still the kernel's own. */
    for (LLVMMetadataRef location = location_of((Ir)kernel->sites.at[site].instruction); location;
         location = llvm.DILocationGetInlinedAt(location)) {
        count = LESSER(count + 1, VIRTUAL_FRAMES);
        frames[count - 1] = frame_of(location);
    }
    return count;
}
