/* Writes a tree as OpenCL C that a person can read. */
#include "generator/term.h"

#include <inttypes.h>

static const struct {
    const char *text;
    const char *word; /* in the names of atomics and collectives */
} operators[OPERATOR_COUNT] = {
    [ASSIGN] = {""},
    [ADD] = {"+", "add"},
    [SUBTRACT] = {"-", "sub"},
    [MULTIPLY] = {"*"},
    [DIVIDE] = {"/"},
    [REMAINDER] = {"%"},
    [BIT_AND] = {"&", "and"},
    [BIT_OR] = {"|", "or"},
    [BIT_XOR] = {"^", "xor"},
    [SHIFT_LEFT] = {"<<"},
    [SHIFT_RIGHT] = {">>"},
    [LESS] = {"<"},
    [AT_MOST] = {"<="},
    [ABOVE] = {">"},
    [AT_LEAST] = {">="},
    [EQUAL] = {"=="},
    [UNEQUAL] = {"!="},
    [BOTH] = {"&&"},
    [EITHER] = {"||"},
    [MINIMUM] = {"min", "min"},
    [MAXIMUM] = {"max", "max"},
    [ROTATE] = {"rotate"},
    [MULTIPLY_HIGH] = {"mul_hi"},
    [ADD_SATURATED] = {"add_sat"},
    [FUSED_MULTIPLY_ADD] = {"fma"},
    [POPULATION] = {"popcount"},
    [LEADING_ZEROS] = {"clz"},
};

static const char lane_names[] = "xyzw";

/* The function that is being written. */
typedef struct {
    const Tree *tree;
    const char **names;
    GString *above; /* what goes before it */
    unsigned *helpers;
    GString *text;
    int depth;
    bool declared[MOST_VARIABLES];
    bool indirect[MOST_VARIABLES]; /* it has a pointer to the variable */
} Printer;

static void PRINTF_LIKE(2) put(const Printer *printer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(printer->text, format, args);
    va_end(args);
}

static void indent(const Printer *printer)
{
    put(printer, "%*s", 4 * printer->depth, "");
}

/* ---- Expressions ---- */

static void put_variable(const Printer *printer, const Variable *variable)
{
    put(printer, printer->indirect[variable->index] ? "(*%s)" : "%s",
        printer->names[variable->index]);
}

static const char *id_source(const Tree *tree, Id id)
{
    static const char *const sources[][3] = {
        [ID_ITEM] = {"get_local_id(0)", "get_local_id(0) + get_local_size(0) * get_local_id(1)",
                     "get_local_id(0) + get_local_size(0) * "
                     "(get_local_id(1) + get_local_size(1) * get_local_id(2))"},
        [ID_SIZE] = {"get_local_size(0)", "get_local_size(0) * get_local_size(1)",
                     "get_local_size(0) * get_local_size(1) * get_local_size(2)"},
        [ID_GROUP] = {"get_group_id(0)", "get_group_id(0) + get_num_groups(0) * get_group_id(1)",
                      "get_group_id(0) + get_num_groups(0) * "
                      "(get_group_id(1) + get_num_groups(1) * get_group_id(2))"},
        [ID_GLOBAL] = {"get_global_id(0)", "g * n + t", "g * n + t"},
    };
    /* Which item sits in which lane is up to the driver, so the items are counted by lanes. */
    if (tree->width && id == ID_ITEM)
        return "get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id()";
    if (tree->width && id == ID_GLOBAL)
        return "g * n + t";
    return sources[id][tree->dims - 1];
}

/* Whether the global id is made of the others. */
static bool composes_ids(const Tree *tree)
{
    return tree->dims > 1 || tree->width;
}

static const char id_names[] = "tngi";

