#include "benchmark/benchmarks.h"

#include "benchmark/samples.h"
#include "support/error.h"

#include "plan/format.h"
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

double bench_copy_bandwidth(const Bench *bench)
{
    double best = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++) {
        uint64_t n = benchmark_size(&copies[i], bench->device);
        g_auto(Verdict) verdict = bench_run(bench, &copies[i], n);
        if (verdict.status == STATUS_PASS)
            best = MAX(best, (double)(n * copies[i].traffic) /
                                 samples_summarise(verdict.report.samples).median);
    }
    return best;
}

json_t *bench_record(const Benchmark *benchmark, uint64_t n, const Verdict *verdict,
                     double bandwidth)
{
    json_t *record =
        json_pack("{sssssI}", "type", "bench", "name", benchmark->name, "n", (json_int_t)n);

    verdict_to_record(verdict, record);
    if (!verdict->report.samples)
        return record;
    Summary times = samples_summarise(verdict->report.samples);
    json_object_update_new(record, json_pack("{sfsfsfsfsI}", "median_ms", times.median, "min_ms",
                                             times.least, "max_ms", times.most, "spread_ms",
                                             times.spread, "samples", (json_int_t)times.count));
    if (bandwidth > 0)
        json_object_set_new(record, "bandwidth_share",
                            json_real((double)(n * benchmark->traffic) / times.median / bandwidth));
    return record;
}
