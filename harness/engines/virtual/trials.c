#include "engines/virtual/trials.h"

#include "core/random.h"
#include "data/patterns.h"
#include "engines/virtual/findings.h"

#include <inttypes.h>

enum {
    MOST_RUNS = 16,
    EXACT_RUNS = 8,      /* after so many, even an exact trial grows its memory in leaps */
    TIME_LIMIT = 20,     /* in seconds; the turn limit should come long before it */
    BYTES_PER_WORK = 16, /* making so many takes about as long as running a line */
    WORK_PER_FAULT = 8,  /* each time that one happens */
    KEPT_BYTES = 64 << 20,
    INDEX_BITS = 16,
};

/* ---- Arguments ---- */

static unsigned axes_of(const TrialArgument *argument)
{
    if (argument->image == CL_MEM_OBJECT_IMAGE3D || argument->image == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        return 3;
    return argument->image == CL_MEM_OBJECT_IMAGE2D ? 2 : 1;
}

static uint64_t element_bytes(const TrialArgument *argument)
{
    return argument->scalars * argument->type->size;
}

static uint64_t bytes_of(const TrialArgument *argument)
{
    uint64_t bytes = element_bytes(argument);
    for (unsigned axis = 0; axis < axes_of(argument); axis++)
        bytes *= argument->count;
    return MAX(bytes, 1);
}

/* Contents take longer to make than most launches to run, so they are kept. */
static void *contents_of(const TrialArgument *argument, uint64_t seed)
{
    static GHashTable *kept;
    static uint64_t kept_bytes;
    const Type *type = argument->type;
    char *key = g_strdup_printf("%s %s %" PRId64 " %" PRId64 " %" PRIu64, type->name,
                                argument->pattern, argument->from, argument->to, seed);

    if (!kept)
        kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                     (GDestroyNotify)g_byte_array_unref);
    if (kept_bytes > KEPT_BYTES) {
        g_hash_table_remove_all(kept);
        kept_bytes = 0;
    }
    GByteArray *bytes = g_hash_table_lookup(kept, key);
    bytes = bytes ? g_byte_array_ref(bytes) : g_byte_array_new();
    g_hash_table_insert(kept, key, bytes);

    const Pattern *pattern = pattern_find(argument->pattern);
    Draw draw = {.type = type,
                 .settings.from = type_from_int(type, argument->from),
                 .settings.to = type_from_int(type, argument->to),
                 .length = (bytes_of(argument) + type->size - 1) / type->size,
                 .i = bytes->len / type->size};
    if (draw.i < draw.length) {
        kept_bytes += (draw.length - draw.i) * type->size;
        g_byte_array_set_size(bytes, (guint)(draw.length * type->size));
    }
    for (; draw.i < draw.length; draw.i++) {
        draw.random = random_at(seed, draw.i);
        type_store(type, bytes->data, draw.i, pattern->element(&draw));
    }
    return bytes->data;
}

static Image image_of(const TrialArgument *argument)
{
    Image image = {.kind = argument->image, .format = {CL_RGBA, CL_UNSIGNED_INT32}};

    if (argument->type->kind == TYPE_FLOAT)
        image.format.image_channel_data_type = argument->type->size == 2 ? CL_HALF_FLOAT : CL_FLOAT;
    if (argument->type->kind == TYPE_SIGNED)
        image.format.image_channel_data_type = CL_SIGNED_INT32;
    for (unsigned axis = 0; axis < 3; axis++)
        image.size[axis] = axis < axes_of(argument) ? argument->count : 1;
    return image;
}

static cl_int set_memory(const Executor *on, cl_kernel kernel, const TrialLaunch *trial,
                         cl_uint index)
{
    const TrialArgument *argument = &trial->arguments[index];
    HostBuffer start = {.index = index,
                        .bytes = bytes_of(argument),
                        .data = contents_of(argument, random_at(trial->seed, index))};

    if (argument->kind == TRIAL_IMAGE)
        start.image = image_of(argument);
    cl_int code = executor_upload(on, &start, false);
    if (code != CL_SUCCESS)
        return code;
    return clSetKernelArg(kernel, index, sizeof(cl_mem), &on->memory[index].inner);
}

static cl_int set_value(cl_kernel kernel, const TrialArgument *argument, cl_uint index)
{
    g_autofree void *value = g_malloc(element_bytes(argument));

    for (uint64_t i = 0; i < argument->scalars; i++)
        type_store(argument->type, value, i, type_from_int(argument->type, argument->from));
    return clSetKernelArg(kernel, index, element_bytes(argument), value);
}

static cl_int set_argument(const Executor *on, cl_kernel kernel, const TrialLaunch *trial,
                           cl_uint index, cl_sampler sampler)
{
    const TrialArgument *argument = &trial->arguments[index];

    switch (argument->kind) {
    case TRIAL_VALUE:
        return set_value(kernel, argument, index);
    case TRIAL_LOCAL:
        return clSetKernelArg(kernel, index, bytes_of(argument), NULL);
    case TRIAL_SAMPLER:
        return clSetKernelArg(kernel, index, sizeof(cl_sampler), &sampler);
    default:
        return set_memory(on, kernel, trial, index);
    }
}

