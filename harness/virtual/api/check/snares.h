/* Catches the host as it touches single bytes, where guard.h takes only whole pages. A snare works
 * by stepping.h, and so only while that is safe, and within an allowance of steps. */
#pragma once

#include "api/check/host_findings.h"
#include "api/check/stepping.h"

typedef struct {
    ByteRange bytes;
    void *owner;

    /* A signal handler calls it for each access to the bytes. It returns whether the snare stays.
     */
    bool (*see)(void *owner, const Access *access);

    /* The application may free the memory, so the snare goes once that could happen unseen. */
    bool is_fleeting;
} Snare;

/* `origin` is the call that asks for it. */
void snare_set(const Snare *snare, const Origin *origin);
void snares_remove(const void *owner);

bool snares_are_set(void);

/* As stepping_start(), at the end of each call. */
bool snares_arm(void);
