/* Folders of clvet's own. */
#pragma once

/* The folder that has `name`: `installed` or `built`, as seen from the program's own. NULL if
 * neither has it. */
char *folder_beside_program(const char *installed, const char *built, const char *name);
