#include "plan/planner.h"

#include "plan/scope.h"

#include <inttypes.h>
#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

bool planner_going(const Planner *planner)
{
    return !planner->error && !planner->plan->skip;
}

bool planner_require(Planner *planner, bool holds, const Node *node, const char *format, ...)
{
    if (!holds && planner_going(planner)) {
        va_list args;
        va_start(args, format);
        g_autofree char *message = g_strdup_vprintf(format, args);
        va_end(args);
        node_fail(&planner->error, node, "%s", message);
    }
    return holds && planner_going(planner);
}

void planner_unknown(Planner *planner, const Node *node, const char *what, const char *name,
                     const GPtrArray *valid)
{
    if (planner_going(planner))
        node_unknown(&planner->error, node, what, name, valid);
}

void planner_skip(Planner *planner, const char *format, ...)
{
    if (!planner_going(planner))
        return;
    va_list args;
    va_start(args, format);
    planner->plan->skip = arena_keep(&planner->plan->arena, g_strdup_vprintf(format, args));
    va_end(args);
}

void planner_need_extension(Planner *planner, const char *name)
{
    if (!*planner->device->name || device_has_any(planner->device, name) || !planner_going(planner))
        return;
    planner->plan->lacks = name;
    planner_skip(planner, "the device lacks %s", name);
}

static bool check_number(Planner *planner, const Node *node, Value value, int64_t least,
                         int64_t most)
{
    g_autoptr(GError) cause = NULL;
    if (!value_need_number(value, &cause))
        return planner_require(planner, false, node, "%s", cause->message);
    return planner_require(planner, value.number >= least, node,
                           "this is %" PRId64 ", but must be at least %" PRId64, value.number,
                           least) &&
           planner_require(planner, value.number <= most, node,
                           "this is %" PRId64 ", but must be at most %" PRId64, value.number, most);
}

int64_t planner_number(Planner *planner, const Node *node, int64_t least, int64_t most,
                       int64_t otherwise)
{
    if (!node)
        return otherwise;
    Value value = scope_evaluate(planner->scope, node->expr, node);
    return check_number(planner, node, value, least, most) ? value.number : CLAMP(0, least, most);
}

bool planner_flag(Planner *planner, const Node *node, bool otherwise)
{
    return planner_number(planner, node, INT64_MIN, INT64_MAX, otherwise) != 0;
}

size_t planner_numbers(Planner *planner, const Node *node, int64_t least, int64_t *numbers,
                       size_t room)
{
    size_t count = 0;

    for (size_t i = 0; i < node_length(node); i++) {
        const Node *item = node_item(node, i);
        Value value = scope_evaluate(planner->scope, item->expr, item);
        bool is_list = value.kind == VALUE_LIST;
        for (size_t k = 0; k < (is_list ? value.count : 1); k++) {
            Value one = is_list ? (Value){.number = value.items[k]} : value;
            if (!check_number(planner, item, one, least, INT64_MAX) ||
                !planner_require(planner, count < room, node, "expected at most %zu values", room))
                return 0;
            numbers[count++] = one.number;
        }
    }
    return count;
}

/* Appends what the `$` just before `at` stands for, and returns where the text goes on. */
static const char *substitute(Planner *planner, const Node *node, const char *at, GString *text)
{
    if (*at == '$') {
        g_string_append_c(text, '$');
        return at + 1;
    }
    bool braced = *at == '{';
    at += braced;
    size_t length = braced ? strcspn(at, "}") : strspn(at, NAME_CHARACTERS);
    if (!planner_require(planner, length && (!braced || at[length]), node,
                         "expected $name or ${expression}; write $$ for a dollar sign"))
        return at;

    g_autoptr(GError) cause = NULL;
    g_autofree char *source = g_strndup(at, length);
    const Expr *expr = expr_parse(&planner->plan->arena, source, &cause);
    if (!expr) {
        planner_require(planner, false, node, "%s", cause->message);
        return at;
    }
    Value value = scope_evaluate(planner->scope, expr, node);
    planner_require(planner, value.kind != VALUE_LIST, node, "'%s' is a list, not text", source);
    if (value.text)
        g_string_append(text, value.text);
    else if (value.kind == VALUE_REAL)
        g_string_append_printf(text, "%#.17g", value.real);
    else
        g_string_append_printf(text, "%" PRId64, value.number);
    return at + length + braced;
}

const char *planner_text(Planner *planner, const Node *node, const char *otherwise)
{
    if (!node)
        return otherwise;
    scope_spend(planner->scope, node->weight, node);
    if (!strchr(node->text, '$'))
        return node->text;

    GString *text = g_string_new(NULL);
    for (const char *at = node->text; *at && planner_going(planner);) {
        if (*at == '$')
            at = substitute(planner, node, at + 1, text);
        else
            g_string_append_c(text, *at++);
        planner_require(planner, text->len <= MAX_FILE_BYTES, node,
                        "the text grows past the limit of %d MiB", MAX_FILE_BYTES >> 20);
    }
    scope_spend(planner->scope, text->len, node);
    return arena_keep(&planner->plan->arena, g_string_free(text, FALSE));
}

size_t planner_word(Planner *planner, const Node *node, const char *const *words)
{
    const char *text = planner_text(planner, node, words[0]);
    g_autoptr(GPtrArray) valid = g_ptr_array_new();

    for (size_t i = 0; words[i]; i++) {
        if (strcmp(words[i], text) == 0)
            return i;
        g_ptr_array_add(valid, (void *)words[i]);
    }
    planner_unknown(planner, node, "value", text, valid);
    return 0;
}

VectorType planner_type(Planner *planner, const Node *node)
{
    g_autoptr(GError) cause = NULL;
    VectorType type;

    if (!vector_type_find(planner_text(planner, node, NULL), &type, &cause)) {
        planner_require(planner, false, node, "%s", cause->message);
        return (VectorType){&type_uint, 1};
    }
    if (type.scalar == &type_double)
        planner_need_extension(planner, "cl_khr_fp64");
    return type;
}

uint64_t planner_literal(Planner *planner, const Node *node, const Type *type)
{
    Value value = {.kind = VALUE_TEXT, .text = node->text};
    scope_spend(planner->scope, (size_t)COST_OF_LITERAL * node->weight, node);
    if (node->expr)
        value = scope_evaluate(planner->scope, node->expr, node);

    if (value.kind == VALUE_TEXT) {
        g_autoptr(GError) cause = NULL;
        uint64_t bits = 0;
        if (!type_parse(type, value.text, &bits, &cause))
            planner_require(planner, false, node, "%s", cause->message);
        return bits;
    }
    if (value.kind == VALUE_REAL && type->kind == TYPE_FLOAT) {
        uint64_t bits = type_from_real(type, value.real);
        planner_require(planner, (bits & ~type_sign_bit(type)) != type_highest(type), node,
                        "overflow: %g does not fit the type %s", value.real, type->name);
        return bits;
    }
    check_number(planner, node, value, INT64_MIN, INT64_MAX);
    planner_require(planner, type_holds(type, value.number), node,
                    "overflow: %" PRId64 " does not fit the type %s", value.number, type->name);
    return type_from_int(type, value.number);
}
