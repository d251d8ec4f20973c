#include "source/ast.h"

#include "source/clang.h"
#include "support/error.h"
#include "support/json.h"

#include <string.h>

/* The JSON names a location's file only when it changes. So the program goes after more blanks than
 * clang's headers have bytes, and an offset alone tells whether it is the program's. */
enum {
    PADDING = 4 << 20
};

typedef struct {
    int offset;
    int64_t line;
    const char *file;
} Line;

/* Takes out the line markers, and the requests to unroll, which change no meaning. */
static void read_lines(Tree *tree, const char *preprocessed)
{
    g_autoptr(GRegex) marker = g_regex_new(
        "^#(?:line)? (\\d+) \"(.*)\"|^\\s*#\\s*pragma\\s+(?:unroll|nounroll|clang loop)",
        G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(preprocessed, "\n", -1);
    GString *text = g_string_new(NULL);
    Line place = {0, 1, ""};

    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        bool dropped = strchr(*line, '#') && g_regex_match(marker, *line, 0, &match);
        g_autofree char *file = dropped ? g_match_info_fetch(match, 2) : NULL;
        if (file && *file) {
            place.line = g_ascii_strtoll(strchr(*line, ' '), NULL, 10);
            place.file = arena_keep(&tree->arena, g_strcompress(file));
            continue;
        }
        if (!dropped && **line) {
            place.offset = (int)text->len;
            g_array_append_val(tree->lines, place);
            g_string_append_printf(text, "%s\n", *line);
        }
        place.line++;
    }
    tree->text = g_string_free(text, FALSE);
}

static const char *text_of(const json_t *json, const char *key)
{
    const char *text = json_get_text(json, key);
    return text ? g_intern_string(text) : NULL;
}

static const char *first_text(const json_t *json, const char *const *keys)
{
    const char *text = NULL;
    for (; *keys && !text; keys++)
        text = text_of(json, *keys);
    return text ? text : "";
}

#define FIRST_TEXT(json, ...) first_text(json, (const char *const[]){__VA_ARGS__, NULL})

/* Past the parenthesis that closes the first one from `at`. */
static int past_arguments(const char *text, int at)
{
    for (int depth = 0; text[at]; at++) {
        depth += (text[at] == '(') - (text[at] == ')');
        if (depth == 0 && text[at] == ')')
            break;
    }
    return at + 1;
}

/* Only clang's own macros are left, such as FLT_MAX and as_uint(). Their tokens stand for the whole
 * macro, and those of their arguments for themselves. */
static int read_location(const Tree *tree, const json_t *location, bool past)
{
    const json_t *expansion = json_object_get(location, "expansionLoc");
    bool in_body = expansion && !json_object_get(expansion, "isMacroArgExpansion");
    if (expansion)
        location = in_body ? expansion : json_object_get(location, "spellingLoc");

    int at = (int)json_get_int(location, "offset") - PADDING;
    if (at < 0 || !past)
        return MAX(at, -1);
    int end = at + (int)json_get_int(location, "tokLen");
    return in_body && tree->text[end + strspn(tree->text + end, " \n")] == '('
               ? past_arguments(tree->text, end)
               : end;
}

static const char *read_type(const json_t *json)
{
    return FIRST_TEXT(json_object_get(json, "type"), "desugaredQualType", "qualType");
}

static Ast *read_node(Tree *tree, const json_t *json, const Ast *parent)
{
    const json_t *range = json_object_get(json, "range");
    const json_t *referred = json_object_get(json, "referencedDecl");
    const json_t *inner =
        json_object_get(json, json_object_get(json, "array_filler") ? "array_filler" : "inner");
    const char *target = referred ? json_get_text(referred, "id")
                                  : FIRST_TEXT(json, "targetLabelDeclId", "previousDecl");
    const char *id = json_get_text(json, json_object_get(json, "declId") ? "declId" : "id");
    Ast *node = ARENA_NEW(&tree->arena, Ast, 1);

    *node = (Ast){
        .kind = FIRST_TEXT(json, "kind"),
        .type = read_type(json),
        .name = FIRST_TEXT(referred ? referred : json, "name"),
        .op = FIRST_TEXT(json, "opcode", "castKind", "storageClass"),
        .id = id ? g_ascii_strtoull(id, NULL, 16) : 0,
        .target = g_ascii_strtoull(target, NULL, 16),
        .begin = read_location(tree, json_object_get(range, "begin"), false),
        .end = read_location(tree, json_object_get(range, "end"), true),
        .name_at = read_location(tree, json_object_get(json, "loc"), false),
        .is_lvalue = g_strcmp0(json_get_text(json, "valueCategory"), "lvalue") == 0,
        .is_arrow = json_is_true(json_object_get(json, "isArrow")),
        .is_inline = json_is_true(json_object_get(json, "inline")),
        .parent = parent,
        .children = ARENA_NEW(&tree->arena, const Ast *, json_array_size(inner)),
    };
    if (ast_is(node, "TypedefDecl"))
        g_hash_table_insert(tree->typedefs, (void *)node->name, (void *)node->type);
    for (size_t i = 0; !ast_is(node, "TypedefDecl") && i < json_array_size(inner); i++) {
        const Ast *child = read_node(tree, json_array_get(inner, i), node);
        if (parent || child->name_at >= 0)
            node->children[node->count++] = child;
    }
    node->initializer = json_object_get(json, "init") && node->count ? node->children[0] : NULL;
    return node;
}

