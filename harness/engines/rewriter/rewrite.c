/* Rewrites each function: its parameters, and what it needs before its first statement. */
#include "engines/rewriter/rewriter.h"

#include <string.h>

/* ---- Slots ---- */

static bool is_parameter(const Variable *variable)
{
    return ast_is(variable->declaration, "ParmVarDecl");
}

static void add_slot(const Rewriter *rewriter, GArray *slots, const Variable *variable,
                     int parameter)
{
    const Ast *node = variable->declaration;
    g_autofree char *type =
        parameter < 0 ? g_strdup(node->type) : tree_pointee(rewriter->tree, node);
    Space space = spelt_space(type);
    Slot slot = {node,      space,
                 parameter, space == SPACE_CONSTANT || spelt_with(type, "const"),
                 0,         tree_element_size(rewriter->tree, type)};
    g_array_append_val(slots, slot);
}

/* The program's global variables come first, so that they have the same slots in every kernel. */
static CheckedKernel *new_kernel(Rewriter *rewriter, const Function *function)
{
    CheckedKernel *kernel = g_new(CheckedKernel, 1);
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(Slot));

    for (guint i = 0; i < rewriter->globals->len; i++) {
        ((Variable *)rewriter->globals->pdata[i])->slot = (int)i;
        add_slot(rewriter, slots, rewriter->globals->pdata[i], -1);
    }
    for (guint i = 0; i < function->variables->len; i++) {
        Variable *variable = function->variables->pdata[i];
        if (is_parameter(variable) && spelt_pointer(variable->declaration->type))
            add_slot(rewriter, slots, variable, (int)i);
        if (spelt_space(variable->declaration->type) == SPACE_LOCAL) {
            variable->slot = (int)slots->len;
            add_slot(rewriter, slots, variable, -1);
        }
    }
    *kernel = (CheckedKernel){function->definition->name, slots,
                              .unseen = g_array_new(FALSE, FALSE, sizeof(guint))};
    for (guint i = 0; i < slots->len; i++)
        kernel->needs_local |= g_array_index(slots, Slot, i).space == SPACE_LOCAL;
    return kernel;
}

static bool measure_slots(const Rewritten *result, GError **error)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GPtrArray) slots = g_ptr_array_new();

    for (guint i = 0; i < result->kernels->len; i++) {
        const CheckedKernel *kernel = result->kernels->pdata[i];
        for (guint k = 0; k < kernel->slots->len; k++) {
            Slot *slot = &g_array_index(kernel->slots, Slot, k);
            if (slot->parameter >= 0)
                continue;
            g_ptr_array_add(slots, slot);
            g_ptr_array_add(variables, (void *)slot->declaration);
        }
    }
    g_autofree uint64_t *sizes = tree_sizes(result->tree, variables, error);
    for (guint i = 0; sizes && i < slots->len; i++)
        ((Slot *)slots->pdata[i])->bytes = sizes[i];
    return sizes;
}

/* ---- Functions ---- */

static int parameters_begin(const Rewriter *rewriter, const Ast *node)
{
    return node->name_at + (int)strcspn(rewriter->tree->text + node->name_at, "(") + 1;
}

/* At the parenthesis that closes the list. */
static int parameters_end(const Rewriter *rewriter, const Ast *node)
{
    int at = parameters_begin(rewriter, node);
    for (int depth = 0; depth > 0 || rewriter->tree->text[at] != ')'; at++)
        depth += (rewriter->tree->text[at] == '(') - (rewriter->tree->text[at] == ')');
    return at;
}

