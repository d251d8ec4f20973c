/* libclang, loaded only when it is needed, so that the rest of clvet runs without it. */
#pragma once

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

/* clang-format off */
#define LIBCLANG_FUNCTIONS(F) \
    F(createIndex) F(disposeIndex) F(parseTranslationUnit) F(disposeTranslationUnit) \
    F(getNumDiagnostics) F(getDiagnostic) F(getDiagnosticSeverity) F(getDiagnosticSpelling) \
    F(disposeDiagnostic) F(getCString) F(disposeString) F(getTranslationUnitCursor) \
    F(visitChildren) F(getCursorExtent) F(getCursorLocation) F(getCursorSpelling) \
    F(getCursorDefinition) F(getCursorSemanticParent) F(isCursorDefinition) F(isExpression) \
    F(getCursorType) F(getCanonicalType) F(getArrayElementType) F(Type_getSizeOf) F(getRange) \
    F(getRangeStart) F(getRangeEnd) F(getFile) F(getFileLocation) F(getLocationForOffset) \
    F(getPresumedLocation) F(getSkippedRanges) F(disposeSourceRangeList) F(tokenize) \
    F(disposeTokens) F(getTokenKind) F(getTokenExtent)
/* clang-format on */

/* Each member is the function clang_MEMBER. */
typedef struct {
#define DECLARE(name) __typeof__(&clang_##name) name; /* NOLINT(bugprone-macro-parentheses) */
    LIBCLANG_FUNCTIONS(DECLARE)
#undef DECLARE
} Libclang;

bool libclang_load(Libclang *clang, GError **error);

/* Takes over `string`, and returns a copy to free with g_free(). */
char *libclang_text(const Libclang *clang, CXString string);