/* Built-in functions that the headers of clang 14 lack. */
static GString *declare_missing(void)
{
    static const char *const types[] = {"char", "uchar", "short", "ushort", "int",
                                        "uint", "long",  "ulong", "float",  "double"};
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        g_string_append_printf(
            text,
            "%s __attribute__((overloadable)) sub_group_rotate(%s, int), "
            "__attribute__((overloadable)) sub_group_clustered_rotate(%s, int, uint);",
            types[i], types[i], types[i]);
    return text;
}

static char *dump_tree(Tree *tree, const char *const *arguments, bool all_headers, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GString) missing = all_headers ? declare_missing() : g_string_new(NULL);
    g_autofree char *padded = g_strdup_printf("%-*s\n%s", PADDING - 1, missing->str, tree->text);

    g_strv_builder_addv(builder, (const char **)arguments);
    g_strv_builder_add_many(builder, "-fsyntax-only", "-fno-caret-diagnostics", "-Xclang",
                            "-fgnu-keywords", "-D__opencl_c_work_group_collective_functions", NULL);
    if (all_headers)
        g_strv_builder_add_many(builder, "-cl-no-stdinc", "-Xclang", "-finclude-default-header",
                                NULL);
    g_strfreev(tree->arguments);
    tree->arguments = g_strv_builder_end(builder);
    return clang_run(padded, "-Xclang -ast-dump=json", (const char *const *)tree->arguments, error);
}

/* Turns clang's first error into one about the user's line. */
static void explain(const Tree *tree, const char *messages, GError **error)
{
    g_autoptr(GRegex) first = g_regex_new("<stdin>:(\\d+):\\d+: error: (.*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(first, messages, 0, &match)) {
        fail(error, "%s", messages);
        return;
    }
    g_autofree char *number = g_match_info_fetch(match, 1);
    g_autofree char *what = g_match_info_fetch(match, 2);
    const Line *line = &g_array_index(
        tree->lines, Line, MIN(g_ascii_strtoull(number, NULL, 10) - 2, tree->lines->len - 1));
    fail(error, "clang cannot read %s:%" G_GINT64_FORMAT ": %s", line->file, line->line, what);
}

Tree *tree_parse(const char *preprocessed, const char *const *arguments, GError **error)
{
    g_autoptr(Tree) tree = g_new0(Tree, 1);
    g_autoptr(GError) cause = NULL;

    arena_init(&tree->arena);
    tree->typedefs = g_hash_table_new(g_str_hash, g_str_equal);
    tree->lines = g_array_new(FALSE, FALSE, sizeof(Line));
    read_lines(tree, preprocessed);

    /* Only the whole of clang's header declares vendors' functions, and it takes seconds to dump.
     */
    g_autofree char *dump = dump_tree(tree, arguments, false, NULL);
    dump = dump ? dump : dump_tree(tree, arguments, true, &cause);
    json_error_t trouble;
    g_autoptr(json_t) json = dump ? json_loads(dump, JSON_ALLOW_NUL, &trouble) : NULL;
    if (!dump)
        explain(tree, cause->message, error);
    else if (!json)
        fail(error, "cannot read clang's syntax tree: %s", trouble.text);
    tree->root = json ? read_node(tree, json, NULL) : NULL;
    return json ? g_steal_pointer(&tree) : NULL;
}

void tree_free(Tree *tree)
{
    if (!tree)
        return;
    g_hash_table_unref(tree->typedefs);
    g_array_unref(tree->lines);
    arena_clear(&tree->arena);
    g_strfreev(tree->arguments);
    g_free(tree->text);
    g_free(tree);
}

const char *tree_line(const Tree *tree, int offset, int64_t *line)
{
    guint low = 0;
    for (guint high = tree->lines->len; high - low > 1;) {
        guint middle = (low + high) / 2;
        *(g_array_index(tree->lines, Line, middle).offset <= offset ? &low : &high) = middle;
    }
    *line = g_array_index(tree->lines, Line, low).line;
    return g_array_index(tree->lines, Line, low).file;
}

char *tree_text(const Tree *tree, const Ast *node)
{
    return node->begin >= 0 && node->end > node->begin
               ? g_strndup(tree->text + node->begin, (gsize)(node->end - node->begin))
               : g_strdup("");
}

int tree_statement_end(const Tree *tree, const Ast *statement)
{
    if (ast_is(statement,
               "IfStmt ForStmt WhileStmt SwitchStmt LabelStmt CaseStmt DefaultStmt AttributedStmt"))
        return tree_statement_end(tree, statement->children[statement->count - 1]);
    if (ast_is(statement, "CompoundStmt DeclStmt NullStmt"))
        return statement->end;
    return statement->end + (int)strcspn(tree->text + statement->end, ";") + 1;
}

bool ast_is(const Ast *node, const char *kinds)
{
    size_t length = node ? strlen(node->kind) : 0;
    for (const char *at = kinds; length && (at = strstr(at, node->kind)); at += length) {
        if ((at == kinds || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    }
    return false;
}

bool ast_is_op(const Ast *node, const char *kind, const char *op)
{
    return ast_is(node, kind) && strcmp(node->op, op) == 0;
}

const Ast *ast_child(const Ast *node, const char *kinds)
{
    for (size_t i = 0; i < node->count; i++) {
        if (ast_is(node->children[i], kinds))
            return node->children[i];
    }
    return NULL;
}

const Ast *ast_without_parentheses(const Ast *node)
{
    while (ast_is(node, "ParenExpr"))
        node = node->children[0];
    return node;
}

const Ast *ast_bare(const Ast *node)
{
    while (ast_is(node, "ParenExpr ImplicitCastExpr"))
        node = node->children[0];
    return node;
}
