/* Only what decides the meaning of a source reaches clang. Options that tune code have no use here,
 * and some of clang's own write files or load code. */
#include "compiler/options.h"

#include "base/device.h"

#include <ctype.h>

static const char *const with_value[] = {"-D", "-U", "-I", "-iquote", "-isystem", "-include"};

static const char *const passed_on[] = {
    "-Werror",
    "-cl-single-precision-constant",
    "-cl-uniform-work-group-size",
};

/* The starts of OpenCL's and drivers' other options. */
static const char *const ignored[] = {
    "-cl-",
    "-ze-",
    "-nv-",
    "-qcom-",
    "-W",
    "-O",
    "-g",
    "-f",
    "-m",
    "-x",
    "-std=",
    "-spir-std=",
    "-pedantic",
    "-profiling",
    "-legacy",
    "-create-library",
    "-enable-link-options",
    "-auto-prefetch-level",
};

static bool is_one_of(const char *word, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(word, list[i]) == 0)
            return true;
    }
    return false;
}

/* Quotes and backslashes work as in a shell. */
static Words split(const char *text)
{
    Words words = {0};

    while (*(text += strspn(text, " \t\n\r\v\f"))) {
        char *word = NEW(char, strlen(text) + 1);
        char *end = word;
        for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == '\\' && text[1] && quote != '\'')
                *end++ = *++text;
            else if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '"' || *text == '\'') && strchr(text + 1, *text))
                quote = *text;
            else
                *end++ = *text;
        }
        APPEND(words, word);
    }
    return words;
}

static void describe_device(Words *command, bool has_feature_macros)
{
    const Device *device = the_device();
    char *enabled = format_text("-cl-ext=-all");
    const char *const *lists[] = {device->extensions, device->features};

    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const char *const *name = lists[i]; *name; name++) {
            char *longer = format_text("%s,+%s", enabled, *name);
            free(enabled);
            enabled = longer;
        }
    }
    APPEND(*command, format_text("-Xclang"));
    APPEND(*command, enabled);
    for (const char *const *name = device->extensions; *name; name++)
        APPEND(*command, format_text("-D%s", *name));
    for (const char *const *name = device->features; has_feature_macros && *name; name++)
        APPEND(*command, format_text("-D%s", *name));
    APPEND(*command, format_text("-D__OPENCL_VERSION__=300"));
    if (device_has("__opencl_c_images"))
        APPEND(*command, format_text("-D__IMAGE_SUPPORT__"));
    if (!device->has_uneven_groups)
        APPEND(*command, format_text("-cl-uniform-work-group-size"));
    /* Then only a kernel that reaches some assembly is beyond it, and not the whole program. */
    if (device->is_as_nvidia)
        APPEND(*command, format_text("-Dasm=__asm__"));
    for (const char *const *macro = device->macros; *macro; macro++)
        APPEND(*command, format_text("-D%s", *macro));
}

char *options_prelude(void)
{
    char *prelude = format_text("%s", "");

    /* A feature is optional only in OpenCL C 3.0. */
    for (const char *const *name = the_device()->withheld; *name; name++) {
        char *longer =
            format_text("%s#if %s\n#undef %s\n#endif\n", prelude,
                        starts_with(*name, "cl_") ? "1" : "__OPENCL_C_VERSION__ >= 300", *name);
        free(prelude);
        prelude = longer;
    }
    return prelude;
}

/* Returns how many words it took, or 0 if they are no option. */
static size_t translate_option(char *const *words, size_t count, Words *command)
{
    const char *word = words[0];
    const char *next = count > 1 ? words[1] : "";

    if (is_one_of(word, with_value, COUNT_OF(with_value))) {
        /* clang would read further options from a file that is named after an @. */
        if (!*next || *next == '@')
            return 0;
        APPEND(*command, format_text("%s", word));
        APPEND(*command, format_text("%s", next));
        return 2;
    }
    if (strcmp(word, "-cl-fast-relaxed-math") == 0) {
        APPEND(*command, format_text("-D__FAST_RELAXED_MATH__"));
        return 1;
    }
    /* clang ignores OpenCL's own spelling on this target. */
    if (strcmp(word, "-cl-denorms-are-zero") == 0) {
        APPEND(*command, format_text("-Xclang"));
        APPEND(*command, format_text("-fdenormal-fp-math-f32=preserve-sign"));
        return 1;
    }
    if (strcmp(word, "-w") == 0)
        return 1;
    if (strcmp(word, "-fwrapv") == 0 || starts_with(word, "-cl-std=") ||
        is_one_of(word, passed_on, COUNT_OF(passed_on)) ||
        (starts_with_one_of(word, with_value, COUNT_OF(with_value) - 1) &&
         !starts_with(word, "-isystem-"))) {
        APPEND(*command, format_text("%s", word));
        return 1;
    }
    if (!starts_with_one_of(word, ignored, COUNT_OF(ignored)))
        return 0;
    return *next && *next != '-' ? 2 : 1;
}

bool options_have(const char *options, const char *word)
{
    Words words = split(options ? options : "");
    bool is_there = is_one_of(word, (const char *const *)words.at, words.count);

    words_free(&words);
    return is_there;
}

char *options_translate(const char *options, Words *command)
{
    Words words = split(options ? options : "");
    char *complaint = NULL;

    describe_device(command, options && strcasestr(options, "-cl-std=CL3.0"));
    /* This makes clang mark the arithmetic whose overflow is undefined. */
    if (!options_have(options, "-fwrapv"))
        APPEND(*command, format_text("-ftrapv"));

    for (size_t at = 0; at < words.count && !complaint;) {
        size_t taken = translate_option(words.at + at, words.count - at, command);
        if (!taken)
            complaint = format_text("error: invalid build option '%s'\n", words.at[at]);
        at += taken;
    }
    /* The driver reads clang's warnings itself, so -w only keeps them from the log. */
    if (options_have(options, "-w"))
        APPEND(*command, format_text("-Wno-error"));
    words_free(&words);
    return complaint;
}

void words_free(Words *words)
{
    while (words->count)
        free(words->at[--words->count]);
    free(words->at);
}
