#include "benchmark/benchmarks.h"

#include "plan/format.h"
#include "support/error.h"

#include <inttypes.h>
#include <string.h>

enum {
    COST_PER_ELEMENT = 16 /* for the timeout: a benchmark runs its steps many times */
};

static const Benchmark benchmarks[] = {
    {"sort_pairs", 26, 24, 1, 16},
    {"sort_slices", 24, 22, 1024, 16},
    {"scan", 28, 24, 1, 8},
    {"reduce", 28, 24, 1, 4},
};

static const Benchmark copies[] = {
    {"driver_copy", 28, 24, 1, 8},
    {"kernel_copy", 28, 24, 4, 8},
};

const Benchmark *benchmark_at(size_t index)
{
    return index < G_N_ELEMENTS(benchmarks) ? &benchmarks[index] : NULL;
}

const Benchmark *benchmark_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(benchmarks); i++) {
        if (strcmp(benchmarks[i].name, name) == 0)
            return &benchmarks[i];
        g_ptr_array_add(names, (void *)benchmarks[i].name);
    }
    g_autofree char *hint = suggest(name, names);
    fail(error, "unknown benchmark '%s'; %s", name, hint);
    return NULL;
}

uint64_t benchmark_size(const Benchmark *benchmark, const DeviceInfo *device)
{
    bool gpu = device->type == DEVICE_GPU;
    uint64_t room = device->limits[LIMIT_ALLOCATION];
    uint64_t n = UINT64_C(1) << (gpu ? benchmark->gpu_log : benchmark->cpu_log);
    while (n > benchmark->multiple && n * benchmark->traffic > room)
        n /= 2;
    return n;
}

Suite *bench_open_suite(GError **error)
{
    return suite_read(&shape_suite, files_new(), "cases/bench/bench.yaml", EMBEDDED, error);
}

Verdict bench_run(const Bench *bench, const Benchmark *benchmark, uint64_t n)
{
    g_autofree char *id = g_strdup_printf("bench/%s/n=%" PRIu64, benchmark->name, n);
    const Case subject = {.group = suite_group_of(bench->suite, id),
                          .id = id,
                          .plain_id = id,
                          .cost = n * COST_PER_ELEMENT};
    CaseOptions how = bench->how;
    how.attempt.timed = true;
    return verdict_reach(bench->workers, &how, &subject);
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* From 0, the least sample, to 4, the greatest. It interpolates between neighbours. */
static double quartile(const GArray *samples, size_t which)
{
    g_autofree double *sorted = g_memdup2(samples->data, samples->len * sizeof(double));
    size_t quarters = (samples->len - 1) * which;

    qsort(sorted, samples->len, sizeof *sorted, compare_times);
    double below = sorted[quarters / 4];
    return below + (sorted[(quarters + 3) / 4] - below) * (double)(quarters % 4) / 4;
}

double bench_copy_bandwidth(const Bench *bench)
{
    double best = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++) {
        uint64_t n = benchmark_size(&copies[i], bench->device);
        g_auto(Verdict) verdict = bench_run(bench, &copies[i], n);
        if (verdict.status == STATUS_PASS)
            best = MAX(best, (double)(n * copies[i].traffic) / quartile(verdict.report.samples, 2));
    }
    return best;
}

json_t *bench_record(const Benchmark *benchmark, uint64_t n, const Verdict *verdict,
                     double bandwidth)
{
    json_t *record =
        json_pack("{sssssI}", "type", "bench", "name", benchmark->name, "n", (json_int_t)n);

    verdict_to_record(verdict, record);
    const GArray *times = verdict->report.samples;
    if (!times)
        return record;
    json_object_update_new(record,
                           json_pack("{sfsfsfsfsI}", "median_ms", quartile(times, 2), "min_ms",
                                     quartile(times, 0), "max_ms", quartile(times, 4), "spread_ms",
                                     quartile(times, 3) - quartile(times, 1), "samples",
                                     (json_int_t)times->len));
    if (bandwidth > 0)
        json_object_set_new(
            record, "bandwidth_share",
            json_real((double)(n * benchmark->traffic) / quartile(times, 2) / bandwidth));
    return record;
}
