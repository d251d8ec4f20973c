/* Turns the lines of an application's programs into lines that its user can open. */
#pragma once

#include "source/files.h"
#include "virtual/log.h"

typedef struct ProgramTexts ProgramTexts;

/* `folder` has the logs. */
ProgramTexts *program_texts_new(const char *folder, char **command);
void program_texts_free(ProgramTexts *programs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramTexts, program_texts_free)

/* Moves the frame to the user's own file, if one has that line. Otherwise the program's text is
 * kept in program_texts_kept_folder(), under the frame's name. */
void program_texts_locate(ProgramTexts *programs, uint64_t program, VirtualFrame *frame);

/* It has the text of each frame that has been located. */
const Files *program_texts_files(const ProgramTexts *programs);

/* NULL if no text has been kept. */
const char *program_texts_kept_folder(const ProgramTexts *programs);

/* Whether this is the name of a text that has no file of the user's. */
bool is_generated_name(const char *name);