static void put_id(const Printer *printer, Id id)
{
    static const char *const queries[] = {[ID_LANE] = "get_sub_group_local_id",
                                          [ID_SUB_GROUP] = "get_sub_group_id",
                                          [ID_LANES] = "get_sub_group_size"};
    const Tree *tree = printer->tree;

    if (id >= ID_LANE)
        put(printer, "(%s)%s()", tree->id_type->name, queries[id]);
    else if (id == ID_LITERAL_SIZE)
        put(printer, "%zu", tree_items(tree));
    else if (id >= ID_X)
        put(printer, "(%s)get_local_id(%u)", tree->id_type->name, id - ID_X);
    else if (tree->inline_ids && !composes_ids(tree))
        put(printer, "(%s)%s", tree->id_type->name, id_source(tree, id));
    else
        put(printer, "%c", id_names[id]);
}

static void put_expression(const Printer *printer, const Term *term);

/* C's usual order, for the operators whose order everyone knows; the others get 0. */
static int binding(const Term *term)
{
    if (term->kind == TERM_CHOICE)
        return 0;
    if (term->kind != TERM_OPERATION || term->op >= MINIMUM)
        return term->kind == TERM_NEGATION || term->number < 0 ? 5 : 6;
    if (term->op <= REMAINDER)
        return term->op <= SUBTRACT ? 3 : 4;
    return term->op >= BOTH ? 1 : term->op >= LESS ? 2 : 0;
}

static void put_operand(const Printer *printer, const Term *term, int least)
{
    put(printer, "%s", binding(term) < least ? "(" : "");
    put_expression(printer, term);
    put(printer, "%s", binding(term) < least ? ")" : "");
}

static void put_as(const Printer *printer, const Term *term, const Type *type)
{
    bool converts = term_type(printer->tree, term) != type;
    if (converts)
        put(printer, "(%s)", type->name);
    put_operand(printer, term, converts ? 5 : 0);
}

static void put_operation(const Printer *printer, const Term *term)
{
    int own = binding(term);

    if (term->op < MINIMUM) {
        put_operand(printer, term->parts[0], own > 2 ? own : own ? own + 1 : 5);
        put(printer, " %s ", operators[term->op].text);
        put_operand(printer, term->parts[1], own ? own + 1 : 5);
        return;
    }
    put(printer, "%s(", operators[term->op].text);
    for (size_t i = 0; term->parts[i]; i++) {
        put(printer, "%s", i ? ", " : "");
        put_as(printer, term->parts[i], term->type);
    }
    put(printer, ")");
}

static void put_expression(const Printer *printer, const Term *term)
{
    switch (term->kind) {
    case TERM_NUMBER:
        put(printer, "%" PRId64, term->number);
        break;
    case TERM_ID:
        put_id(printer, (Id)term->number);
        break;
    case TERM_PLACE:
        put_variable(printer, term->variable);
        if (term->parts[0]) {
            put(printer, "[");
            put_expression(printer, term->parts[0]);
            put(printer, "]");
        } else if (term->variable->aggregate != AS_SCALAR) {
            put(printer, ".%c", lane_names[term->number]);
        }
        break;
    case TERM_NEGATION:
        put(printer, "-");
        put_operand(printer, term->parts[0], 6);
        break;
    case TERM_CAST:
        put(printer, "(%s)", term->type->name);
        put_operand(printer, term->parts[0], 5);
        break;
    case TERM_CHOICE:
        for (size_t i = 0; i < 3; i++) {
            put(printer, "%s", i == 1 ? " ? " : i ? " : " : "");
            put_operand(printer, term->parts[i], 1);
        }
        break;
    default:
        put_operation(printer, term);
    }
}

/* ---- Declarations ---- */

bool variable_is_kernel_argument(const Variable *variable)
{
    return variable->space == SPACE_GLOBAL || variable->space == SPACE_PARAMETER ||
           variable->is_argument;
}

static void put_type(const Printer *printer, const Variable *variable)
{
    static const char *const spaces[] = {"local ", "global ", "", ""};
    put(printer, "%s%s%s%s", spaces[variable->space], variable->is_input ? "const " : "",
        variable->aggregate == AS_STRUCT ? "Record" : variable->types[0]->name,
        variable->aggregate == AS_VECTOR ? "4 " : " ");
}

