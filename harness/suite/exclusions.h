/* A matrix's `exclude` rules, indexed so that a case costs the same however many there are. */
#pragma once

#include "suite/axis.h"

typedef struct Exclusions Exclusions;

/* `rules` may be NULL. `axes` (Axis) must outlive the result. */
Exclusions *exclusions_new(const Node *rules, const GArray *axes);
void exclusions_free(Exclusions *exclusions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exclusions, exclusions_free)

/* Whether a rule matches the values that the axes are at. */
bool exclusions_match(const Exclusions *exclusions);
