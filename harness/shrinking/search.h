/* The state of a search for a smaller failure: the best specimen so far, and the time left. */
#pragma once

#include "shrinking/failure.h"

typedef struct Search Search;

/* `witness`, which may be NULL, is the same suite with its own source, where --source replaces
 * that. Only what it passes can be a smaller failure. */
Search *search_new(Failure *failure, const Suite *witness, double seconds);
/* From now on, a smaller failure must also pass on the virtual GPU. */
void search_ask_simulator(Search *search);
void search_set_time(Search *search, double seconds);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

const Failure *search_failure(const Search *search);
const Specimen *search_best(const Search *search);
bool search_has_witness(const Search *search);
bool search_has_time(const Search *search);
size_t search_attempts(const Search *search);

/* A specimen of the failing case's suite; NULL if it does not plan. */
Specimen *search_plan(const Search *search, const char *id, uint64_t seed, json_t *inputs);

/* Runs the specimen, unless it has run before or time is up. If it shows the failure, it becomes
 * the best. */
bool search_try(Search *search, const char *id, uint64_t seed, json_t *inputs);

/* Like search_try(), for a smaller program, which the search takes over. It may fail by a mismatch
 * where the best one crashed or hung. */
bool search_try_program(Search *search, Specimen *specimen);
/* Runs it on the virtual GPU. */
Verdict search_simulate(const Search *search, const Specimen *specimen, Shake shake);
/* Goes back to the latest best specimen that also fails in a new worker, as a reproducer must. */
void search_confirm(Search *search);

/* How long a reproducer of the best specimen should wait for its kernels. */
double search_timeout(const Search *search);

/* As search_try(), for the best specimen with this length; see plan_shorten(). */
bool search_try_length(Search *search, uint64_t length);