static void put_parameter(Printer *printer, const Variable *variable, bool is_kernel)
{
    bool is_pointer = variable->aggregate == AS_ARRAY || printer->indirect[variable->index];
    bool restricted = is_kernel && printer->tree->restricted && variable->space == SPACE_GLOBAL;

    put(printer, "%s", g_str_has_suffix(printer->text->str, "(") ? "" : ", ");
    put_type(printer, variable);
    put(printer, "%s%s%s", is_pointer ? "*" : "", restricted ? "restrict " : "",
        printer->names[variable->index]);
    printer->declared[variable->index] = true;
}

static void declare(Printer *printer, const Variable *variable)
{
    bool is_local = variable->space == SPACE_LOCAL;
    bool is_braced = variable->aggregate == AS_ARRAY || variable->aggregate == AS_STRUCT;

    printer->declared[variable->index] = true;
    indent(printer);
    put_type(printer, variable);
    put(printer, "%s", printer->names[variable->index]);
    if (variable->aggregate == AS_ARRAY)
        put(printer, "[%zu]", is_local ? tree_items(printer->tree) : MEMBERS);
    put(printer, "%s;\n", is_local ? "" : is_braced ? " = {0, 0, 0, 0}" : " = 0");
}

/* Declares what a statement of the kernel's body is the first to use. Returns a variable that the
 * statement itself can declare, or NULL. */
static const Variable *declare_for(Printer *printer, const Term *term)
{
    const Variable *own = NULL;
    Uses uses = {0};

    if (term->kind == TERM_ASSIGNMENT && term->op == ASSIGN) {
        const Variable *target = term->parts[0]->variable;
        if (!printer->declared[target->index] && target->space == SPACE_PRIVATE &&
            target->aggregate == AS_SCALAR && !uses_of_list(term->parts[1]).used[target->index])
            own = target;
    }
    uses_add(&uses, term);
    for (unsigned i = 0; i < uses.count; i++) {
        const Variable *variable = uses.in_order[i];
        if (variable != own && !variable->is_counter && !printer->declared[variable->index])
            declare(printer, variable);
        printer->declared[variable->index] = true;
    }
    return own;
}

static void declare_ids(const Printer *printer, unsigned ids)
{
    const Tree *tree = printer->tree;
    if (composes_ids(tree) && ids >> ID_GLOBAL & 1)
        ids |= (1U << ID_GLOBAL) - 1;
    for (Id id = 0; id <= ID_GLOBAL && !(tree->inline_ids && !composes_ids(tree)); id++) {
        if (ids >> id & 1)
            put(printer, "    const %s %c = %s;\n", tree->id_type->name, id_names[id],
                id_source(tree, id));
    }
}

/* ---- Statements ---- */

static void put_list(Printer *printer, const Term *first);

/* Leaves the line of its closing brace open. */
static void put_block(Printer *printer, const Term *first)
{
    put(printer, " {\n");
    put_list(printer, first);
    indent(printer);
    put(printer, "}");
}

static void put_helper(Printer *caller, const Term *body)
{
    const Uses uses = uses_of_list(body);
    Printer helper = {caller->tree, caller->names, caller->above, caller->helpers,
                      .text = g_string_new(NULL)};
    unsigned number = ++*caller->helpers;

    put(&helper, "void helper%u(", number);
    put(caller, "helper%u(", number);
    for (unsigned i = 0; i < uses.count; i++) {
        const Variable *variable = uses.in_order[i];
        unsigned index = variable->index;
        if (uses.counted[index])
            continue;
        helper.indirect[index] = variable->aggregate != AS_ARRAY &&
                                 (uses.written[index] || variable->space == SPACE_LOCAL);
        put_parameter(&helper, variable, false);
        put(caller, "%s", g_str_has_suffix(caller->text->str, "(") ? "" : ", ");
        if (helper.indirect[index])
            put(caller, "%s%s", caller->indirect[index] ? "" : "&", caller->names[index]);
        else
            put_variable(caller, variable);
    }
    put(caller, ");");
    put(&helper, "%s)\n{\n", g_str_has_suffix(helper.text->str, "(") ? "void" : "");
    declare_ids(&helper, uses.ids);
    put_list(&helper, body);
    g_string_append_printf(caller->above, "%s}\n\n", helper.text->str);
    g_string_free(helper.text, TRUE);
}

