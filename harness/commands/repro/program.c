/* repro.c: the templates that a case needs, and then the case as tables. */
#include "commands/repro/reproducer.h"

#include <inttypes.h>
#include <math.h>

/* Adds a template once, after the templates that it includes. */
static void append_template(GString *text, GHashTable *added, const char *name)
{
    if (!g_hash_table_add(added, g_strdup(name)))
        return;
    g_auto(GStrv) lines = g_strsplit(reproducer_template(name), "\n", -1);
    bool started = false;

    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "#include \"")) {
            g_autofree char *other = g_strdup(strchr(*line, '"') + 1);
            append_template(text, added, g_strdelimit(other, "\"", '\0'));
        } else if (started || (**line && strcmp(*line, "#pragma once") != 0)) {
            g_string_append_printf(text, "%s\n", *line);
            started = true;
        }
    }
}

/* Three octal digits cannot run into the next character, and "??" would start a trigraph. */
static void append_literal(GString *text, const char *before, const char *value)
{
    g_string_append_printf(text, "%s\"", before);
    for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
        if (g_ascii_isprint(*at))
            g_string_append_printf(text, "%s%c", strchr("\"\\?", *at) ? "\\" : "", *at);
        else
            g_string_append_printf(text, "\\%03o", *at);
    }
    g_string_append_c(text, '"');
}

static void append_buffer_name(GString *text, const char *before, const Buffer *buffer)
{
    g_string_append_printf(text, "%sBUFFER_%s", before, buffer->name);
}

static void append_buffers(GString *text, const Plan *plan)
{
    for (guint i = 0; i < plan->buffers->len; i++)
        append_buffer_name(text, i ? ", " : "enum { ", plan->buffers->pdata[i]);
    g_string_append(text, " };\n\nstatic const Buffer buffers[] = {\n");

    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        g_autofree char *type = g_ascii_strup(buffer->type->name, -1);
        g_autofree char *path = reproducer_data_path(buffer);
        g_autofree char *layout = export_initializer(plan, &buffer->layout);
        append_literal(text, "    {", buffer->name);
        g_string_append_printf(text, ", TYPE_%s, .count = %" PRIu64, type, buffer->count);
        if (buffer->fill)
            append_literal(text, ", .file = ", path);
        g_string_append_printf(text, ",\n     .layout = %s},\n", layout);
    }
    g_string_append(text, "};\n\n");
}

static void append_scalar(GString *text, const Type *type, uint64_t bits)
{
    if (type->kind == TYPE_FLOAT)
        g_string_append_printf(text, "%#.*Lg%s", type->size == 4 ? 9 : 17, type_to_real(type, bits),
                               type->size == 4 ? "f" : "");
    else if (type->kind == TYPE_UNSIGNED)
        g_string_append_printf(text, "%" PRIu64 "%s", bits, bits > INT64_MAX ? "u" : "");
    else if (type_to_int(type, bits) == INT64_MIN)
        g_string_append(text, "INT64_MIN");
    else
        g_string_append_printf(text, "%" PRId64, type_to_int(type, bits));
}

/* Structs, infinities and NaNs go as bytes. */
static void append_value(GString *text, const Argument *argument)
{
    const Type *type = argument->type.scalar;
    for (uint64_t i = 0; type && i < argument->size / type->size; i++)
        type = isfinite(type_to_real(type, type_load(type, argument->value, i))) ? type : NULL;
    type = type ? type : type_named("uchar");

    g_string_append_printf(text, ", .value = (const cl_%s[]){", type->name);
    for (uint64_t i = 0; i < argument->size / type->size; i++) {
        g_string_append(text, i ? ", " : "");
        append_scalar(text, type, type_load(type, argument->value, i));
    }
    g_string_append_c(text, '}');
}

static void append_argument(GString *text, const Argument *argument)
{
    g_string_append(text, "         {");
    if (argument->buffer) {
        append_buffer_name(text,
                           argument->sub_buffer ? ".kind = SUB_BUFFER, .buffer = "
                                                : ".kind = BUFFER, .buffer = ",
                           argument->buffer);
        if (argument->sub_buffer)
            g_string_append_printf(text, ", .offset = %" PRIu64 ", .size = %" PRIu64,
                                   argument->offset, argument->size);
    } else if (argument->kind == ARGUMENT_BUFFER) {
        g_string_append(text, ".kind = VALUE, .size = sizeof(cl_mem), .value = NULL");
    } else {
        g_string_append_printf(text, ".kind = %s, .size = %" PRIu64,
                               argument->kind == ARGUMENT_LOCAL ? "LOCAL" : "VALUE",
                               argument->size);
        if (argument->kind == ARGUMENT_VALUE)
            append_value(text, argument);
    }
    if (argument->name)
        append_literal(text, ", .name = ", argument->name->text);
    g_string_append(text, "},\n");
}

