/* A repro.c for a driver's fault: plain OpenCL calls, with the input and the right output in it. */
#include "plan/inputs.h"
#include "reproducer/c_values.h"
#include "reproducer/reproducer.h"
#include "reproducer/template.h"
#include "source/headers.h"
#include "support/c_text.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_LINES = 150,
    MOST_HOST_BYTES = 64 << 10,
    WIDTH = 110,
    DATA_LINES = 15, /* for one array; a longer one gets wider lines */
    BUILD_SECONDS = 20,
};

/* The short program has none of core/, so this repeats parameter_name_in_source(). */
static const char position_helper[] =
    "\nstatic cl_uint position_of(cl_kernel kernel, const char *name)\n{\n"
    "    char known[512] = \"\";\n"
    "    cl_uint i = 0;\n"
    "    while (!clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof known, known, NULL) && "
    "strcmp(known, name) &&\n"
    "           (strncmp(known, \"_cl_\", 4) || strcmp(known + 4, name)))\n"
    "        i++;\n"
    "    return i;\n}\n";

/* Zeros at the end are left to the compiler. */
static void append_array(GString *text, const char *start, const HostBuffer *buffer,
                         const char *name)
{
    const Type *type = buffer->type;
    size_t count = buffer->bytes / type->size;
    size_t line = text->len;
    size_t first = 0;

    g_string_append_printf(text, "static cl_%s %s_%s[%zu] = {", type->name, start, name, count);
    while (count > 1 && !type_load(type, buffer->data, count - 1))
        count--;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = type_load(type, buffer->data, i);
        long double real = type_to_real(type, bits);
        bool wraps = text->len - line > WIDTH && i - first > count / DATA_LINES;

        line = wraps ? text->len : line;
        first = wraps ? i : first;
        g_string_append(text, wraps ? ",\n    " : i ? ", " : "");
        if (!isfinite(real))
            g_string_append(text, isnan(real) ? "NAN" : real < 0 ? "-INFINITY" : "INFINITY");
        else if (type->kind == TYPE_FLOAT && bits != type_sign_bit(type))
            g_string_append_printf(text, "%.*Lg", type_digits(type), real);
        else
            append_scalar(text, type, bits);
    }
    g_string_append(text, "};\n");
}

static void append_sizes(GString *text, const size_t sizes[3], cl_uint dims)
{
    if (!sizes[0] && !sizes[1] && !sizes[2]) {
        g_string_append(text, "NULL, ");
        return;
    }
    for (cl_uint d = 0; d < dims; d++)
        g_string_append_printf(text, "%s%zu", d ? ", " : "(size_t[]){", sizes[d]);
    g_string_append(text, "}, ");
}

static bool append_launch(GString *text, const Launch *launch)
{
    append_c_string(text, "    MUST(kernel = clCreateKernel(program, ", launch->kernel);
    g_string_append(text, ", &code));\n");
    for (size_t i = 0; i < launch->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        if (argument->sub_buffer || argument->kind == ARGUMENT_SAMPLER)
            return false;
        g_string_append(text, "    MUST(code = clSetKernelArg(kernel, ");
        append_argument(text, i, argument);
        if (argument->buffer)
            g_string_append_printf(text, "sizeof(cl_mem), &buffer_%s", argument->buffer->name);
        g_string_append(text, "));\n");
    }
    g_string_append_printf(text, "    MUST(code = clEnqueueNDRangeKernel(queue, kernel, %u, ",
                           launch->range.dims);
    append_sizes(text, launch->range.offset, launch->range.dims);
    append_sizes(text, launch->range.global, launch->range.dims);
    append_sizes(text, launch->range.local, launch->range.dims);
    g_string_append(text, "0, NULL, NULL));\n");
    return true;
}

/* False for a step that takes more than a call to spell. */
static bool append_step(GString *text, const Step *step)
{
    Transfer t =
        step->kind == STEP_COPY ? (Transfer){.size = buffer_bytes(step->to)} : step->transfer;

    if (step->kind == STEP_LAUNCH)
        return append_launch(text, &step->launch);
    if (step->kind == STEP_REFILL || t.alignment ||
        (t.method != TRANSFER_COPY && t.method != TRANSFER_FILL))
        return false;
    if (t.method == TRANSFER_COPY)
        g_string_append_printf(
            text, "    MUST(code = clEnqueueCopyBuffer(queue, buffer_%s, buffer_%s, %zu",
            step->from->name, step->to->name, t.from_offset);
    else
        g_string_append_printf(
            text,
            "    MUST(code = clEnqueueFillBuffer(queue, buffer_%s, (char *)data_%s + %zu, %zu",
            step->to->name, step->from->name, t.from_offset, t.unit);
    g_string_append_printf(text,
                           ", %zuu, %zuu, 0, NULL, NULL));\n    MUST(code = clFinish(queue));\n",
                           t.to_offset, t.size);
    return true;
}