static void put_loop(Printer *printer, const Term *term)
{
    const char *name = printer->names[term->variable->index];

    put(printer, "%s%s %s = ", term->number ? "{ " : "for (", term->variable->types[0]->name, name);
    put_expression(printer, term->parts[0]);
    if (term->number) {
        put(printer, "; do");
        put_block(printer, term->parts[3]);
        put(printer, " while (%s = ", name);
        put_expression(printer, term->parts[2]);
        put(printer, ", ");
        put_expression(printer, term->parts[1]);
        put(printer, "); }");
        return;
    }
    put(printer, "; ");
    put_expression(printer, term->parts[1]);
    put(printer, "; %s = ", name);
    put_expression(printer, term->parts[2]);
    put(printer, ")");
    put_block(printer, term->parts[3]);
}

static void put_branch(Printer *printer, const Term *term)
{
    put(printer, term->kind == TERM_IF ? "if (" : "switch (");
    put_expression(printer, term->parts[0]);
    put(printer, ")");
    put_block(printer, term->parts[1]);
    if (term->parts[2]) {
        put(printer, " else");
        put_block(printer, term->parts[2]);
    }
}

static void put_update(const Printer *printer, const Term *term)
{
    if (term->kind == TERM_ASSIGNMENT) {
        put_expression(printer, term->parts[0]);
        put(printer, " %s= ", operators[term->op].text);
        put_expression(printer, term->parts[1]);
    } else if (term->kind == TERM_ATOMIC) {
        put(printer, "atomic_%s(&", operators[term->op].word);
        put_expression(printer, term->parts[0]);
        put(printer, ", ");
        put_as(printer, term->parts[1], place_type(term->parts[0]));
        put(printer, ")");
    } else {
        put_variable(printer, term->variable);
        put(printer, " = ");
        put_variable(printer, term->variable);
        put(printer, ".");
        for (size_t lane = 0; lane < MEMBERS; lane++)
            put(printer, "%c", lane_names[term->number >> 2 * lane & 3]);
        put(printer, " %s (%s4)(", operators[term->op].text, term->variable->types[0]->name);
        put_as(printer, term->parts[0], term->variable->types[0]);
        put(printer, ")");
    }
    put(printer, ";");
}

static void put_collective(const Printer *printer, const Term *term)
{
    static const char *const names[] = {
        [COLLECTIVE_REDUCE] = "reduce_",
        [COLLECTIVE_INCLUSIVE_SCAN] = "scan_inclusive_",
        [COLLECTIVE_EXCLUSIVE_SCAN] = "scan_exclusive_",
        [COLLECTIVE_ALL] = "all",
        [COLLECTIVE_ANY] = "any",
        [COLLECTIVE_BROADCAST] = "broadcast",
        [COLLECTIVE_SHUFFLE] = "shuffle",
    };
    bool folds = term->number <= COLLECTIVE_EXCLUSIVE_SCAN;
    bool votes = term->number == COLLECTIVE_ALL || term->number == COLLECTIVE_ANY;

    put_expression(printer, term->parts[0]);
    put(printer, " = sub_group_%s%s(", names[term->number], folds ? operators[term->op].word : "");
    put_as(printer, term->parts[1], collective_type(term));
    if (term->parts[2]) {
        put(printer, ", ");
        put_as(printer, term->parts[2], &type_uint);
    }
    put(printer, ")%s;", votes ? " != 0" : "");
}

