/* Keeps a copy of host memory that a pending command has, to tell whether the host has changed it.
 */
#pragma once

#include "api/memory.h"

typedef struct Watch Watch;

Watch *watch_new(const Region *region);
void watch_free(Watch *watch); /* passes over NULL */

/* The host must not even read the region until the watch ends. `command` must last as long. */
void watch_forbid_use(Watch *watch, const Origin *command);

/* Memory that has gone counts as changed. */
bool watch_has_changed(const Watch *watch);

/* The region as it was, within the watch's own memory. */
Region watch_copy(const Watch *watch);

/* A command has written this region, which is no change by the host. */
void watches_follow(const Region *written);

/* While anything is watched and the application's own code runs, free() overwrites what it frees.
 */
void watches_see_frees(bool is_in_application);