static void append_buffers(GString *data, GString *steps, const HostBuffer *before)
{
    for (const HostBuffer *buffer = before; buffer->name; buffer++) {
        g_string_append_printf(steps, "    cl_mem buffer_%s = clCreateBuffer(context, ",
                               buffer->name);
        if (buffer->device_bytes) {
            g_string_append_printf(steps, "CL_MEM_READ_WRITE, %zuu, NULL, &code);\n",
                                   buffer->device_bytes);
            continue;
        }
        g_string_append_printf(steps, "CL_MEM_COPY_HOST_PTR, sizeof data_%s, data_%s, &code);\n",
                               buffer->name, buffer->name);
        append_array(data, "data", buffer, buffer->name);
    }
}

static void append_comparisons(GString *data, GString *steps, const Plan *plan,
                               const HostBuffer *expected)
{
    for (guint i = 0; i < plan->checks->len; i++) {
        const Comparison *comparison = plan_check(plan, i)->settings;
        if (plan_check(plan, i)->judge != judge_equal)
            continue;
        const Buffer *buffer = plan->buffers->pdata[comparison->output.buffer];
        const Tolerance *tolerance = &comparison->tolerance;

        append_array(data, "expected", &expected[comparison->wanted.buffer], buffer->name);
        if (tolerance->relative > 0)
            g_string_append_printf(steps, "\n    COMPARE(%s, fmaxl(%g, %g * fabsl(expected)))",
                                   buffer->name, tolerance->absolute, tolerance->relative);
        else
            g_string_append_printf(steps, "\n    COMPARE(%s, 0)", buffer->name);
    }
}

static bool has_plain_buffers(const Plan *plan)
{
    uint64_t bytes = 0;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        bytes += buffer->on_device ? 0 : buffer_bytes(buffer);
        if (buffer->image.kind || buffer->type == &type_half)
            return false;
    }
    return bytes <= MOST_HOST_BYTES;
}

static bool passes_by_name(const Script *script)
{
    for (guint i = 0; i < script->steps->len; i++) {
        const Launch *launch = &script_step(script, i)->launch;
        if (launch->argument_count && launch->arguments->name)
            return true;
    }
    return false;
}

static char *fill_in(const Reproducer *reproducer, GString *data, GString *steps)
{
    g_autoptr(json_t) words = json_object();
    size_t lines = 0;

    template_set_c_string(words, "device", reproducer->failure->device->name);
    template_take(words, "settings", c_settings(reproducer->failure->device));
    json_object_set_new(words, "seconds",
                        json_sprintf("%.0f", MIN(reproducer->timeout, 1e8) + BUILD_SECONDS));
    json_set_text(words, "helpers",
                  passes_by_name(&reproducer->specimen->plan->script) ? position_helper : "");
    json_set_text(words, "data", data->str);
    json_set_text(words, "steps", steps->str);

    g_autofree char *code = template_fill("short_host.c.in", words);
    for (const char *at = code; (at = strchr(at, '\n')); at++)
        lines++;
    return lines <= MOST_LINES ? g_steal_pointer(&code) : NULL;
}

char *short_host_code(const Reproducer *reproducer)
{
    const Plan *plan = reproducer->specimen->plan;
    const Failure *failure = reproducer->failure;
    g_auto(Outcome) trouble = {0};

    /* It has no guard zones, and no way to audit. */
    if ((!plan->generated && !reproducer->specimen->pinned) || failure->how.setup.engine->watches ||
        failure->how.attempt.shake || failure->kind == KIND_OUT_OF_BOUNDS ||
        headers_are_left(plan->script.source) || !has_plain_buffers(plan))
        return NULL;

    g_autoptr(HostBuffer) before = inputs_make(plan, 0, plan->poison, &trouble);
    g_autoptr(HostBuffer) expected = before ? inputs_expected(plan, before, &trouble) : NULL;
    g_autofree char *options = reproducer_options(reproducer, &plan->script);
    g_autoptr(GString) data = g_string_new(NULL);
    g_autoptr(GString) steps = g_string_new(NULL);
    if (!expected)
        return NULL;

    append_buffers(data, steps, before);
    if (failure->kind == KIND_BUILD_ERROR || failure->kind == KIND_API_ERROR)
        g_string_append(steps, "    on_error = FAULTY;\n");
    append_c_string(steps, "    MUST(code = clBuildProgram(program, 1, &device, ", options);
    g_string_append(steps, ", NULL, NULL));\n");
    for (guint i = 0; i < plan->script.steps->len; i++) {
        if (!append_step(steps, script_step(&plan->script, i)))
            return NULL;
    }
    append_comparisons(data, steps, plan, expected);
    return fill_in(reproducer, data, steps);
}
