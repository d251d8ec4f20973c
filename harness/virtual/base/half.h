/* IEEE 754's 16-bit floats, held as their bits. */
#pragma once

#include <stdint.h>

float half_to_float(uint16_t half);

/* Rounds to the nearest, and ties to even. */
uint16_t half_from_double(double value);
