/* Makes a search's best specimen smaller and plainer, for as long as its time lasts. */
#pragma once

#include "shrinking/search.h"

/* Changes the case's parameters: its lengths and counts, then its layout and launch. */
void shrink_sizes(Search *search);

/* Shortens a launch that has no parameters, for a failure that needs no check to show. */
void shrink_length(Search *search);

/* Replaces drawn input by small numbers, keeping the values that the failure needs. */
void shrink_values(Search *search);

/* The parameters that were held back because the suite gives each only one value, as `n=64, wg=8`.
 */
char *shrink_list_fixed(const Search *search);

/* Leaves a probe only its own function, and only the operands up to the first wrong result. */
void shrink_probe(Search *search);

/* Cuts a generated program down. */
void shrink_program(Search *search);
/* Takes lines out of a pinned specimen's kernel, for as long as the virtual GPU finds no fault in
 * it, and gives other results than the driver does. */
void shrink_source(Search *search);
