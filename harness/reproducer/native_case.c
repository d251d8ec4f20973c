/* The native engine rewrites the kernel that it checks, so its reproducer cannot do without clvet.
 */
#include "reproducer/c_values.h"
#include "reproducer/reproducer.h"
#include "support/c_text.h"

static json_t *sizes_of(const size_t sizes[3], unsigned dims)
{
    json_t *list = json_array();
    for (unsigned d = 0; d < dims; d++)
        json_array_append_new(list, json_integer((json_int_t)sizes[d]));
    return list;
}

static json_t *describe_argument(const Argument *argument)
{
    const Buffer *buffer = argument->buffer;
    if (argument->kind == ARGUMENT_LOCAL)
        return json_pack("{sssI}", "local", "uchar", "count", (json_int_t)argument->size);
    if (argument->kind == ARGUMENT_VALUE) {
        json_t *bytes = json_array();
        for (size_t i = 0; i < argument->size; i++)
            json_array_append_new(bytes, json_integer(((const unsigned char *)argument->value)[i]));
        return json_pack("{s[{so}]}", "struct", "uchar", bytes);
    }
    json_t *json =
        buffer ? json_pack("{ssss}", "buffer", buffer->name, "as", "uchar") : json_string("null");
    if (argument->sub_buffer) {
        json_set_int(json, "offset", (int64_t)(argument->offset / buffer->type->size));
        json_set_int(json, "count", (int64_t)(argument->size / buffer->type->size));
    }
    return json;
}

static json_t *describe_step(const Step *step)
{
    const Launch *launch = &step->launch;
    if (step->kind != STEP_LAUNCH)
        return step->kind == STEP_COPY
                   ? json_pack("{ssss}", "copy", step->from->name, "to", step->to->name)
                   : json_pack("{ss}", "refill", step->to->name);

    bool by_name = launch->argument_count && launch->arguments->name;
    json_t *arguments = by_name ? json_object() : json_array();
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (by_name)
            json_object_set_new(arguments, launch->arguments[i].name,
                                describe_argument(&launch->arguments[i]));
        else
            json_array_append_new(arguments, describe_argument(&launch->arguments[i]));
    }
    json_t *json = json_pack("{sssososo}", "kernel", launch->kernel, "global",
                             sizes_of(launch->range.global, launch->range.dims), "offset",
                             sizes_of(launch->range.offset, launch->range.dims), "args", arguments);
    if (launch->range.local[0])
        json_object_set_new(json, "local", sizes_of(launch->range.local, launch->range.dims));
    if (range_is_uneven(&launch->range))
        json_object_set_new(json, "uneven", json_true());
    return json;
}

/* Each entry is a line of JSON, which is YAML too. */
static void append_entry(GString *text, const char *start, json_t *value)
{
    g_autofree char *line = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append_printf(text, "%s%s\n", start, line);
    json_decref(value);
}

static bool write_suite(const Reproducer *reproducer, const HostBuffer *before, Folder *folder,
                        GError **error)
{
    const Plan *plan = reproducer->specimen->plan;
    g_autoptr(GString) text = g_string_new("format: 1\nsuite: repro\nsource: kernel.cl\n");
    g_autofree char *own_options = reproducer_options(reproducer, &plan->script);
    g_autoptr(GString) options = g_string_new(own_options);

    g_string_replace(options, "$", "$$", 0);
    append_entry(text, "options: ", json_text(options->str));
    append_entry(text, "lock-step: ", json_integer(plan->lock_step));
    g_string_append(text, plan->buffers->len ? "buffers:\n" : "");
    for (const HostBuffer *buffer = before; buffer->name; buffer++) {
        g_autofree char *path = g_strdup_printf("data/%s.raw", buffer->name);
        g_autofree char *start = g_strdup_printf("  %s: ", buffer->name);
        json_t *json = json_pack("{sssI}", "type", buffer->type->name, "count",
                                 (json_int_t)(buffer->bytes / buffer->type->size));
        if (buffer->filled)
            json_object_set_new(json, "fill", json_pack("{ss}", "file", path));
        append_entry(text, start, json);

        FILE *file = buffer->filled ? folder_create(folder, path, error) : NULL;
        if (file)
            fwrite(buffer->data, 1, buffer->bytes, file);
        if (buffer->filled && (!file || !folder_close(folder, file, error)))
            return false;
    }
    g_string_append(text, "steps:\n");
    for (guint i = 0; i < plan->script.steps->len; i++)
        append_entry(text, "  - ", describe_step(script_step(&plan->script, i)));
    return folder_write(folder, "suite.yaml", text->str, error);
}

bool native_case_write(const Reproducer *reproducer, const HostBuffer *before, Folder *folder,
                       GError **error)
{

    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GString) text = g_string_new(
        "/* Has clvet audit the case in suite.yaml; README.md describes the fault. */\n"
        "#define _GNU_SOURCE\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\n"
        "int main(int argc, char **argv)\n{\n");

    append_c_string(text, "    const char *programs[] = {getenv(\"CLVET\"), \"clvet\", ", self);
    append_c_string(text,
                    "};\n    char *device = getenv(\"REPRO_DEVICE\") ? getenv(\"REPRO_DEVICE\") : ",
                    reproducer->failure->device->name);
    g_string_append(text, ";\n\n");
    append_settings(text, reproducer->failure->device);
    g_string_append(
        text,
        "    for (int i = !programs[0]; i < 3; i++)\n"
        "        execlp(programs[i], \"clvet\", \"audit\", \"suite.yaml\", \"--engine\", "
        "\"native\", \"--device\",\n"
        "               device, \"--source\", argc > 1 ? argv[1] : \"kernel.cl\", (char *)NULL);\n"
        "    perror(\"this fault shows under clvet's native engine, but clvet cannot be "
        "started\");\n"
        "    return 2;\n}\n");
    return write_suite(reproducer, before, folder, error) &&
           folder_write(folder, "repro.c", text->str, error);
}
