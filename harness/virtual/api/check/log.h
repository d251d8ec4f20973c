/* Writes the log of `clvet check`. Nothing here allocates, so a signal handler may use it. */
#pragma once

#include "base/support.h"

#include <log.h>

/* Whether the application runs under `clvet check`. Otherwise nothing else here may be called. */
bool is_checking(void);

LogProcess *log_process(void);

/* The record that has this key, or NULL. */
void *log_find(uint64_t key);

/* Returns the log's copy of the record. A key of 0 is none. */
void *log_add(uint64_t key, LogType type, const void *record, size_t size);

/* A child of fork() shares its parent's records, so counts change atomically. */
static inline void log_count(LogRecord *record, int64_t more)
{
    __atomic_fetch_add(&record->count, more, __ATOMIC_RELAXED);
}

/* Adds a file to the log's folder, unless that has one of this name. */
void log_add_file(const char *name, const void *bytes, size_t size);

uint64_t hash_of_bytes(uint64_t hash, const void *bytes, size_t size);

/* NULL counts as empty in both. The second cuts the text to fit. */
uint64_t hash_of_text(uint64_t hash, const char *text);
void set_text(char to[VIRTUAL_TEXT], const char *text);
