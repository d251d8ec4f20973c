/* All the attempts that one case gets, and the one verdict that they add up to. */
#pragma once

#include "supervisor/selection.h"
#include "supervisor/status.h"
#include "supervisor/waivers.h"
#include "supervisor/workers.h"

/* What a simulated device offers in the second audit of a case that reads its limits. */
enum {
    SMALL_GROUP_SIZE = 32,
    SMALL_LOCAL_MEMORY = 4096
};

typedef struct {
    EngineSetup setup;
    Attempt attempt; /* but for its id; the case's compiler adds to its options */
    unsigned repeat;
    bool small_limits;        /* again under small limits, if they could change the case */
    bool all_engines;         /* again under each other auditor that takes the case */
    bool unaided;             /* no other engine looks for what this one cannot see */
    bool hasty;               /* a crash is not confirmed in a new worker */
    bool must_run;            /* a case that the device cannot run is an error, and no skip */
    bool shake;               /* again with the ids reversed, and shuffled */
    const Waivers *waivers;   /* may be NULL */
    const DeviceInfo *device; /* for the waivers */
} CaseOptions;

typedef struct {
    Status status;
    Report report; /* of all attempts; for xfail and xpass, its reason is the waiver's */
} Verdict;

Verdict verdict_reach(Workers *workers, const CaseOptions *how, const Case *subject);

void verdict_clear(Verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

/* Sets `status` and what follows it in a results record. */
void verdict_to_record(const Verdict *verdict, json_t *record);
