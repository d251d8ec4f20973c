/* Rewrites each function: its parameters, and what it needs before its first statement. */
#include "engines/rewriter/rewriter.h"

#include <string.h>

/* ---- Slots ---- */

static bool is_parameter(const Variable *variable)
{
    return ast_is(variable->declaration, AST_PARAMETER);
}

static void add_slot(GArray *slots, const Variable *variable, int parameter)
{
    const Ast *node = variable->declaration;
    const CType *type = parameter < 0 ? node->type : node->type->element;
    Slot slot = {
        .declaration = node,
        .space = type->space,
        .parameter = parameter,
        .is_const = type->space == SPACE_CONSTANT || type->is_const,
        .bytes = parameter < 0 ? ctype_size(type) : 0,
        .element_size = element_size(type),
    };
    g_array_append_val(slots, slot);
}

/* The program's global variables come first, so that they have the same slots in every kernel. */
static CheckedKernel *new_kernel(Rewriter *rewriter, const Function *function)
{
    CheckedKernel *kernel = g_new(CheckedKernel, 1);
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(Slot));

    for (guint i = 0; i < rewriter->globals->len; i++) {
        ((Variable *)rewriter->globals->pdata[i])->slot = (int)i;
        add_slot(slots, rewriter->globals->pdata[i], -1);
    }
    for (guint i = 0; i < function->variables->len; i++) {
        Variable *variable = function->variables->pdata[i];
        if (is_parameter(variable) && ast_is_pointer(variable->declaration))
            add_slot(slots, variable, (int)i);
        if (variable->declaration->type->space == SPACE_LOCAL) {
            variable->slot = (int)slots->len;
            add_slot(slots, variable, -1);
        }
    }
    *kernel = (CheckedKernel){
        .name = function->definition->name, .slots = slots, .doubt = -1, .poll = -1};
    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = &g_array_index(slots, Slot, i);
        kernel->needs_local |= slot->space == SPACE_LOCAL;
        if (slot->parameter < 0 && slot->bytes == 0)
            kernel->obstacle = "it has a variable whose size is not known";
    }
    return kernel;
}

/* ---- Functions ---- */

static int parameters_begin(const Rewriter *rewriter, const Ast *node)
{
    return node->name_at + (int)strcspn(rewriter->tree->text + node->name_at, "(") + 1;
}

/* At the parenthesis that closes the list. */
static int parameters_end(const Rewriter *rewriter, const Ast *node)
{
    return tree_past_parentheses(rewriter->tree, node->name_at) - 1;
}

static void write_end_of_parameters(Rewriter *rewriter, const Ast *node)
{
    if (ast_child(node, AST_PARAMETER)) {
        copy_to(rewriter, parameters_end(rewriter, node));
        emit(rewriter, ", ");
    } else {
        skip_to(rewriter, parameters_end(rewriter, node));
    }
}

/* A helper gets the item, and an origin for each pointer. They come last, since clang works out
 * arguments from left to right and an origin holds only after its pointer. */
static void write_helper_parameters(Rewriter *rewriter, const Ast *node)
{
    emit(rewriter, "CLV_ITEM");
    for (size_t i = 0; i < node->count; i++) {
        const Ast *parameter = node->children[i];
        const Variable *variable = variable_declared(rewriter, parameter);
        if (!ast_is(parameter, AST_PARAMETER) || !ast_is_pointer(parameter))
            continue;
        emit(rewriter, ", clv_Origin");
        if (variable)
            emit(rewriter, " clv_from%u", variable->number);
    }
}

static void write_kernel_parameters(Rewriter *rewriter, const CheckedKernel *kernel)
{
    for (guint i = 0; i < kernel->slots->len; i++) {
        const Slot *slot = &g_array_index(kernel->slots, Slot, i);
        if (slot->parameter >= 0 && slot->space != SPACE_LOCAL)
            emit(rewriter, "global ulong *clv_shadow%u, ", i);
    }
    emit(rewriter, "CLV_HIDDEN");
}

static void write_kernel_start(Rewriter *rewriter, const CheckedKernel *kernel)
{
    emit(rewriter, "CLV_BEGIN;%s", kernel->needs_local ? " clv_begin_local(clv_item);" : "");
    for (guint i = 0; i < kernel->slots->len; i++) {
        const Slot *slot = &g_array_index(kernel->slots, Slot, i);
        g_autofree char *shadow =
            slot->space == SPACE_LOCAL ? g_strdup("0") : g_strdup_printf("clv_shadow%u", i);
        if (slot->parameter >= 0)
            emit(rewriter,
                 " clv_Origin clv_from%u = clv_list(clv_item, %u, clv_slot(clv_item, %d, %u, "
                 "(ulong)%s, %s));",
                 variable_declared(rewriter, slot->declaration)->number, i, slot->space, i,
                 slot->declaration->name, shadow);
    }
}

