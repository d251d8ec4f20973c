#include "program/language.h"

#include "source/clang.h"

#include <string.h>

SourceLanguage language_of_options(const char *options)
{
    g_auto(GStrv) words = options_for_clang(options);
    g_autoptr(GStrvBuilder) preprocessor = g_strv_builder_new();
    g_autoptr(GStrvBuilder) parser = g_strv_builder_new();

    for (char **word = words; *word; word++)
        g_strv_builder_add(g_str_has_prefix(*word, "-cl-") ? parser : preprocessor, *word);
    return (SourceLanguage){g_strv_builder_end(preprocessor), g_strv_builder_end(parser), false};
}

static int macro_value(const char *const *macros, const char *name)
{
    g_autofree char *start = g_strconcat("-D", name, "=", NULL);
    for (; *macros; macros++) {
        if (g_str_has_prefix(*macros, start))
            return (int)g_ascii_strtoll(*macros + strlen(start), NULL, 10);
    }
    return 0;
}

static GStrv parser_of_device(const char *const *macros, const char *extensions, bool is_nvidia)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_auto(GStrv) names = g_strsplit(extensions, " ", -1);
    int version = macro_value(macros, "__OPENCL_C_VERSION__");

    g_strv_builder_add(arguments, version >= 300   ? "-cl-std=CL3.0"
                                  : version >= 200 ? "-cl-std=CL2.0"
                                                   : "-cl-std=CL1.2");
    if (is_nvidia)
        g_strv_builder_add_many(arguments, "-target", "nvptx64-nvidia-nvcl", "-Xclang",
                                "-cl-ext=+all", NULL);
    if (version >= 300 && !macro_value(macros, "__opencl_c_generic_address_space"))
        g_strv_builder_add_many(arguments, "-Xclang",
                                "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,"
                                "-__opencl_c_device_enqueue",
                                NULL);
    /* clang declares the functions of these only if their macros are there. */
    g_strv_builder_add(arguments, "-D__opencl_c_work_group_collective_functions");
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "cl_khr_subgroup_") || strstr(*name, "integer_dot") ||
            strstr(*name, "bit_ops"))
            g_strv_builder_add_many(arguments, "-D", *name, NULL);
    }
    return g_strv_builder_end(arguments);
}

SourceLanguage language_of_device(const char *const *macros, const char *extensions, bool is_nvidia,
                                  const char *options)
{
    g_auto(SourceLanguage) own = language_of_options(options);
    g_autoptr(GStrvBuilder) preprocessor = g_strv_builder_new();

    g_strv_builder_addv(preprocessor, (const char **)macros);
    g_strv_builder_addv(preprocessor, (const char **)own.preprocessor);
    return (SourceLanguage){g_strv_builder_end(preprocessor),
                            parser_of_device(macros, extensions, is_nvidia), true};
}

void language_clear(SourceLanguage *language)
{
    g_clear_pointer(&language->preprocessor, g_strfreev);
    g_clear_pointer(&language->parser, g_strfreev);
}
