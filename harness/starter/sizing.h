/* Chooses the lengths of a draft's cases, and sizes its memory to what the kernel touches. */
#pragma once

#include "starter/bench.h"

void sizing_measure(Bench *bench, const Subject *subject, Draft *draft);
