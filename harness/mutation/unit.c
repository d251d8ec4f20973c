#include "mutation/unit.h"

#include "source/clang.h"
#include "support/error.h"

#include <string.h>

#define FILE_NAME "program.cl"

/* Whatever is not in our text, such as a built-in function, lies at 0. */
static size_t offset_of(const Unit *unit, CXSourceLocation location)
{
    CXFile file = NULL;
    unsigned offset = 0;
    unit->clang.getFileLocation(location, &file, NULL, NULL, &offset);
    return file == unit->file ? offset : 0;
}

static Span span_of(const Unit *unit, CXSourceRange range)
{
    return (Span){offset_of(unit, unit->clang.getRangeStart(range)),
                  offset_of(unit, unit->clang.getRangeEnd(range))};
}

Span unit_span(const Unit *unit, CXCursor cursor)
{
    return span_of(unit, unit->clang.getCursorExtent(cursor));
}

static enum CXChildVisitResult collect(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, void *list)
{
    g_array_append_val(list, cursor);
    return CXChildVisit_Continue;
}

GArray *unit_children(const Unit *unit, CXCursor cursor)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    unit->clang.visitChildren(cursor, collect, children);
    return children;
}

size_t unit_token_from(const Unit *unit, size_t offset)
{
    size_t low = 0;
    for (size_t high = unit->tokens->len; low < high;) {
        size_t middle = (low + high) / 2;
        if (unit_token(unit, middle)->span.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Token *unit_token(const Unit *unit, size_t index)
{
    static const Token none = {{SIZE_MAX, SIZE_MAX}, CXToken_Punctuation, ""};
    return index < unit->tokens->len ? &g_array_index(unit->tokens, Token, index) : &none;
}

bool unit_is_expanded(const Unit *unit, Span span)
{
    for (guint i = 0; i < unit->expansions->len; i++) {
        Span use = g_array_index(unit->expansions, Span, i);
        if (use.start <= span.start && span.start < use.end && span.end <= use.end)
            return true;
    }
    return false;
}

void unit_edit(Unit *unit, const char *kind, Span span, const char *replacement)
{
    bool live = span.start < span.end;
    for (size_t at = span.start; live && at < span.end; at++)
        live = unit->owners[at] != NULL;
    if (!live)
        return;

    Edit edit = {kind, span.start, span.end, NULL, unit->owners[span.start], NULL, 0};
    CXString file;
    unit->clang.getPresumedLocation(
        unit->clang.getLocationForOffset(unit->parsed, unit->file, (unsigned)span.start), &file,
        &edit.line, NULL);
    edit.file = arena_keep(unit->arena, libclang_text(&unit->clang, file));
    edit.replacement = arena_keep(unit->arena, g_strdup(replacement));
    g_array_append_val(unit->edits, edit);
}

/* Lesser errors, such as a vendor's built-in function, leave the rest of the tree usable. */
static bool check_diagnostics(const Unit *unit, GError **error)
{
    const Libclang *clang = &unit->clang;
    bool ok = true;

    for (unsigned i = 0; ok && i < clang->getNumDiagnostics(unit->parsed); i++) {
        CXDiagnostic diagnostic = clang->getDiagnostic(unit->parsed, i);
        g_autofree char *text = libclang_text(clang, clang->getDiagnosticSpelling(diagnostic));
        ok = clang->getDiagnosticSeverity(diagnostic) != CXDiagnostic_Fatal ||
             fail(error, "libclang cannot read the kernel: %s", text);
        clang->disposeDiagnostic(diagnostic);
    }
    return ok;
}

static bool parse(Unit *unit, const char *options, GError **error)
{
    if (!build_options_check(options, error))
        return false;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) own = options_for_clang(options);
    g_strv_builder_add_many(builder, "-x", "cl", "-cl-std=CL1.2", "-target", "spir64", "-Xclang",
                            "-finclude-default-header", "-ferror-limit=0", "-w", NULL);
    /* libclang cannot find its own headers. */
    g_strv_builder_add_many(builder, "-idirafter", CLVET_CLANG_HEADERS, NULL);
    g_strv_builder_addv(builder, (const char **)own);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    int count = (int)g_strv_length(words);
    struct CXUnsavedFile text = {FILE_NAME, unit->source, strlen(unit->source)};

    unit->index = unit->clang.createIndex(0, 0);
    unit->parsed =
        unit->clang.parseTranslationUnit(unit->index, FILE_NAME, (const char *const *)words, count,
                                         &text, 1, CXTranslationUnit_DetailedPreprocessingRecord);
    if (!unit->parsed)
        return fail(error, "libclang cannot read the kernel with the options '%s'", options);
    unit->file = unit->clang.getFile(unit->parsed, FILE_NAME);
    return check_diagnostics(unit, error);
}

static void read_tokens(Unit *unit)
{
    const Libclang *clang = &unit->clang;
    unsigned size = (unsigned)strlen(unit->source);
    CXSourceRange all =
        clang->getRange(clang->getLocationForOffset(unit->parsed, unit->file, 0),
                        clang->getLocationForOffset(unit->parsed, unit->file, size));
    CXToken *tokens = NULL;
    unsigned count = 0;

    clang->tokenize(unit->parsed, all, &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        Token token = {span_of(unit, clang->getTokenExtent(unit->parsed, tokens[i])),
                       clang->getTokenKind(tokens[i]), NULL};
        if (token.kind == CXToken_Comment)
            continue;
        /* A token that follows a line continuation starts with it. */
        token.span.start += strspn(unit->source + token.span.start, "\\\n");
        token.text = arena_keep(unit->arena, g_strndup(unit->source + token.span.start,
                                                       token.span.end - token.span.start));
        g_array_append_val(unit->tokens, token);
    }
    clang->disposeTokens(unit->parsed, tokens, count);
}

GArray *unit_skipped(const Unit *unit)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    CXSourceRangeList *skipped = unit->clang.getSkippedRanges(unit->parsed, unit->file);

    for (unsigned i = 0; i < skipped->count; i++) {
        Span span = span_of(unit, skipped->ranges[i]);
        g_array_append_val(spans, span);
    }
    unit->clang.disposeSourceRangeList(skipped);
    return spans;
}

size_t unit_name_offset(const Unit *unit, CXCursor cursor)
{
    return offset_of(unit, unit->clang.getCursorLocation(cursor));
}

GArray *edits_find(const char *source, const char *options, const GPtrArray *kernels, Arena *arena,
                   GError **error)
{
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    g_autoptr(GArray) expansions = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    g_autofree const char **owners = g_new0(const char *, strlen(source) + 1);
    Unit unit = {.source = source,
                 .tokens = tokens,
                 .expansions = expansions,
                 .functions = functions,
                 .owners = owners,
                 .arena = arena};

    if (libclang_load(&unit.clang, error) && parse(&unit, options, error)) {
        unit.edits = g_array_new(FALSE, FALSE, sizeof(Edit));
        read_tokens(&unit);
        unit_find_live_code(&unit, kernels);
        unit_edit_tokens(&unit);
        unit_edit_trees(&unit);
    }
    if (unit.parsed)
        unit.clang.disposeTranslationUnit(unit.parsed);
    if (unit.index)
        unit.clang.disposeIndex(unit.index);
    return unit.edits;
}
