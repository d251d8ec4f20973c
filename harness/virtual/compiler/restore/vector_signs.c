/* -ftrapv marks no arithmetic on vectors, and LLVM's integers have no sign. clang's syntax tree has
 * it, but the operators of one macro share a place there and in the IR. So the source is
 * preprocessed, and compiled again. That gives the same operations in the same order, each with a
 * place of its own that the tree can be asked about.
 *
 * Vectors of char and short are left alone: their scalars are promoted, and do not overflow. */
#include "compiler/restore/restore.h"

#include <stdio.h>

/* The header's text is in the preprocessed source. */
#define PREPROCESSED "-w -cl-no-stdinc -Xclang -fdeclare-opencl-builtins"

typedef struct {
    char *text;
    LIST(size_t) line_starts;
    bool *is_signed; /* by offset: the innermost operator around it gives a signed vector */
} Flat;

static IrList vector_arithmetic(LLVMModuleRef module)
{
    IrList operations = {0};

    EACH_FUNCTION (function, module) {
        EACH_INSTRUCTION (operation, function) {
            LLVMOpcode opcode = ir_opcode(operation);
            IrType type = llvm.TypeOf(operation);
            if ((opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) &&
                ir_is_vector(type) && llvm.GetIntTypeWidth(ir_lane_type(type)) >= 32)
                APPEND(operations, operation);
        }
    }
    return operations;
}

/* ---- The preprocessed source ---- */

/* No macro may expand a second time, but those of extensions decide which functions there are. */
static void write_directive(FILE *flat, const char *line)
{
    static const char *const kept[] = {"#define cl_", "#define __opencl_c_"};
    static const char define[] = "#define ";

    if (starts_with(line, define) && !starts_with_one_of(line, kept, COUNT_OF(kept))) {
        const char *name = line + strlen(define);
        fprintf(flat, "#undef %.*s\n", (int)strcspn(name, " ("), name);
    } else {
        fprintf(flat, "%s\n", line);
    }
}

/* Each space ends a line, since the IR has only 16 bits for a column. */
static void write_code(FILE *flat, const char *line)
{
    char quote = 0;

    for (const char *at = line; *at; at++) {
        fputc(*at == ' ' && !quote ? '\n' : *at, flat);
        if (quote && *at == '\\' && at[1])
            fputc(*++at, flat);
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
    }
    fputc('\n', flat);
}

static Flat flatten(char *preprocessed)
{
    Flat flat = {0};
    size_t size = 0;
    FILE *stream = open_memstream(&flat.text, &size);

    for (char *line; (line = strsep(&preprocessed, "\n"));) {
        line += strspn(line, " ");
        if (*line == '#')
            write_directive(stream, line);
        else
            write_code(stream, line);
    }
    fclose(stream);

    APPEND(flat.line_starts, 0);
    for (size_t at = 0; at < size; at++) {
        if (flat.text[at] == '\n')
            APPEND(flat.line_starts, at + 1);
    }
    flat.is_signed = NEW(bool, size + 1);
    return flat;
}

/* A place that the text lacks is taken for its end. */
static size_t offset_of(const Flat *flat, size_t line, size_t column)
{
    size_t end = flat->line_starts.at[flat->line_starts.count - 1];

    if (!line || !column || line > flat->line_starts.count)
        return end;
    return LESSER(flat->line_starts.at[line - 1] + column - 1, end);
}

/* ---- The syntax tree ----
 *
 *     |-BinaryOperator 0x5581 <line:7:3, col:9> 'int4':'int __attribute__((ext_vector_type(4)))'
 * '+'
 *
 * A place leaves out its line if that is the same as in the place printed before it. */