static void put_statement(Printer *printer, const Term *term)
{
    static const char *const fences[] = {"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                         "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
    static const char *const jumps[] = {"break;", "continue;", "return;"};

    if (term->kind <= TERM_SWIZZLE) {
        put_update(printer, term);
    } else if (term->kind == TERM_COLLECTIVE) {
        put_collective(printer, term);
    } else if (term->kind == TERM_SUB_GROUP_BARRIER) {
        put(printer, "sub_group_barrier(CLK_LOCAL_MEM_FENCE);");
    } else if (term->kind == TERM_BARRIER) {
        put(printer, "barrier(%s);", fences[term->number]);
    } else if (term->kind == TERM_LOOP) {
        put_loop(printer, term);
    } else if (term->kind <= TERM_SWITCH) {
        put_branch(printer, term);
    } else if (term->kind == TERM_CASE) {
        put(printer, "case %" PRId64 ":", term->number);
        put_block(printer, term->parts[0]);
    } else if (term->kind == TERM_HELPER) {
        put_helper(printer, term->parts[0]);
    } else {
        put(printer, "%s", jumps[term->kind - TERM_BREAK]);
    }
}

static void put_list(Printer *printer, const Term *first)
{
    bool is_body = first == printer->tree->body;

    printer->depth++;
    for (; first; first = first->next) {
        const Variable *declared = is_body ? declare_for(printer, first) : NULL;
        indent(printer);
        if (declared)
            put_type(printer, declared);
        put_statement(printer, first);
        put(printer, "\n");
    }
    printer->depth--;
}

/* ---- The program ---- */

/* By the order of first use, so that programs which shrink to the same code read the same. */
static void choose_names(const Tree *tree, const Uses *uses, const char **names)
{
    static const char *const stems[] = {"shared", "out", "v", "p", "in", "j"};
    unsigned counts[G_N_ELEMENTS(stems)] = {0};

    for (unsigned i = 0; i < uses->count; i++) {
        const Variable *variable = uses->in_order[i];
        size_t stem = variable->is_input ? 4 : variable->is_counter ? 5 : variable->space;
        names[variable->index] =
            arena_keep(tree->arena, g_strdup_printf("%s%u", stems[stem], counts[stem]++));
    }
}

char *tree_print(const Tree *tree, const Uses *uses, const char *names[MOST_VARIABLES])
{
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned helpers = 0;
    Printer kernel = {tree, names, g_string_new(NULL), &helpers, .text = text};

    choose_names(tree, uses, names);
    if (uses->uses_doubles)
        g_string_append(kernel.above, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    if (tree->width) {
        g_string_append(kernel.above,
                        "#ifdef cl_khr_subgroups\n"
                        "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n#endif\n");
        put(&kernel, "__attribute__((intel_reqd_sub_group_size(%u)))\n", tree->width);
    }
    if (tree->requires_size)
        put(&kernel, "__attribute__((reqd_work_group_size(%zu, %zu, %zu)))\n", tree->local[0],
            tree->local[1], tree->local[2]);

    put(&kernel, "kernel void test(");
    for (unsigned i = 0; i < uses->count; i++) {
        const Variable *variable = uses->in_order[i];
        const Type *const *types = variable->types;
        if (variable_is_kernel_argument(variable))
            put_parameter(&kernel, variable, true);
        if (variable->aggregate == AS_STRUCT)
            g_string_append_printf(kernel.above,
                                   "typedef struct { %s x; %s y; %s z; %s w; } Record;\n\n",
                                   types[0]->name, types[1]->name, types[2]->name, types[3]->name);
    }
    put(&kernel, ")\n{\n");
    declare_ids(&kernel, uses->ids);
    put_list(&kernel, tree->body);
    g_string_append_printf(kernel.above, "%s}\n", text->str);
    return g_string_free(kernel.above, FALSE);
}