/* Some pragmas must come first in their block. */
static int past_pragmas(const char *text, int at)
{
    for (;;) {
        int next = at + (int)strspn(text + at, " \t\n");
        if (text[next] != '#')
            return at;
        at = next + (int)strcspn(text + next, "\n") + 1;
    }
}

static void write_variables(Rewriter *rewriter, const Function *function)
{
    for (guint i = 0; i < function->variables->len; i++) {
        const Variable *variable = function->variables->pdata[i];
        const Ast *node = variable->declaration;
        if (variable->is_followed && !is_parameter(variable))
            emit(rewriter, " clv_Origin clv_from%u = CLV_NOWHERE;", variable->number);
        if (variable->is_flagged && has_single_flag(variable))
            emit(rewriter, " uint clv_written%u = 0;", variable->number);
        if (variable->is_untracked)
            add_doubt(rewriter, node, "a variable that may be read before it is written");
        if (!variable->is_followed && is_parameter(variable) && ast_is_pointer(node))
            add_doubt(rewriter, node, "a pointer parameter whose address is taken");
    }
    g_hash_table_remove_all(rewriter->kept);
    declare_kept_origins(rewriter, ast_body(function->definition));
}

static void write_body(Rewriter *rewriter, const Function *function, const CheckedKernel *kernel)
{
    const Ast *body = ast_body(function->definition);
    const CType *type = function->definition->type;
    bool has_result = type->element->kind != CTYPE_VOID;

    copy_to(rewriter, past_pragmas(rewriter->tree->text, body->begin + 1));
    if (kernel)
        write_kernel_start(rewriter, kernel);
    if (function->takes_ballots && has_result)
        emit(rewriter, " %.*s clv_result;", (int)strcspn(type->spelling, "("), type->spelling);
    write_variables(rewriter, function);
    walk_children(rewriter, body);
    copy_to(rewriter, body->end - 1);
    if (kernel)
        emit(rewriter, "clv_end(clv_item);");
    if (has_result && !(body->count && ast_is(body->children[body->count - 1], AST_RETURN)))
        emit(rewriter, "clv_log_doubt(clv_item->log, %u + 1);",
             add_doubtful_site(rewriter, body, "a function that ends without a result"));
    copy_to(rewriter, body->end);
}

/* Such as a block, or one of the compiler's own atomic functions. */
static void refuse_unknown(Rewriter *rewriter, const Ast *node)
{
    if (node->kind == AST_UNKNOWN) {
        g_autofree char *what = g_strdup_printf("a construct that is not known (%s)", node->name);
        add_obstacle(rewriter, node, what);
    }
    for (size_t i = 0; i < node->count; i++)
        refuse_unknown(rewriter, node->children[i]);
}

static void write_function(Rewriter *rewriter, const Ast *node, Function *function,
                           const CheckedKernel *kernel)
{
    rewriter->function = function;
    rewriter->as_kernel = kernel;
    /* The checks make a function too large to be inlined by choice, and then it would be missing.
     */
    if (node->is_inline && node->storage != STORAGE_STATIC && !function->is_kernel) {
        copy_to(rewriter, node->begin);
        emit(rewriter, " __attribute__((always_inline)) ");
    }
    copy_to(rewriter, parameters_begin(rewriter, node));
    write_end_of_parameters(rewriter, node);
    if (kernel)
        write_kernel_parameters(rewriter, kernel);
    else
        write_helper_parameters(rewriter, node);
    if (node != function->definition)
        return;
    refuse_unknown(rewriter, ast_body(node));
    write_body(rewriter, function, kernel);
}

/* A kernel that others call gets a twin that is a helper. */
static void write_twin(Rewriter *rewriter, const Ast *node, Function *function)
{
    g_autoptr(TextEdits) edits = text_edits_new(rewriter->tree->text);
    TextEdits *outer = rewriter->edits;
    int resume = rewriter->cursor;

    rewriter->edits = edits;
    rewriter->cursor = node->name_at;
    write_function(rewriter, node, function, NULL);
    g_autofree char *twin = text_edits_print(edits, node->name_at, rewriter->cursor);
    rewriter->edits = outer;
    rewriter->cursor = resume;
    emit(rewriter, "\nvoid clv_called_%s%s\n", twin, node == function->definition ? "" : ");");
}