static void append_sizes(GString *text, const char *member, const size_t sizes[3])
{
    if (sizes[0] || sizes[1] || sizes[2])
        g_string_append_printf(text, ", .%s = {%zu, %zu, %zu}", member, sizes[0], sizes[1],
                               sizes[2]);
}

static void append_launch(GString *text, const Launch *launch)
{
    append_literal(text, "    {LAUNCH, ", launch->kernel);
    g_string_append_printf(text, ", .dims = %u", launch->dims);
    append_sizes(text, "global", launch->global);
    append_sizes(text, "local", launch->local);
    append_sizes(text, "offset", launch->offset);
    if (launch->argument_count) {
        g_string_append_printf(text,
                               ",\n     .argument_count = %zu, .arguments = (const Argument[]){\n",
                               launch->argument_count);
        for (size_t i = 0; i < launch->argument_count; i++)
            append_argument(text, &launch->arguments[i]);
        g_string_append(text, "     }");
    }
}

static void append_steps(GString *text, const char *name, const Script *script)
{
    if (script->steps->len == 0)
        return;
    g_string_append_printf(text, "static const Step %s_steps[] = {\n", name);
    for (guint i = 0; i < script->steps->len; i++) {
        const Step *step = script_step(script, i);
        if (step->kind == STEP_LAUNCH)
            append_launch(text, &step->launch);
        else
            append_buffer_name(
                text,
                step->kind == STEP_COPY ? "    {COPY, .to = " : "    {REFILL, .to = ", step->to);
        if (step->kind == STEP_COPY)
            append_buffer_name(text, ", .from = ", step->from);
        g_string_append(text, "},\n");
    }
    g_string_append(text, "};\n\n");
}

static void append_program(GString *text, const Reproducer *reproducer, const Script *script)
{
    bool is_subject = script == &reproducer->specimen->plan->script;
    const char *name = is_subject ? "kernel" : "reference";
    g_autofree char *options = reproducer_options(reproducer, script);

    if (script->steps->len == 0)
        return;
    g_string_append_printf(text, "    .%s = {\"%s.cl\"", is_subject ? "program" : "reference",
                           name);
    append_literal(text, ", ", options);
    if (is_subject && reproducer->failure->how.attempt.shake != SHAKE_NONE)
        g_string_append(text, ", .shaken = true");
    g_string_append_printf(text, ",\n        .step_count = COUNT(%s_steps), .steps = %s_steps},\n",
                           name, name);
}

static void append_limit(GString *text, const char *member, uint64_t limit)
{
    if (limit)
        g_string_append_printf(text, "    .%s = \"%" PRIu64 "\",\n", member, limit);
}

static void append_case(GString *text, const Reproducer *reproducer)
{
    const Failure *failure = reproducer->failure;
    const Plan *plan = reproducer->specimen->plan;

    g_string_append(text, "static const Case the_case = {\n");
    append_literal(text, "    .platform = ", failure->device->platform);
    append_literal(text, ",\n    .device = ", failure->device->name);
    g_string_append_printf(text, ",\n    .timeout = %.3g,\n", reproducer->timeout);
    append_limit(text, "max_group_size", failure->how.setup.group_size);
    append_limit(text, "local_memory", failure->how.setup.local_memory);
    if ((outcome_kinds(&reproducer->specimen->verdict.report.outcome) &
         KIND_BIT(KIND_BUILD_ERROR)) ||
        (outcome_kinds(&reproducer->specimen->verdict.report.outcome) & KIND_BIT(KIND_API_ERROR)))
        g_string_append(text, "    .refusal_is_fault = true,\n");
    if (plan->buffers->len)
        g_string_append(text, "    .buffer_count = COUNT(buffers),\n    .buffers = buffers,\n");
    append_program(text, reproducer, &plan->script);
    append_program(text, reproducer, &plan->reference);
    g_string_append(text, plan->checks->len ? "    .check = check,\n};\n\n" : "};\n\n");
}

char *program_text(const Reproducer *reproducer, const Export *checks)
{
    const Plan *plan = reproducer->specimen->plan;
    g_autoptr(GHashTable) added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GString *text = g_string_new(NULL);

    append_template(text, added, "heading.h");
    append_template(text, added,
                    reproducer->failure->how.setup.engine->simulates ? "oclgrind.h" : "native.h");
    for (guint i = 0; i < checks->checks->len; i++) {
        g_autofree char *name = g_strdup_printf("check_%s.h", (char *)checks->checks->pdata[i]);
        append_template(text, added, name);
    }

    g_string_append(text, "/* ---- The case ---- */\n\n");
    if (plan->buffers->len)
        append_buffers(text, plan);
    append_steps(text, "kernel", &plan->script);
    append_steps(text, "reference", &plan->reference);
    if (plan->checks->len)
        g_string_append_printf(text, "static void check(Run *run)\n{\n%s}\n\n", checks->calls->str);
    append_case(text, reproducer);
    g_string_append(text, reproducer_template("main.h"));
    return g_string_free(text, FALSE);
}
