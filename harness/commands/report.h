/* The Python package in reports/, for commands that end with a report. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool report_write_page(const char *results, const char *page, GError **error);