static void write_program(Rewriter *rewriter)
{
    const Ast *root = rewriter->tree->root;

    for (size_t i = 0; i < root->count; i++) {
        const Ast *node = root->children[i];
        Function *function = g_hash_table_lookup(rewriter->functions, node->declaration);
        if (!function || node->name_at < rewriter->cursor)
            continue;
        write_function(rewriter, node, function, function->kernel);
        if (function->is_kernel && function->is_called) {
            copy_to(rewriter, node == function->definition
                                  ? node->end
                                  : tree_statement_end(rewriter->tree, node));
            write_twin(rewriter, node, function);
        }
    }
}

/* Gives a kernel what the functions that it calls have. */
static void gather(const Rewriter *rewriter, CheckedKernel *kernel, const Function *function,
                   GHashTable *seen)
{
    if (!function || !g_hash_table_add(seen, (void *)function))
        return;
    kernel->obstacle = kernel->obstacle ? kernel->obstacle : function->obstacle;
    kernel->needs_local |= function->takes_ballots;
    kernel->doubt = kernel->doubt < 0 ? function->doubt : kernel->doubt;
    kernel->poll = kernel->poll < 0 ? function->poll : kernel->poll;
    kernel->synchronization |= function->synchronization;
    for (guint i = 0; i < function->calls->len; i++)
        gather(rewriter, kernel, function_called(rewriter, function->calls->pdata[i]), seen);
}

static void finish_kernels(const Rewriter *rewriter)
{
    Rewritten *result = rewriter->result;

    for (guint i = 0; i < rewriter->all_functions->len; i++) {
        const Function *function = rewriter->all_functions->pdata[i];
        CheckedKernel *kernel = function->kernel;
        if (!kernel)
            continue;
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        gather(rewriter, kernel, function, seen);
        if (kernel->slots->len > CLV_MOST_REGIONS)
            kernel->obstacle = "it has too many arrays and buffers";
        if (rewriter->searches)
            result->searched = MAX(result->searched, kernel->slots->len);
    }
}

static void free_function(void *data)
{
    Function *function = data;
    g_ptr_array_unref(function->variables);
    g_ptr_array_unref(function->calls);
    g_array_unref(function->splits);
}

static void free_kernel(void *data)
{
    CheckedKernel *kernel = data;
    g_array_unref(kernel->slots);
    g_free(kernel);
}

Rewritten *rewrite(Tree *tree)
{
    Rewritten *result = g_new0(Rewritten, 1);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) varying = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) syncs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) guards = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) globals = g_ptr_array_new();
    g_autoptr(TextEdits) edits = text_edits_new(tree->text);
    Rewriter rewriter = {
        .tree = tree,
        .result = result,
        .functions = functions,
        .variables = variables,
        .varying = varying,
        .syncs = syncs,
        .guards = guards,
        .kept = kept,
        .all_functions = g_ptr_array_new_with_free_func(free_function),
        .globals = globals,
        .edits = edits,
    };

    result->tree = tree;
    result->sites = g_array_new(FALSE, FALSE, sizeof(Site));
    result->kernels = g_ptr_array_new_with_free_func(free_kernel);
    arena_init(&rewriter.arena);
    outline_read(&rewriter);
    uniformity_find(&rewriter);
    guards_find(&rewriter);
    for (guint i = 0; i < rewriter.all_functions->len; i++) {
        Function *function = rewriter.all_functions->pdata[i];
        if (!function->is_kernel)
            continue;
        function->kernel = new_kernel(&rewriter, function);
        g_ptr_array_add(result->kernels, function->kernel);
    }
    write_program(&rewriter);
    finish_kernels(&rewriter);
    result->text = text_edits_print(edits, 0, (int)strlen(tree->text));
    g_ptr_array_unref(rewriter.all_functions);
    arena_clear(&rewriter.arena);
    return result;
}

void rewritten_free(Rewritten *rewritten)
{
    if (!rewritten)
        return;
    tree_free(rewritten->tree);
    g_free(rewritten->text);
    g_array_unref(rewritten->sites);
    g_ptr_array_unref(rewritten->kernels);
    g_free(rewritten);
}

const CheckedKernel *rewritten_kernel(const Rewritten *rewritten, const char *name)
{
    for (guint i = 0; i < rewritten->kernels->len; i++) {
        if (g_str_equal(((const CheckedKernel *)rewritten->kernels->pdata[i])->name, name))
            return rewritten->kernels->pdata[i];
    }
    return NULL;
}
