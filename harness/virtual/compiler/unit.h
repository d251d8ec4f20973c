/* A program and a kernel, as the compiler has them. Only compiler/ sees this.
 *
 * A program comes from clang by way of restore/. A kernel goes through these steps, each in a file
 * of its name:
 *
 *     prepare    inlines every call, and moves variables from memory into registers
 *     survey     finds its loops, objects and sites, and which checks it needs
 *     translate  writes the same for the host, with the checks and the unwritten bits
 *     jit        makes machine code of that */
#pragma once

#include "builtins/builtins.h"
#include "compiler/coverage.h"
#include "compiler/program.h"
#include "compiler/restore/restore.h"
#include "machine/kernel.h"

typedef struct Unit Unit;

/* A member that is declared only to pad its struct. */
typedef struct {
    char *struct_name; /* as the IR has it */
    size_t struct_size, offset;
} NamedPadding;

struct Program {
    LLVMContextRef context;
    LLVMModuleRef module;
    char *messages; /* LLVM's */
    char *source;   /* for the spelling of names; empty if it came from a binary */
    LLVMMemoryBufferRef binary;
    unsigned language;

    LIST(Signature) signatures;
    Unit **units; /* by signature, and NULL until they are needed */

    /* By object, for the module's globals, which are objects 1 and up in every kernel. */
    LIST(Storage) storages;
    char *lacks; /* in an initializer */
    Coverage *coverage;
    LIST(NamedPadding) named_padding;
};

typedef struct {
    IrBlock ir;
    unsigned loop;  /* the innermost that it is in */
    unsigned heads; /* the loop that starts here, or 0 */
    bool is_header; /* a jump comes back to it; with goto, that need not make a loop */
    LIST(unsigned) predecessors;
} Block;

enum {
    TIER_QUICK, /* to compile */
    TIER_FAST,  /* to run */
    TIER_COUNT
};

struct Unit {
    Kernel kernel; /* first, so that the machine's pointer is one to the unit */
    Program *program;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    Ir function;

    LIST(Block) blocks;     /* that can be reached, each after those that dominate it */
    Map block_of;           /* counted from 1 */
    LIST(unsigned) headers; /* a block, by loop */

    Map object_of;            /* by global, parameter or alloca */
    Map site_of;              /* by instruction */
    Map doubtful;             /* the values that may have unwritten bits */
    LIST(Builtin *) builtins; /* by site; NULL for the others */
    LIST(void *) owned;       /* memory to free with it */
    unsigned most_operands;   /* of its built-in calls */
    Map seeds_of;             /* by compare-exchange: a SiteList, if it has no other first guess */
    unsigned seed_count;

    LLVMExecutionEngineRef engines[TIER_COUNT];
    Entry entries[TIER_COUNT];
    double seconds_compiling; /* the first tier */
};

/* The callee of a call that gives a variable its unwritten value, followed by the variable's name.
 */
#define UNWRITTEN_MARKER "unwritten."

/* In place of that name, for what clang has folded from an expression such as 1 / 0. */
#define FOLDED_FAULT "(folded)"

/* Metadata on a variable whose address may outlive it. */
#define ESCAPES "clvet.escapes"

/* Metadata on the copy that makes a returned struct unwritten until a `return` writes it. */
#define NO_RESULT "clvet.no_result"

/* The callee of a call that adds to a counter of the coverage. It takes the counter's address, and
 * the amount. If a third operand is not 0, it is the address of a counter of later turns, and the
 * call stands at the start of a loop's body. */
#define COUNTER "clvet.count"

/* signatures.c */
Signature signature_read(Ir function, LLVMTargetDataRef layout);
void signature_free(Signature *signature);

/* The type of a struct that is passed by value, or NULL. */
IrType parameter_by_value(Ir function, unsigned index);

/* globals.c */
void globals_create(Program *program);
void globals_number(LLVMModuleRef module, Map *object_of);

/* unit.c */
Unit *unit_new(Program *program, const Signature *signature);
void unit_free(Unit *unit);
void *unit_own(Unit *unit, void *memory); /* returns it, to be freed with the unit */

/* Keeps the first reason why the kernel cannot run. `instruction` may be NULL. */
void unit_lacks(Unit *unit, Ir instruction, const char *format, ...) FORMAT(3);

/* prepare.c and components.c */
void prepare(Unit *unit);
void narrow_component_accesses(Ir function, LLVMBuilderRef builder, LLVMTargetDataRef layout);

/* results.c */
void mark_struct_result(Unit *unit, LLVMBuilderRef builder, Ir function);

/* shields.c */
void shields_raise(Unit *unit, LLVMBuilderRef builder);
void shields_lower(Unit *unit);

/* flow.c */
void survey_flow(Unit *unit);
Block *block_of(const Unit *unit, IrBlock block); /* NULL if it cannot be reached */
bool is_overflow_check(Ir branch);
unsigned successor_count(Ir terminator); /* without the way to an overflow's trap */

/* loops.c */
void survey_loops(Unit *unit);

/* variables.c */
void survey_variables(Unit *unit, const Signature *signature);
char *source_name(const Unit *unit, const char *name);

/* sites.c */
void survey_sites(Unit *unit);
bool division_may_fail(Ir division);
bool has_signed_lanes(Ir operation); /* whose overflow is undefined */
bool lane_may_be_outside(Ir access); /* of an extractelement or an insertelement */
unsigned site_of(const Unit *unit, Ir instruction);
const Builtin *builtin_of(const Unit *unit, Ir instruction); /* NULL for any other instruction */

/* seeds.c */
void survey_seeds(Unit *unit);

/* padding.c: each gives NULL if there is none. */
uint8_t *padding_of_copy(const Unit *unit, Ir copy);
uint8_t *padding_of_async_copy(const Builtin *call); /* of one element */

/* padding_names.c */
void named_padding_find(Program *program);
bool is_named_padding(const Unit *unit, IrType structure, unsigned field);

/* origins.c */
void survey_doubts(Unit *unit);
SiteList trace_unwritten(const Kernel *kernel, unsigned site, VirtualAction use);

/* locations.c */
VirtualFrame frame_of(LLVMMetadataRef location);
LLVMMetadataRef location_of(Ir instruction); /* or of the nearest that has one */
unsigned locate_site(const Kernel *kernel, unsigned site, VirtualFrame *frames);

/* translate.c: a new module with the function ENTRY_NAME. */
#define ENTRY_NAME "kernel"
LLVMModuleRef translate(Unit *unit, int tier);

/* jit.c */
Entry jit_entry(Kernel *kernel);
bool run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef target);
