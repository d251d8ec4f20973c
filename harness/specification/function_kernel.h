/* The types of a call, and the kernel that makes it. */
#pragma once

#include "specification/function.h"

/* The type for letter `place` of the signature: 0 is the result. */
VectorType function_type(const Function *function, VectorType type, size_t place);

bool function_takes(const Family *family, const Function *function, VectorType type);

/* A kernel that calls the function whose place in the family is its argument. If `only` is not
 * NULL, it has no other. */
char *function_kernel(const Family *family, const Function *only, VectorType type);
