/* Describes launches in the log. */
#include "layer.h"

#include <errno.h>
#include <limits.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

static void put_sizes(const Line *line, const char *key, const size_t *sizes, cl_uint dims)
{
    fprintf(line->file, ", \"%s\": [", key);
    for (cl_uint d = 0; sizes && d < dims; d++)
        fprintf(line->file, "%s%zu", d ? ", " : "", sizes[d]);
    fputc(']', line->file);
}

static void put_sampler(const Line *line, cl_sampler sampler)
{
    const cl_sampler_info queries[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE,
                                       CL_SAMPLER_FILTER_MODE};
    size_t answers[3];

    for (size_t i = 0; i < 3; i++) {
        cl_uint answer = 0;
        NEXT(clGetSamplerInfo, sampler, queries[i], sizeof answer, &answer, NULL);
        answers[i] = answer;
    }
    put_sizes(line, "sampler", answers, 3);
}

static void put_access(const Line *line, cl_mem memory)
{
    cl_mem_flags flags = 0;

    NEXT(clGetMemObjectInfo, memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    fprintf(line->file, ", \"access\": %d", (int)(flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)));
}

static void put_argument(Record *record, cl_kernel handle, cl_uint index, const Argument *argument)
{
    const Line *line = &record->line;
    cl_mem memory = argument_memory(argument);
    char name[256] = "";
    char type[256] = "";

    NEXT(clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    NEXT(clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    line_text(line, index ? ", {\"name\": " : "{\"name\": ", name);
    line_text(line, ", \"type\": ", type);
    if (memory) {
        Span span;
        cl_mem whole = memory_locate(memory, &span);
        size_t at = 0;
        while (at < record->count && record->snapshots[at].whole != whole)
            at++;
        record->count = MAX(record->count, at + 1);
        snapshot_cover(&record->snapshots[at], memory, !argument->is_const);
        fprintf(line->file, ", \"memory\": %zu", at);
        put_sizes(line, "span", (size_t[]){span.begin, span.end}, 2);
        put_access(line, memory);
    } else if (argument->space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        fprintf(line->file, ", \"local\": %zu", argument->size);
    } else if (strcmp(type, "sampler_t") == 0 && argument->value) {
        put_sampler(line, *(cl_sampler *)argument->value);
    } else if (argument->space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        line_hex(line, ", \"value\": ", argument->value, argument->value ? argument->size : 0);
    }
    fputc('}', line->file);
}

static void put_snapshot(const Line *line, const Snapshot *snapshot)
{
    const Span *span = &snapshot->span;
    size_t begin = MIN(MAX(snapshot->written.begin, span->begin), span->end);

    fprintf(line->file, "{\"writable\": %d", snapshot->is_writable);
    put_sizes(line, "span", (size_t[]){span->begin, span->end}, 2);
    put_sizes(line, "written", (size_t[]){begin, MAX(MIN(snapshot->written.end, span->end), begin)},
              2);
    if (snapshot->kind != CL_MEM_OBJECT_BUFFER) {
        put_sizes(line, "image",
                  (size_t[]){snapshot->kind, snapshot->format.image_channel_order,
                             snapshot->format.image_channel_data_type},
                  3);
        put_sizes(line, "sides", snapshot->sides, 3);
    }
    fputc('}', line->file);
}

/* The program's name, or that of the script or module which Python runs. No other word of the
 * command line is kept, as it may be a secret. */
static void put_application(const Line *line)
{
    const char *name = program_invocation_short_name;
    char words[PATH_MAX] = "";
    FILE *file = strncmp(name, "python", 6) == 0 ? fopen("/proc/self/cmdline", "re") : NULL;
    const char *end = words + (file ? fread(words, 1, sizeof words - 1, file) : 0);

    for (const char *word = words + strlen(words) + 1; word < end; word += strlen(word) + 1) {
        if (word[0] == '-' && word[1] != '-' && strchr(word, 'c'))
            break;
        if (strcmp(word, "-W") == 0 || strcmp(word, "-X") == 0) {
            word += strlen(word) + 1;
        } else if (word[0] != '-') {
            name = basename(word);
            break;
        }
    }
    line_text(line, ", \"application\": ", name);
    if (file)
        fclose(file);
}

Record *record_new(const Launch *launch, const Kernel *kernel)
{
    Record *record = calloc(1, sizeof *record + kernel->count * sizeof(Snapshot));
    cl_device_id device = NULL;
    char name[512] = "";
    struct timespec now;

    if (!record || !line_open(&record->line)) {
        free(record);
        return NULL;
    }
    const Line *line = &record->line;
    clock_gettime(CLOCK_MONOTONIC, &now);
    snprintf(record->label.id, sizeof record->label.id, "%d-%jd-%ld", gettid(),
             (intmax_t)now.tv_sec, now.tv_nsec);
    memcpy(record->label.kernel, kernel->name, sizeof record->label.kernel);
    NEXT(clGetCommandQueueInfo, launch->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
         NULL);
    NEXT(clGetDeviceInfo, device, CL_DEVICE_NAME, sizeof name, name, NULL);

    fprintf(line->file, "{\"launch\": \"%s\", \"parts\": [%s]", record->label.id,
            kernel->recipe.parts);
    put_application(line);
    line_text(line, ", \"kernel\": ", kernel->name);
    line_text(line, ", \"device\": ", name);
    put_sizes(line, "global", launch->global, launch->dims);
    put_sizes(line, "local", launch->local, launch->dims);
    put_sizes(line, "offset", launch->offset, launch->dims);
    fputs(", \"arguments\": [", line->file);
    for (cl_uint i = 0; i < kernel->count; i++)
        put_argument(record, launch->handle, i, &kernel->arguments[i]);
    fputs("], \"memory\": [", line->file);
    for (size_t i = 0; i < record->count; i++) {
        fputs(i ? ", " : "", line->file);
        put_snapshot(line, &record->snapshots[i]);
    }
    fputc(']', line->file);
    return record;
}

void record_free(Record *record)
{
    if (record->line.file) {
        fclose(record->line.file);
        free(record->line.text);
    }
    for (size_t i = 0; i < record->count; i++)
        free(record->snapshots[i].bytes);
    free(record);
}

void record_send_begun(const Label *label)
{
    Line line;

    if (!line_open(&line))
        return;
    fprintf(line.file, "{\"begun\": \"%s\"", label->id);
    line_text(&line, ", \"kernel\": ", label->kernel);
    fputc('}', line.file);
    line_send(&line, label->kernel);
}

void record_send_refusal(const Label *label, cl_int code)
{
    Line line;

    if (!line_open(&line))
        return;
    fprintf(line.file, "{\"after\": \"%s\", \"refused\": %d}", label->id, code);
    line_send(&line, label->kernel);
}

static void put_contents(const Line *line, const Record *record)
{
    fputs(", \"contents\": [", line->file);
    for (size_t i = 0; i < record->count; i++) {
        const Snapshot *snapshot = &record->snapshots[i];
        fprintf(line->file, "%s\"%s\"", i ? ", " : "",
                log_content(snapshot->bytes, snapshot->span.end - snapshot->span.begin).text);
    }
    fputs("]}", line->file);
}

void record_send_before(Record *record)
{
    put_contents(&record->line, record);
    line_send(&record->line, record->label.kernel);
}

/* Without this line, a replay tells what the launch leaves. */
void record_send_after(const Record *record)
{
    Line line;

    if (!line_open(&line))
        return;
    fprintf(line.file, "{\"after\": \"%s\"", record->label.id);
    put_contents(&line, record);
    line_send(&line, NULL);
}
