#include "check/coverage.h"

static const CountedKind kinds[] = {
    [COVERAGE_LINE] = COUNTED_LINE,
    [COVERAGE_BRANCH] = COUNTED_BRANCH,
    [COVERAGE_LOOP] = COUNTED_LOOP,
};

static void add_record(Coverage *coverage, const LogCoverage *logged, ProgramTexts *programs)
{
    const VirtualCoverage *counts = &logged->coverage;
    VirtualFrame frame = {.line = counts->line};

    g_strlcpy(frame.file, logged->file, sizeof frame.file);
    program_texts_locate(programs, logged->program, &frame);
    const char *text = files_text(program_texts_files(programs), frame.file);
    if (!text || counts->kind >= G_N_ELEMENTS(kinds))
        return;

    /* lcov's tools open each file. */
    const char *kept = is_generated_name(frame.file) ? program_texts_kept_folder(programs) : NULL;
    g_autofree char *path = g_build_filename(kept ? kept : "", frame.file, NULL);
    covered_file_add(coverage_file(coverage, path, text),
                     &(Counted){.kind = kinds[counts->kind],
                                .line = frame.line,
                                .column = counts->column,
                                .index = counts->index,
                                .counts = {counts->counts[0], counts->counts[1]}});
}

void coverage_from_logs(Coverage *coverage, const Logs *logs, ProgramTexts *programs)
{
    for (guint i = 0; i < logs->records[LOG_COVERAGE]->len; i++)
        add_record(coverage, logs->records[LOG_COVERAGE]->pdata[i], programs);
}
