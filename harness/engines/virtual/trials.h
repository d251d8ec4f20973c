/* Runs trials on the virtual GPU. */
#pragma once

#include "engines/trial.h"
#include "virtual/extension.h"

/* Leaves in the trial the counts to which its arguments have grown. */
TrialReport virtual_trial_run(const VirtualFunctions *driver, const Executor *on, cl_kernel kernel,
                              TrialLaunch *trial);
