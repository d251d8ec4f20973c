/* The widths of sub-group that a case is written for. */
#pragma once

#include "plan/planner.h"

/* Reads `sub-group-sizes`, and skips the case on a device that has none of them. */
void planner_widths(Planner *planner);

/* Once the steps are planned: has a device that also has other widths build for one of those. */
void planner_hold_to_widths(Planner *planner);

/* Whether the device builds a kernel for the width that it is asked for. */
bool device_takes_width(const DeviceInfo *device, uint64_t width);

/* Build options that ask for this width in every kernel. */
#define WIDTH_OPTIONS(width)                                                                       \
    "-Dkernel=__attribute__((intel_reqd_sub_group_size(" width ")))__kernel "                      \
    "-D__kernel=__attribute__((intel_reqd_sub_group_size(" width ")))kernel"

/* Makes it a device that runs every kernel at this width, unless the kernel requires another. */
void device_narrow(DeviceInfo *device, unsigned width);