/* Reads the next place before `end`, and returns where it ends, or NULL if there is none. */
static const char *read_place(const char *text, const char *end, size_t *line, size_t *column)
{
    for (const char *at = text; at < end; at++) {
        char *after = NULL;
        if (starts_with(at, "line:") || starts_with(at, "<stdin>:")) {
            *line = strtoul(strchr(at, ':') + 1, &after, 10);
            *column = *after == ':' ? strtoul(after + 1, &after, 10) : 0;
            return after;
        }
        if (starts_with(at, "col:")) {
            *column = strtoul(strchr(at, ':') + 1, &after, 10);
            return after;
        }
    }
    return NULL;
}

static bool has_signed_vector_type(const char *types)
{
    const char *attribute = strstr(types, "ext_vector_type(");
    if (!attribute)
        return false;

    const char *type = attribute;
    while (*type != '\'')
        type--;
    char *words = format_text(" %.*s", (int)(attribute - type - 1), type + 1);
    bool is_signed =
        (strstr(words, " int ") || strstr(words, " long ")) && !strstr(words, " unsigned ");
    free(words);
    return is_signed;
}

/* A node comes before its operands, so these paint over their own parts of it. */
static void paint_operators(Flat *flat, char *tree)
{
    size_t line = 0;

    for (char *node; (node = strsep(&tree, "\n"));) {
        node += strspn(node, "|`- ");
        const char *types = node + strcspn(node, "'\"");
        size_t first = SIZE_MAX, last = 0, column = 0;

        for (const char *at = node; (at = read_place(at, types, &line, &column));) {
            last = offset_of(flat, line, column);
            first = LESSER(first, last);
        }
        if (first <= last && memmem(node, types - node, "Operator ", strlen("Operator ")))
            memset(flat->is_signed + first, has_signed_vector_type(types), last - first + 1);
    }
}

/* ---- Matching ---- */

static bool mark_signed(IrList operations, const Flat *flat, const ClangResult *compiled)
{
    LLVMContextRef context = llvm.ContextCreate();
    LLVMModuleRef module = ir_parse(context, compiled->output, compiled->size);
    IrList twins = module ? vector_arithmetic(module) : (IrList){0};
    bool is_matched = twins.count == operations.count;

    for (size_t i = 0; is_matched && i < twins.count; i++) {
        LLVMMetadataRef place = llvm.InstructionGetDebugLoc(twins.at[i]);
        if (place && flat->is_signed[offset_of(flat, llvm.DILocationGetLine(place),
                                               llvm.DILocationGetColumn(place))])
            ir_mark(operations.at[i], SIGNED_LANES);
    }
    free(twins.at);
    llvm.ContextDispose(context);
    return is_matched;
}

static bool mark_by_tree(IrList operations, const ClangJob *job, Flat *flat)
{
    ClangResult tree = clang_run(job, PREPROCESSED " -fsyntax-only -Xclang -ast-dump", flat->text);
    bool has_told = tree.status == BUILD_DONE && !strstr(tree.log, "error: ");

    if (has_told)
        paint_operators(flat, tree.output);
    clang_result_free(&tree);
    if (!has_told || !memchr(flat->is_signed, true, strlen(flat->text)))
        return has_told;

    ClangResult compiled = clang_run(job, PREPROCESSED, flat->text);
    has_told = compiled.status == BUILD_DONE && mark_signed(operations, flat, &compiled);
    clang_result_free(&compiled);
    return has_told;
}

bool restore_vector_signs(LLVMModuleRef module, const ClangJob *job, const char *source)
{
    IrList operations = vector_arithmetic(module);
    if (!operations.count)
        return true;

    ClangResult preprocessed = clang_compile(job, "-w -E -P -dD", source);
    bool has_told = preprocessed.status == BUILD_DONE;
    if (has_told) {
        Flat flat = flatten(preprocessed.output);
        has_told = mark_by_tree(operations, job, &flat);
        free(flat.text);
        free(flat.line_starts.at);
        free(flat.is_signed);
    }
    clang_result_free(&preprocessed);
    free(operations.at);
    return has_told;
}