static bool launch(const Executor *device, cl_kernel kernel, const TrialLaunch *trial)
{
    g_autofree Memory *memory = g_new0(Memory, trial->count);
    const Executor on = {device->context, device->queue, memory};
    cl_int code = CL_SUCCESS;
    cl_sampler sampler =
        clCreateSampler(on.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &code);

    for (cl_uint i = 0; i < trial->count && code == CL_SUCCESS; i++)
        code = set_argument(&on, kernel, trial, i, sampler);
    if (code == CL_SUCCESS)
        code = executor_launch(&on, kernel, trial->range);
    clFinish(on.queue);
    for (size_t i = 0; i < trial->count; i++)
        memory_release(&memory[i]);
    clReleaseSampler(sampler);
    return code == CL_SUCCESS;
}

/* ---- What came of a launch ---- */

/* Returns whether that overrun will be gone from the next run. */
static bool grow(TrialLaunch *trial, const VirtualFinding *found, bool leaps)
{
    for (TrialArgument *argument = trial->arguments; argument < trial->arguments + trial->count;
         argument++) {
        if (!argument->most || found->extent <= 0 || !g_str_equal(argument->name, found->object))
            continue;

        uint64_t unit = argument->kind == TRIAL_IMAGE ? 1 : element_bytes(argument);
        uint64_t needed = ((uint64_t)found->extent + unit - 1) / unit;
        if (needed <= argument->count || needed > argument->most)
            return false;
        argument->count = leaps ? MIN(2 * needed, argument->most) : needed;
        return true;
    }
    return false;
}

static bool is_store(const VirtualPlace *place)
{
    return place->action == ACTION_WRITE || place->action == ACTION_COPY_WRITE;
}

static uint64_t missed_length(const VirtualFinding *found)
{
    if (found->fault == FAULT_BAD_INDEX)
        return (uint64_t)found->offset == found->total ? found->total : 0;
    if (found->fault != FAULT_OVERRUN || !found->element_size)
        return 0;
    bool is_by_one = (uint64_t)found->extent == found->object_size + found->element_size;
    return is_by_one ? found->object_size / found->element_size : 0;
}

static TrialFault fault_of(const VirtualFinding *found)
{
    const VirtualPlace *places = found->places;

    return (TrialFault){.rule = virtual_finding_rule(found),
                        .lines = {places[0].frames[0].line, places[1].frames[0].line},
                        .times = found->repeats + 1,
                        .stops = virtual_fault_stops(found->fault),
                        .is_local = found->space == SPACE_LOCAL && found->object_size,
                        .two_stores = is_store(&places[0]) && is_store(&places[1]),
                        .missed_length = missed_length(found)};
}

static void count_coverage(const VirtualCoverage *coverage, void *data)
{
    TrialReport *report = data;

    if (coverage->kind == COVERAGE_LOOP) {
        report->loops += coverage->counts[0] > 0;
        report->repeated += coverage->counts[1] > 0;
    }
    if (coverage->kind == COVERAGE_BRANCH && (coverage->counts[0] || coverage->counts[1])) {
        TrialBranch branch = {.line = coverage->line,
                              .place = coverage->column << INDEX_BITS | coverage->index,
                              .taken = coverage->counts[0]};
        g_array_append_val(report->branches, branch);
    }
    if (coverage->kind == COVERAGE_LINE && coverage->counts[0]) {
        report->work += coverage->counts[0];
        g_hash_table_insert(
            report->hits, GUINT_TO_POINTER(coverage->line),
            GSIZE_TO_POINTER(trial_hits(report, coverage->line) + coverage->counts[0]));
    }
}

/* Returns whether an argument has grown. */
static bool take_findings(const VirtualFunctions *driver, TrialLaunch *trial, unsigned run,
                          TrialReport *report)
{
    bool has_grown = false;

    for (VirtualFinding found; driver->take_finding(&found);) {
        TrialFault fault = fault_of(&found);
        report->work += WORK_PER_FAULT * fault.times;
        if (found.fault == FAULT_UNSUPPORTED)
            report->has_run = false;
        else if (found.fault != FAULT_LEGACY_HAND_OFF)
            g_array_append_val(report->faults, fault);
        if (run < MOST_RUNS && (found.fault == FAULT_OVERRUN || found.fault == FAULT_OUTSIDE_IMAGE))
            has_grown |= grow(trial, &found, !trial->is_exact || run > EXACT_RUNS);
    }
    return has_grown;
}

TrialReport virtual_trial_run(const VirtualFunctions *driver, const Executor *on, cl_kernel kernel,
                              TrialLaunch *trial)
{
    uint64_t work = 0;

    driver->configure(&(VirtualSettings){.time_limit = TIME_LIMIT,
                                         .turn_limit = trial->turn_limit,
                                         .sub_group_size = trial->sub_group_size,
                                         .keeps_coverage = true});
    for (unsigned run = 1;; run++) {
        TrialReport report = trial_report_new();

        report.has_run = launch(on, kernel, trial);
        for (size_t i = 0; i < trial->count; i++)
            work += bytes_of(&trial->arguments[i]) / BYTES_PER_WORK;
        driver->take_coverage(count_coverage, &report);
        bool has_grown = take_findings(driver, trial, run, &report);
        work += report.work;
        report.work = work;
        if (!has_grown)
            return report;
        trial_report_clear(&report);
    }
}
