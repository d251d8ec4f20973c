/* Maps the tree's text back to the user's files. */
#include "program/reader.h"

/* One for each line of the text. */
typedef struct {
    int offset;
    unsigned packing;
    int64_t number;
    const char *file;
} Line;

static bool matches(const GRegex *regex, const char *line, GMatchInfo **match)
{
    return strchr(line, '#') && g_regex_match(regex, line, 0, match);
}

/* The syntax tree says that a `#pragma pack` holds for a struct, but not with which number. */
static void follow_packing(const GMatchInfo *pragma, GArray *pushed, unsigned *packing)
{
    g_autofree char *action = g_match_info_fetch(pragma, 1);
    g_autofree char *number = g_match_info_fetch(pragma, 2);

    if (g_str_equal(action, "push"))
        g_array_append_val(pushed, *packing);
    if (g_str_equal(action, "pop") && pushed->len) {
        *packing = g_array_index(pushed, unsigned, pushed->len - 1);
        g_array_set_size(pushed, pushed->len - 1);
    }
    if (*number || !*action)
        *packing = (unsigned)g_ascii_strtoull(number, NULL, 0);
}

void places_read(Tree *tree, const char *source, bool as_written)
{
    g_autoptr(GRegex) markers = g_regex_new("^#(?:line)? (\\d+) \"(.*)\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) unrolls =
        g_regex_new("^\\s*#\\s*pragma\\s+(unroll|nounroll|clang loop)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) packs =
        g_regex_new("^\\s*#\\s*pragma\\s+pack\\s*\\(\\s*(push|pop|)[^)]*?(\\b\\d\\w*|)\\s*\\)",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GArray) pushed = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    GString *text = g_string_new(NULL);
    Line next = {.number = 1, .file = ""};

    tree->lines = g_array_new(FALSE, FALSE, sizeof(Line));
    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) marker = NULL;
        g_autoptr(GMatchInfo) pack = NULL;
        bool is_marker = matches(markers, *line, &marker);

        if (as_written || (**line && !is_marker && !matches(unrolls, *line, NULL))) {
            next.offset = (int)text->len;
            g_array_append_val(tree->lines, next);
            g_string_append_printf(text, as_written && !line[1] ? "%s" : "%s\n", *line);
        }
        next.number++;
        if (matches(packs, *line, &pack))
            follow_packing(pack, pushed, &next.packing);
        if (is_marker) {
            g_autofree char *file = g_match_info_fetch(marker, 2);
            next.number = g_ascii_strtoll(strchr(*line, ' '), NULL, 10);
            next.file = arena_keep(&tree->arena, g_strcompress(file));
        }
    }
    if (!tree->lines->len)
        g_array_append_val(tree->lines, next);
    tree->text = g_string_free(text, FALSE);
}

static const Line *line_at(const Tree *tree, int offset)
{
    guint low = 0;
    for (guint high = tree->lines->len; high - low > 1;) {
        guint middle = (low + high) / 2;
        if (g_array_index(tree->lines, Line, middle).offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return &g_array_index(tree->lines, Line, low);
}

SourcePlace tree_place(const Tree *tree, int offset)
{
    const Line *line = line_at(tree, offset);
    return (SourcePlace){line->file, line->number};
}

SourcePlace place_of_line(const Tree *tree, uint64_t number)
{
    return tree_place(
        tree, g_array_index(tree->lines, Line, MIN(number - 1, tree->lines->len - 1)).offset);
}

unsigned packing_at(const Tree *tree, int offset)
{
    return line_at(tree, offset)->packing;
}

char *tree_text(const Tree *tree, const Ast *node)
{
    if (node->begin < 0 || node->end <= node->begin)
        return g_strdup("");
    return g_strndup(tree->text + node->begin, (gsize)(node->end - node->begin));
}

int tree_statement_end(const Tree *tree, const Ast *statement)
{
    if (ast_is(statement, AST_IF, AST_FOR, AST_WHILE, AST_SWITCH, AST_LABEL, AST_CASE, AST_DEFAULT,
               AST_ATTRIBUTED))
        return tree_statement_end(tree, statement->children[statement->count - 1]);
    if (ast_is(statement, AST_BLOCK, AST_DECLARATIONS, AST_EMPTY))
        return statement->end;
    return statement->end + (int)strcspn(tree->text + statement->end, ";") + 1;
}

size_t length_with_parentheses(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length]; length++) {
        depth += (text[length] == '(') - (text[length] == ')');
        if (depth == 0 && text[length] == ')')
            return length + 1;
    }
    return length;
}

int tree_past_parentheses(const Tree *tree, int at)
{
    return at + (int)length_with_parentheses(tree->text + at);
}
