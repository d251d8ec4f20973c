/* clang's IR leaves out some facts that the checks need. These files get each from clang in another
 * way, and write it into the IR before that becomes the program's binary. */
#pragma once

#include "compiler/clang.h"
#include "compiler/ir.h"

/* Metadata on a getelementptr that selects within a member of a local or program-scope struct. */
#define IN_MEMBER "clvet.in_member"

/* The callee of a call that stands before an access whose constant subscript is outside its array.
 * It takes the address as a number, the index, the array's length, and a VirtualAction. */
#define BAD_SUBSCRIPT "clvet.bad_subscript"

/* Metadata on a sum, difference or product of vectors of int or long. */
#define SIGNED_LANES "clvet.signed_lanes"

/* restore.c: as clang_compile(), with all of the above. */
ClangResult compile_restored(const ClangJob *job, const char *source, LLVMContextRef context);

/* members.c. The first returns the source with each member annotated, for the second to read. */
char *annotate_members(const char *source);
void restore_members(LLVMModuleRef module);

/* subscripts.c: if the first holds, the second needs the source compiled with these options. */
#define SUBSCRIPT_OPTIONS "-Xclang -fsanitize=array-bounds"
bool may_hide_bad_subscript(LLVMModuleRef module, const char *log);
void restore_subscripts(LLVMModuleRef module);

/* vector_signs.c: returns false if clang would not tell. */
bool restore_vector_signs(LLVMModuleRef module, const ClangJob *job, const char *source);
