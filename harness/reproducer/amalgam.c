/* The files are clvet's own, as clang-format leaves them, so a few patterns tell what each
 * top-level item defines. No two of them may define the same name. */
#include "reproducer/amalgam.h"

#include "source/assemble.h"
#include "support/arena.h"

typedef struct {
    const char *text;
    const char *file; /* its whole text */
    bool taken;
} Definition;

typedef struct {
    GHashTable *definitions; /* by each name that they define */
    GTree *includes;
    GRegex *defined, *constant, *used, *include;
    GString *text;
    Arena arena;
} Amalgam;

#define DEFINED                                                                                    \
    "(?|#define (\\w+)"                                                                            \
    "|typedef [^{]*?(\\w+)\\(|typedef .*?(\\w+);$"                                                 \
    "|(?!extern)[^=({]*?(\\w+)(?:\\([^{]*\\)\\n\\{|(?:\\[\\w*\\])? =))"

/* Each match of the pattern's first group. */
static GStrv find_all(const GRegex *pattern, const char *text)
{
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        if (word && *word)
            g_strv_builder_add(found, word);
    }
    return g_strv_builder_end(found);
}

/* Drops blank lines and alignment, and indents with tabs. */
static char *compact(const char *code)
{
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    GString *text = g_string_new(NULL);
    size_t depth = 0;

    for (char **line = lines; *line; line++) {
        size_t indent = strspn(*line, " ");
        if (!*g_strstrip(*line))
            continue;
        depth = MIN(indent / 4, depth + 1);
        g_string_append_printf(text, "%.*s%s\n", (int)depth, "\t\t\t\t\t\t\t\t", *line);
    }
    return g_string_free(text, FALSE);
}

static void learn_item(Amalgam *amalgam, const char *file, const char *code)
{
    Definition *definition = ARENA_NEW(&amalgam->arena, Definition, 1);

    g_auto(GStrv) names = find_all(amalgam->defined, code);
    bool is_enum = g_str_has_prefix(code, "enum") || g_str_has_prefix(code, "typedef enum");
    g_auto(GStrv) constants = find_all(amalgam->constant, is_enum ? code : "");

    *definition = (Definition){arena_keep(&amalgam->arena, compact(code)), file, false};
    if (*names)
        g_hash_table_insert(amalgam->definitions, g_strdup(*names), definition);
    for (char **name = constants; *name; name++)
        g_hash_table_insert(amalgam->definitions, g_strdup(*name), definition);
}

/* An item ends with a directive, or outside braces with a line
 * that ends in `;` or `}`. */
static void learn_file(Amalgam *amalgam, const char *file)
{
    g_autofree char *code = source_without_comments(file);
    size_t start = 0;
    int depth = 0;

    for (size_t at = 0, end = 0; file[at]; at = end + 1) {
        end = at + strcspn(file + at, "\n");
        g_autofree char *line = g_strchomp(g_strndup(code + at, end - at));
        for (const char *c = line; *c; c++)
            depth += (*c == '{') - (*c == '}');
        bool ends = *line == '#' || g_str_has_suffix(line, ";") || g_str_has_suffix(line, "}");
        if (depth > 0 || !ends)
            continue;
        g_autofree char *item = g_strstrip(g_strndup(code + start, end - start));
        learn_item(amalgam, file, item);
        start = end;
    }
}

static void take_needed(Amalgam *amalgam, const char *text)
{
    g_auto(GStrv) names = find_all(amalgam->used, text);

    for (char **name = names; *name; name++) {
        Definition *definition = g_hash_table_lookup(amalgam->definitions, *name);
        if (!definition || definition->taken)
            continue;
        definition->taken = true;
        take_needed(amalgam, definition->text);
        g_string_append_printf(amalgam->text, "\n%s", definition->text);

        g_auto(GStrv) headers = find_all(amalgam->include, definition->file);
        for (char **header = headers; *header; header++)
            g_tree_insert(amalgam->includes, arena_keep(&amalgam->arena, g_strdup(*header)), NULL);
    }
}

static gboolean append_include(void *header, G_GNUC_UNUSED void *unused, void *text)
{
    g_string_append_printf(text, "#include <%s>\n", (const char *)header);
    return FALSE;
}

char *amalgam_for(const char *code)
{
    static const char *const globs[] = {"harness/core/*", "harness/core/judges/*",
                                        "harness/reproducer/runner/*.[ch]"};

    g_autoptr(GHashTable) definitions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GTree) includes = g_tree_new((GCompareFunc)strcmp);
    g_autoptr(GRegex) defined = g_regex_new(DEFINED, G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GRegex) constant = g_regex_new("^    ([A-Z]\\w*)", G_REGEX_MULTILINE, 0, NULL);
    /* Names in strings and names of members are no uses. */
    g_autoptr(GRegex) used =
        g_regex_new("\"(?:[^\"\\\\]|\\\\.)*+\"|(?:\\.|->)\\w+|(\\w+)", 0, 0, NULL);
    g_autoptr(GRegex) include = g_regex_new("#include <(.*)>", 0, 0, NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    Amalgam amalgam = {definitions, includes, defined, constant, used, include, body, {0}};
    GString *text = g_string_new(NULL);

    arena_init(&amalgam.arena);
    for (size_t i = 0; i < G_N_ELEMENTS(globs); i++) {
        g_autoptr(GPtrArray) paths = files_embedded(globs[i]);
        for (guint k = 0; k < paths->len; k++)
            learn_file(&amalgam, files_embedded_text(paths->pdata[k]));
    }
    take_needed(&amalgam, code);
    g_tree_foreach(includes, append_include, text);
    arena_clear(&amalgam.arena);
    return g_string_free(g_string_append(text, body->str), FALSE);
}
