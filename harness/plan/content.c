/* Reads a buffer's `fill`, or the contents that a check expects. */
#include "plan/planner.h"

#include "core/random.h"
#include "data/data_file.h"
#include "suite/case_id.h"
#include "suite/expr.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

static void plan_range(Planner *planner, const Node *node, const Type *type,
                       PatternSettings *settings)
{
    if (!planner_require(planner, node_get(node, "from"), node,
                         "write a range as {from: LEAST, to: GREATEST}"))
        return;
    settings->from = planner_literal(planner, node_get(node, "from"), type);
    settings->to = planner_literal(planner, node_get(node, "to"), type);
    long double span = type_to_real(type, settings->to) - type_to_real(type, settings->from);
    planner_require(planner, span >= 0 && isfinite(span), node,
                    "the range must be finite, and 'from' at most 'to'");
}

static void plan_pattern(Planner *planner, const Node *node, const View *view, Content *content)
{
    const Node *name_node = node_get(node, "pattern") ? node_get(node, "pattern") : node;
    const char *name =
        name_node->kind == NODE_MAP ? "range" : planner_text(planner, name_node, NULL);
    const Buffer *buffer = planner->plan->buffers->pdata[view->buffer];

    content->kind = CONTENT_PATTERN;
    content->seed = random_stream(planner->plan->seed, buffer->name);
    content->pattern = pattern_find(name);
    if (!content->pattern) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (size_t i = 0; pattern_at(i); i++)
            g_ptr_array_add(names, (void *)pattern_at(i)->name);
        planner_unknown(planner, name_node, "pattern", name, names);
        return;
    }
    planner_require(planner, pattern_fits(content->pattern, view->type), name_node,
                    "the pattern '%s' needs %s, but '%s' holds %s", name,
                    content->pattern->domain == FOR_ULONG ? "ulong" : "float or double",
                    buffer->name, view->type->name);
    /* Doubles always have denormals. */
    if (content->pattern->domain == FOR_DENORMALS && view->type == &type_float &&
        !planner->device->limits[LIMIT_DENORMALS])
        planner_skip(planner, "the device may flush float denormals to zero");

    int64_t width = view->type->kind == TYPE_FLOAT ? view->type->precision : 8 * view->type->size;
    PatternSettings *settings = &content->settings;
    settings->at = planner_number(planner, node_get(node, "at"), 0, INT64_MAX, 0);
    settings->start = planner_number(planner, node_get(node, "start"), INT64_MIN, INT64_MAX, 0);
    settings->shift = (unsigned)planner_number(planner, node_get(node, "shift"), 0, width - 1, 0);
    width -= settings->shift;
    settings->bits = (unsigned)planner_number(planner, node_get(node, "bits"), 0, width, width);
    if (g_str_equal(name, "range"))
        plan_range(planner, node, view->type, settings);
}

const Content *plan_keep_elements(Plan *plan, const void *elements)
{
    Content *content = ARENA_NEW(&plan->arena, Content, 1);
    *content = (Content){.kind = CONTENT_ELEMENTS, .elements = elements};
    return content;
}

static void plan_elements(Planner *planner, const Node *list, const View *view, Content *content)
{
    void *elements = arena_alloc(&planner->plan->arena, list->count, view->type->size);
    for (size_t i = 0; i < list->count; i++)
        type_store(view->type, elements, i, planner_literal(planner, list->items[i], view->type));

    content->kind = CONTENT_ELEMENTS;
    content->elements = elements;
    planner_require(planner, list->count == view_count(view), list,
                    "expected %" PRIu64 " values, but got %u", view_count(view), list->count);
}

/* Sets the path and the offset, and returns how many elements the file has. */
static uint64_t open_file(Planner *planner, const Node *node, const Type *type, Content *content)
{
    Suite *suite = planner->plan->group->suite;
    char *path = path_beside(suite->path, planner_text(planner, node, NULL), ON_DISK);
    g_autoptr(GError) cause = NULL;
    struct stat status = {0};

    content->kind = CONTENT_FILE;
    content->path = arena_keep(&planner->plan->arena, path);
    if (stat(path, &status) != 0)
        planner_require(planner, false, node, "cannot read %s: %s", path, g_strerror(errno));
    if (!planner_require(planner, S_ISREG(status.st_mode), node, "%s is not a file", path))
        return 0;
    g_hash_table_add(suite->data_files, g_strdup(path));

    NpyHeader header = {0};
    if (!data_file_open(path, type, &header, &cause))
        planner_require(planner, false, node, "%s", cause->message);
    content->file_offset = header.offset;
    return planner_going(planner) ? header.count : 0;
}

uint64_t planner_file_elements(Planner *planner, const Node *node, const Type *type)
{
    return open_file(planner, node, type, &(Content){0});
}

static void plan_file(Planner *planner, const Node *node, const View *view, Content *content)
{
    uint64_t count = open_file(planner, node, view->type, content);

    planner_require(planner, count == view_count(view), node,
                    "%s has %" PRIu64 " bytes%s, but %" PRIu64 " elements of type %s take %" PRIu64,
                    content->path, count * view->type->size, content->file_offset ? " of data" : "",
                    view_count(view), view->type->name, view_count(view) * view->type->size);
}

