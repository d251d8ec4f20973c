#include "compiler/coverage.h"

#include "compiler/program.h"

static struct {
    bool keeps;
    LIST(Coverage *) touched;
} all;

static void coverage_free(Coverage *coverage)
{
    for (size_t i = 0; i < coverage->files.count; i++)
        free(coverage->files.at[i]);
    free(coverage->files.at);
    free(coverage->records.at);
    free(coverage->counters);
    free(coverage);
}

void coverage_keep(bool keeps)
{
    all.keeps = keeps;
}

void coverage_touch(Coverage *coverage)
{
    if (all.keeps && !coverage->is_touched) {
        coverage->is_touched = true;
        APPEND(all.touched, coverage);
    }
}

void coverage_release(Coverage *coverage)
{
    if (coverage && coverage->is_touched)
        coverage->is_released = true;
    else if (coverage)
        coverage_free(coverage);
}

/* Returns the index of the next record. A line has one for each block, and runs as often as the
 * most frequent of those. */
static size_t read_record(const Coverage *coverage, size_t at, VirtualCoverage *result)
{
    const Record *record = &coverage->records.at[at++];

    *result = record->about;
    result->counts[0] = coverage->counters[record->counters[0]];
    result->counts[1] = coverage->counters[record->counters[1]];
    if (result->kind == COVERAGE_BRANCH)
        result->counts[1] -= LESSER(result->counts[0], result->counts[1]);
    for (; result->kind == COVERAGE_LINE && at < coverage->records.count &&
           coverage->records.at[at].about.index;
         at++)
        result->counts[0] =
            GREATER(result->counts[0], coverage->counters[coverage->records.at[at].counters[0]]);
    return at;
}

void coverage_take(void (*visit)(const VirtualCoverage *coverage, void *data), void *data)
{
    for (size_t i = 0; i < all.touched.count; i++) {
        Coverage *coverage = all.touched.at[i];
        for (size_t at = 0; at < coverage->records.count;) {
            VirtualCoverage record;
            at = read_record(coverage, at, &record);
            if (!coverage->was_taken || record.counts[0] || record.counts[1])
                visit(&record, data);
        }
        memset(coverage->counters, 0, coverage->counter_count * sizeof *coverage->counters);
        coverage->was_taken = true;
        coverage->is_touched = false;
        if (coverage->is_released)
            coverage_free(coverage);
    }
    all.touched.count = 0;
}
