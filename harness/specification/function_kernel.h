/* The types of a call, and the kernel that makes it. */
#pragma once

#include "specification/function.h"

/* The type for letter `place` of the signature: 0 is the result. */
VectorType function_type(const Function *function, VectorType type, size_t place);

bool function_takes(const Family *family, const Function *function, VectorType type);

/* A kernel that calls the function whose place in the family is its argument. It has `asked`, and
 * unless that is to be `alone`, its neighbours too. */
char *function_kernel(const Family *family, const Function *asked, bool alone, VectorType type);
