/* Makes one C file of a case's code and the definitions that it needs from core/ and runner/. */
#pragma once

/* The system headers and the definitions that `code` needs, each after those that it uses. They
 * come without comments and with tabs, as a reader needs only the case. */
char *amalgam_for(const char *code);