static json_t *describe_parameters(const Plan *plan)
{
    json_t *json = json_object();

    for (guint i = 0; i < plan->parameters->len; i++) {
        const Parameter *parameter = &g_array_index(plan->parameters, Parameter, i);
        Value value = value_of_text(parameter->value);
        json_object_set_new(json, parameter->name,
                            value.kind == VALUE_NUMBER ? json_integer(value.number)
                                                       : json_text(parameter->value));
    }
    return json;
}

static void plan_program(Planner *planner, const Node *words, const View *view, Content *content)
{
    Plan *plan = planner->plan;
    Suite *suite = plan->group->suite;
    const char **command = PLANNER_NEW(planner, const char *, words->count + 1);
    View *inputs = PLANNER_NEW(planner, View, plan->buffers->len + 1);
    json_t *files = json_object();
    GString *identity = g_string_new(suite->path);

    planner_require(planner, words->count > 0, words, "expected a program, and then its arguments");
    for (size_t i = 0; i < words->count; i++) {
        command[i] = planner_text(planner, words->items[i], NULL);
        bool is_number = i > 0 && !command[i][strspn(command[i], G_CSET_DIGITS "+-.")];
        g_string_append_printf(identity, "\n%s", is_number ? "" : command[i]);
        g_autofree char *path = path_beside(suite->path, command[i], ON_DISK);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_hash_table_add(suite->data_files, g_steal_pointer(&path));
    }
    for (guint i = 0, count = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (!buffer->fill)
            continue;
        inputs[count++] = buffer->layout;
        json_object_set_new(files, buffer->name, json_sprintf("input-%u.npy", i));
    }

    g_autofree char *dtype = npy_type_name(view->type);
    g_autoptr(json_t) description = json_pack(
        "{sososos{sosss[II]}}", "id", json_text(plan->id), "parameters", describe_parameters(plan),
        "inputs", files, "output", "name", json_text(buffer_at(plan, view->buffer)->name), "dtype",
        dtype, "shape", (json_int_t)view->slices, (json_int_t)view->length);
    content->kind = CONTENT_PROGRAM;
    content->program = (OutsideProgram){
        .command = command,
        .folder = arena_keep(&plan->arena, g_path_get_dirname(suite->path)),
        .description = arena_keep(&plan->arena, json_dumps(description, 0)),
        .helper = files_embedded_text("harness/data/clvet_reference.py"),
        .inputs = inputs,
        .identity = arena_keep(&plan->arena, g_string_free(identity, FALSE)),
    };
}

static void plan_digit_table(Planner *planner, const Node *node, const View *view, Content *content)
{
    static const char *const kinds[] = {"counts", "item-counts", "block-offsets", "bin-offsets",
                                        NULL};
    const int64_t widest = 16;
    const Node *keys = node_get(node, "keys");
    DigitTable *table = &content->table;

    content->kind = CONTENT_DIGIT_TABLE;
    table->kind = (DigitTableKind)planner_word(planner, node_get(node, "digit-table"), kinds);
    table->keys = planner_input(planner, keys);
    table->shift = (unsigned)planner_number(planner, node_get(node, "shift"), 0, 63, 0);
    table->bits = (unsigned)planner_number(planner, node_get(node, "bits"), 1, widest, 1);
    table->block = (uint64_t)planner_number(planner, node_get(node, "block"), 1, INT32_MAX, 1);
    table->items = (uint64_t)planner_number(planner, node_get(node, "items"), 1, INT32_MAX, 1);

    const Buffer *source = planner->plan->buffers->pdata[table->keys.buffer];
    planner_require(planner, !source->fill || source->fill->kind != CONTENT_DIGIT_TABLE, keys,
                    "the keys cannot be a digit table themselves");
    planner_require(planner, table->keys.slices == 1, keys, "the keys must be one slice");
    planner_require(planner, table->block % table->items == 0, node,
                    "'block' must be a multiple of 'items'");
    planner_require(planner, digit_table_size(table) == view_count(view), node,
                    "the table has %" PRIu64 " entries, but there are %" PRIu64 " elements",
                    digit_table_size(table), view_count(view));
}

const Content *planner_content(Planner *planner, const Node *node, const View *view)
{
    Content *content = PLANNER_NEW(planner, Content, 1);

    if (node->kind == NODE_LIST) {
        plan_elements(planner, node, view, content);
    } else if (node_get(node, "value")) {
        content->kind = CONTENT_VALUE;
        content->value = planner_literal(planner, node_get(node, "value"), view->type);
    } else if (node_get(node, "file")) {
        plan_file(planner, node_get(node, "file"), view, content);
    } else if (node_get(node, "program")) {
        plan_program(planner, node_get(node, "program"), view, content);
    } else if (node_get(node, "digit-table")) {
        plan_digit_table(planner, node, view, content);
    } else {
        plan_pattern(planner, node, view, content);
    }
    return content;
}
