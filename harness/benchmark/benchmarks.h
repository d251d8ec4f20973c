/* The benchmarks. Each is a group of cases/bench/bench.yaml, so a worker runs it and the oracles
 * judge it like any other case. */
#pragma once

#include "core/device.h"
#include "supervisor/verdict.h"

typedef struct {
    const char *name;
    unsigned gpu_log, cpu_log; /* the default number of elements, as a power of two */
    unsigned multiple;         /* of which the number of elements must be one */
    unsigned traffic;          /* bytes that must be read or written for each element */
} Benchmark;

/* NULL past the last. */
const Benchmark *benchmark_at(size_t index);
const Benchmark *benchmark_find(const char *name, GError **error);

/* The default number of elements, halved until the device has room. */
uint64_t benchmark_size(const Benchmark *benchmark, const DeviceInfo *device);

typedef struct {
    const Suite *suite;
    Workers *workers;
    const DeviceInfo *device;
    CaseOptions how;
} Bench;

Suite *bench_open_suite(GError **error);

/* The device's copy bandwidth in bytes a millisecond, reads and writes together: the better of the
 * driver's copy and a kernel's. 0 if neither gave a right result. */
double bench_copy_bandwidth(const Bench *bench);

Verdict bench_run(const Bench *bench, const Benchmark *benchmark, uint64_t n);

/* A `bench` record, as docs/results.md describes it. */
json_t *bench_record(const Benchmark *benchmark, uint64_t n, const Verdict *verdict,
                     double bandwidth);
