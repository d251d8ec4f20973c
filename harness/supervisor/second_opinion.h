/* Tells at once whether the virtual GPU passes a case that a real device has failed. */
#pragma once

#include "supervisor/verdict.h"

typedef struct SecondOpinions SecondOpinions;

SecondOpinions *second_opinions_new(void);
void second_opinions_free(SecondOpinions *opinions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SecondOpinions, second_opinions_free)

/* Adds a note to a failure, unless that would hold the run up. Any thread may call it. */
void second_opinions_add(SecondOpinions *opinions, Workers *workers, const CaseOptions *how,
                         const Case *subject, Verdict *verdict);
