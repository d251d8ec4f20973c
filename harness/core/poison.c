#include "core/poison.h"

#include "core/random.h"

enum {
    VARYING_BITS = 0xfff
};

static uint64_t float_poison(const Type *type)
{
    return type->size == 4 ? 0x7fdea000 : UINT64_C(0x7ffdeaddeadde000);
}

uint64_t poison_at(const Type *type, size_t buffer, uint64_t index)
{
    uint64_t random = random_at(random_mix(buffer), index);
    if (type->kind == TYPE_FLOAT)
        return float_poison(type) | (random & VARYING_BITS);
    /* 101 in the top bits keeps clear of the counts, indices and limits that kernels write. */
    uint64_t top = type_sign_bit(type);
    return top | top >> 2 | (random & type_mask(type) >> 3);
}

bool poison_is_float(const Type *type, uint64_t bits)
{
    return type->kind == TYPE_FLOAT && (bits & ~(uint64_t)VARYING_BITS) == float_poison(type);
}

uint64_t poison_guard_at(const Type *type, size_t buffer, uint64_t index)
{
    uint64_t inward = 2 + (random_at(~buffer, index) & type_mask(type) >> (4 * type->size));
    if (index % 2)
        return type_max(type) - inward;
    return type->kind == TYPE_FLOAT ? type_min(type) - inward : type_min(type) + inward;
}
