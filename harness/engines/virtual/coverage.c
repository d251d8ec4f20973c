#include "engines/virtual/coverage.h"

typedef struct {
    const Files *files;
    Coverage *coverage;
    char *name;        /* of the last count's file, which the next one mostly shares */
    CoveredFile *file; /* NULL if there is no such file */
} Taker;

static const CountedKind kinds[] = {
    [COVERAGE_LINE] = COUNTED_LINE,
    [COVERAGE_BRANCH] = COUNTED_BRANCH,
    [COVERAGE_LOOP] = COUNTED_LOOP,
};

static void take(const VirtualCoverage *counts, void *data)
{
    Taker *taker = data;

    if (taker->coverage && g_strcmp0(taker->name, counts->file) != 0) {
        const char *path = files_find(taker->files, counts->file);
        g_free(taker->name);
        taker->name = g_strdup(counts->file);
        taker->file = path ? coverage_file(taker->coverage, path, NULL) : NULL;
    }
    if (taker->file)
        covered_file_add(taker->file, &(Counted){.kind = kinds[counts->kind],
                                                 .line = counts->line,
                                                 .column = counts->column,
                                                 .index = counts->index,
                                                 .counts = {counts->counts[0], counts->counts[1]}});
}

void virtual_coverage_take(const VirtualFunctions *driver, const Files *files, Coverage *coverage)
{
    Taker taker = {.files = files, .coverage = coverage};

    driver->take_coverage(take, &taker);
    g_free(taker.name);
}
