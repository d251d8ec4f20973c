/* Reads a buffer's `fill`, or the contents that a check expects. */
#include "plan/planner.h"

#include "core/random.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

static void plan_pattern(Planner *planner, const Node *node, const View *view, Content *content)
{
    const Node *name_node = node->kind == NODE_MAP ? node_get(node, "pattern") : node;
    const char *name = planner_text(planner, name_node, NULL);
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

static void plan_file(Planner *planner, const Node *node, const View *view, Content *content)
{
    Suite *suite = planner->plan->group->suite;
    char *path = path_beside(suite->path, planner_text(planner, node, NULL), ON_DISK);
    uint64_t bytes = view_count(view) * view->type->size;
    struct stat status = {0};

    content->kind = CONTENT_FILE;
    content->path = arena_keep(&planner->plan->arena, path);
    if (stat(path, &status) != 0)
        planner_require(planner, false, node, "cannot read %s: %s", path, g_strerror(errno));
    planner_require(planner, S_ISREG(status.st_mode), node, "%s is not a file", path);
    if (planner_require(planner, (uint64_t)status.st_size == bytes, node,
                        "%s has %" PRIu64 " bytes, but %" PRIu64
                        " elements of type %s take %" PRIu64,
                        path, (uint64_t)status.st_size, view_count(view), view->type->name, bytes))
        g_hash_table_add(suite->data_files, g_strdup(path));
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
    } else if (node_get(node, "digit-table")) {
        plan_digit_table(planner, node, view, content);
    } else {
        plan_pattern(planner, node, view, content);
    }
    return content;
}
