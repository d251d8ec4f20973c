/* Turns OpenCL's build options into clang's. */
#pragma once

#include "base/support.h"

typedef LIST(char *) Words;

/* Adds the words for `options`, and those that describe the device. Returns NULL, or a message if
 * there is a word that no OpenCL compiler knows. */
char *options_translate(const char *options, Words *command);

bool options_have(const char *options, const char *word);

void words_free(Words *words);

/* Text to go before a source. clang's header defines the macros of some extensions on every target,
 * and declares their functions for as long as those are defined. The caller frees it. */
char *options_prelude(void);