/* A helper gets the item, and an origin for each pointer. */
static void write_helper_parameters(Rewriter *rewriter, const Ast *node)
{
    emit(rewriter, "CLV_ITEM");
    for (size_t i = 0; i < node->count; i++) {
        const Ast *parameter = node->children[i];
        const Variable *variable = variable_declared(rewriter, parameter);
        if (!ast_is(parameter, "ParmVarDecl") || !spelt_pointer(parameter->type))
            continue;
        emit(rewriter, ", clv_Origin");
        if (variable)
            emit(rewriter, " clv_from%u", variable->number);
    }
    if (ast_child(node, "ParmVarDecl"))
        emit(rewriter, ", ");
    else
        skip_to(rewriter, parameters_end(rewriter, node));
    copy_to(rewriter, parameters_end(rewriter, node));
}

static void write_kernel_parameters(Rewriter *rewriter, const Ast *node,
                                    const CheckedKernel *kernel)
{
    bool has_own = ast_child(node, "ParmVarDecl");

    (has_own ? copy_to : skip_to)(rewriter, parameters_end(rewriter, node));
    emit(rewriter, "%s", has_own ? ", " : "");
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

static void write_body(Rewriter *rewriter, const Function *function, const CheckedKernel *kernel)
{
    const Ast *body = ast_child(function->definition, "CompoundStmt");
    const char *type = function->definition->type;

    copy_to(rewriter, body->begin + 1);
    if (kernel)
        write_kernel_start(rewriter, kernel);
    if (function->takes_ballots && !g_str_has_prefix(type, "void ("))
        emit(rewriter, " %.*s clv_result;", (int)strcspn(type, "("), type);
    for (guint i = 0; i < function->variables->len; i++) {
        const Variable *variable = function->variables->pdata[i];
        const char *own_type = variable->declaration->type;
        if (variable->is_followed && !is_parameter(variable))
            emit(rewriter, " clv_Origin clv_from%u = CLV_NOWHERE;", variable->number);
        if (!variable->is_followed && is_parameter(variable) && spelt_pointer(own_type))
            emit(rewriter, " clv_escape(clv_from%u);", variable->number);
        if (variable->is_flagged && spelt_scalar(own_type) && !variable->escapes)
            emit(rewriter, " uint clv_written%u = 0;", variable->number);
    }
    walk_children(rewriter, body);
    copy_to(rewriter, body->end - 1);
    emit(rewriter, "%s", kernel ? "clv_end(clv_item);" : "");
    copy_to(rewriter, body->end);
}

static void write_function(Rewriter *rewriter, const Ast *node, Function *function,
                           const CheckedKernel *kernel)
{
    rewriter->function = function;
    rewriter->as_kernel = kernel;
    /* The checks make a function too large to be inlined by choice, and then it would be missing.
     */
    if (node->is_inline && !g_str_equal(node->op, "static") && !function->is_kernel) {
        copy_to(rewriter, node->begin);
        emit(rewriter, " __attribute__((always_inline)) ");
    }
    copy_to(rewriter, parameters_begin(rewriter, node));
    if (kernel)
        write_kernel_parameters(rewriter, node, kernel);
    else
        write_helper_parameters(rewriter, node);
    if (node == function->definition)
        write_body(rewriter, function, kernel);
}

/* A kernel that others call gets a twin that is a helper. */
static void write_twin(Rewriter *rewriter, const Ast *node, Function *function)
{
    int resume = rewriter->cursor;
    rewriter->cursor = node->name_at;
    emit(rewriter, "\nvoid clv_called_");
    write_function(rewriter, node, function, NULL);
    emit(rewriter, "%s\n", node == function->definition ? "" : ");");
    rewriter->cursor = resume;
}

static void write_program(Rewriter *rewriter)
{
    const Ast *root = rewriter->tree->root;

    for (size_t i = 0; i < root->count; i++) {
        const Ast *node = root->children[i];
        Function *function =
            g_hash_table_lookup(rewriter->functions, GSIZE_TO_POINTER((gsize)node->id));
        if (!function || !function->definition || node->name_at < rewriter->cursor)
            continue;
        write_function(rewriter, node, function,
                       function->is_kernel ? rewritten_kernel(rewriter->result, node->name) : NULL);
        if (function->is_kernel && function->is_called) {
            copy_to(rewriter, node == function->definition
                                  ? node->end
                                  : tree_statement_end(rewriter->tree, node));
            write_twin(rewriter, node, function);
        }
    }
    copy_to(rewriter, (int)strlen(rewriter->tree->text));
}

/* Gives a kernel what the functions that it calls have. */
static void gather(const Rewriter *rewriter, CheckedKernel *kernel, const Function *function,
                   GHashTable *seen)
{
    if (!function || !g_hash_table_add(seen, (void *)function))
        return;
    kernel->obstacle = kernel->obstacle ? kernel->obstacle : function->obstacle;
    kernel->needs_local |= function->takes_ballots;
    g_array_append_vals(kernel->unseen, function->unseen->data, function->unseen->len);
    for (size_t i = 0; i < G_N_ELEMENTS(kernel->writes_unseen); i++)
        kernel->writes_unseen[i] |= function->writes_unseen[i];
    for (guint i = 0; i < function->calls->len; i++)
        gather(rewriter, kernel, function_called(rewriter, function->calls->pdata[i]), seen);
}

static void finish_kernels(const Rewriter *rewriter)
{
    Rewritten *result = rewriter->result;

    for (guint i = 0; i < rewriter->all_functions->len; i++) {
        const Function *function = rewriter->all_functions->pdata[i];
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        if (!function->is_kernel || !function->definition)
            continue;
        CheckedKernel *kernel =
            (CheckedKernel *)rewritten_kernel(result, function->definition->name);
        gather(rewriter, kernel, function, seen);
        if (kernel->slots->len > CLV_MOST_REGIONS)
            kernel->obstacle = "it has too many arrays and buffers";
        if (rewriter->searches)
            result->searched = MAX(result->searched, kernel->slots->len);
    }
    result->has_hand_offs = rewriter->has_fences && rewriter->has_atomics;
}

static void free_function(void *data)
{
    Function *function = data;
    g_ptr_array_unref(function->variables);
    g_ptr_array_unref(function->calls);
    g_array_unref(function->splits);
    g_array_unref(function->unseen);
}

static void free_kernel(void *data)
{
    CheckedKernel *kernel = data;
    g_array_unref(kernel->slots);
    g_array_unref(kernel->unseen);
    g_free(kernel);
}

Rewritten *rewrite(Tree *tree, GError **error)
{
    Rewritten *result = g_new(Rewritten, 1);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) varying = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) syncs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) guards = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) globals = g_ptr_array_new();
    Rewriter rewriter = {tree,      result,
                         functions, variables,
                         varying,   syncs,
                         guards,    g_ptr_array_new_with_free_func(free_function),
                         globals,   .text = g_string_new(NULL)};

    *result = (Rewritten){
        tree,
        NULL,
        g_array_new(FALSE, FALSE, sizeof(Site)),
        g_ptr_array_new_with_free_func(free_kernel),
        g_array_new(FALSE, FALSE, sizeof(guint)),
        .has_async_copies = g_regex_match_simple(
            "\\b(async_work_group_\\w*copy|wait_group_events)\\b", tree->text, G_REGEX_RAW, 0)};
    arena_init(&rewriter.arena);
    outline_read(&rewriter);
    uniformity_find(&rewriter);
    guards_find(&rewriter);
    for (guint i = 0; i < rewriter.all_functions->len; i++) {
        const Function *function = rewriter.all_functions->pdata[i];
        if (function->is_kernel && function->definition)
            g_ptr_array_add(result->kernels, new_kernel(&rewriter, function));
    }
    write_program(&rewriter);
    finish_kernels(&rewriter);
    result->text = g_string_free(rewriter.text, FALSE);
    g_ptr_array_unref(rewriter.all_functions);
    arena_clear(&rewriter.arena);

    if (!measure_slots(result, error))
        g_clear_pointer(&result, rewritten_free);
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
    g_array_unref(rewritten->constants);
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
