/* What a person sees of one device's run: each failure as it happens, and a summary. */
#pragma once

#include "supervisor/screen.h"
#include "supervisor/triage.h"
#include "supervisor/verdict.h"

typedef struct Terminal Terminal;

/* With `verbose`, every case gets a line and every failure is shown in full. */
Terminal *terminal_new(size_t cases, bool verbose);
void terminal_free(Terminal *terminal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terminal, terminal_free)

Screen *terminal_screen(Terminal *terminal);

/* Counts a case that ended in the run being resumed. */
void terminal_count(Terminal *terminal, const Case *subject, Status status);

/* `triage` may be NULL. */
void terminal_show(Terminal *terminal, const Case *subject, const Verdict *verdict,
                   const Triage *triage, const char *rerun);

/* Takes over a line for the summary, which may be NULL. */
void terminal_take_coverage(Terminal *terminal, char *line);

/* Prints the summary, and returns what the cases add up to. */
ExitStatus terminal_finish(Terminal *terminal, bool offer_triage);

bool terminal_skipped_all(const Terminal *terminal);

/* In place of terminal_finish(), where skipping every case leaves no question open. */
void terminal_finish_skipped(Terminal *terminal);

/* Each finding, with its places and details. */
void terminal_show_findings(Screen *screen, const Outcome *outcome);
void terminal_show_triage(Screen *screen, const Triage *triage);
