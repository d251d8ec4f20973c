/* Reads the names that clang gives to overloaded functions, in the Itanium ABI's scheme. */
#pragma once

#include "builtins/builtins.h"

/* Fills in the call's name, and the number and types of its operands. Returns false if the symbol
 * is not mangled, or has a type that no built-in function takes. */
bool demangle(const char *symbol, Builtin *call);
