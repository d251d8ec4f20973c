/* The regions that are mapped: each from when its map has run until its unmap has. */
#pragma once

#include "api/command.h"

void mapping_open(const Mapping *mapping, const Origin *map);

/* The host has given it up, though the unmap is yet to run. */
void mapping_give_up(const Mapping *mapping);

/* `contents` is what the host has left there. */
void mapping_close(const Mapping *mapping, const Region *contents);

/* Whether the host may still use a mapping of its storage, perhaps until it sets a user event. */
bool mappings_are_held(cl_mem memory);

/* For an object that ends while it is mapped. */
void mappings_forget(cl_mem memory);

/* A command has written this region of the host's memory, which may be mapped. */
void mappings_see_transfer(const Region *written);

/* Whether a command with these claims could use a region that it must not. */
bool mappings_are_in_reach(const Claims *claims);

/* Reports it if the touch is such a use, and says so. */
bool mappings_check(const Touched *touch, const Origin *command, const Claims *claims);
