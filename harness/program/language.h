/* The dialect in which a program is read: what makes clang see the code that a compiler sees. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Both are arguments for clang, so a language can be sent to another process. */
typedef struct {
    GStrv preprocessor; /* macros, and where to find headers */
    GStrv parser;       /* the version, the target and the extensions */
    bool is_of_device;  /* then clang's own macros count for nothing */
} SourceLanguage;

/* As clang itself reads a program with these build options. */
SourceLanguage language_of_options(const char *options);

/* As a device does. `macros` are as device_macros() in engines/native/ gives them. */
SourceLanguage language_of_device(const char *const *macros, const char *extensions, bool is_nvidia,
                                  const char *options);

void language_clear(SourceLanguage *language);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceLanguage, language_clear)
