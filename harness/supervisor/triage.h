/* Runs a failed case in other ways, to tell a wrong kernel from a wrong driver. */
#pragma once

#include "supervisor/verdict.h"

typedef enum {
    SUSPECT_UNKNOWN,
    SUSPECT_KERNEL,
    SUSPECT_DRIVER
} Suspect;

extern const char *const suspect_names[];

/* What the failures that share a cause have in common. */
typedef enum {
    BASIS_GROUP,    /* their group, and the cause of their findings */
    BASIS_SHAPE,    /* the control flow that their generated programs shrink to */
    BASIS_UNSHRUNK, /* as for a group, but of generated programs, which may show several bugs */
} Basis;

typedef struct {
    Suspect suspect;
    char *reason;
    json_t *evidence; /* the other ways in which the case was run, as results list them */
    bool simulator_passes;
    json_t
        *outputs; /* for a driver's fault, the right ones as plan_pin() takes them; may be NULL */

    /* Whoever shrinks the failure may add these. */
    char *cause; /* shared by the failures that look like one bug */
    Basis basis;
    char *kernel, *reproducer;
} Triage;

/* `how->device` is the one of `devices` on which the case has this `verdict`. With `pin`, it gets
 * the right outputs even where it does not need them itself. */
Triage *triage_new(Workers *workers, const CaseOptions *how, const GPtrArray *devices,
                   const Case *subject, const Verdict *verdict, bool pin);
void triage_free(Triage *triage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Triage, triage_free)

/* A line for each witness. */
char *triage_list_witnesses(const Triage *triage);
void triage_to_record(const Triage *triage, json_t *record);
