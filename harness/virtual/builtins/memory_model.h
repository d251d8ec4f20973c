/* The operands of atomics, fences and barriers that say what they order. */
#pragma once

#include "builtins/family.h"

/* Each gives `usual` if the call has no such operand, or after a finding if the operand is bad. */
Order order_operand(const Builtin *call, const Value *values, unsigned index, Order usual);
Scope scope_operand(const Builtin *call, const Value *values, unsigned index, Scope usual);

/* Whether an order releases, as far as that is known before the kernel runs. */
bool may_release(Shape order);
