/* The suite format. Each oracle and library call adds its own keys, using these parts. */
#pragma once

#include "suite/shape.h"

extern const Field probe_fields[];
extern const Shape shape_suite;
extern const Shape shape_steps, shape_sources;
extern const Shape shape_view;    /* a buffer's name, or a buffer and a layout */
extern const Shape shape_views;   /* one of those, or a list */
extern const Shape shape_content; /* a pattern, values, a file or a digit table */
