#include "core/poison.h"

#include "core/random.h"

/* A quiet NaN with a mark in its payload. */
static uint64_t poison_nan(const Type *type)
{
    return type->size == 2 ? 0x7fa0 : type->size == 4 ? 0x7fdea000 : UINT64_C(0x7ffdeaddeadde000);
}

/* The bits of that payload that are left to vary. */
static uint64_t poison_noise(const Type *type)
{
    return type->size == 2 ? 0x1f : 0xfff;
}

uint64_t poison_at(const Type *type, size_t buffer, uint64_t index)
{
    uint64_t random = random_at(random_mix(buffer), index);
    if (type->kind == TYPE_FLOAT)
        return poison_nan(type) | (random & poison_noise(type));
    /* 101 in the top bits keeps clear of the counts, indices and limits that kernels write. */
    uint64_t top = type_sign_bit(type);
    return top | top >> 2 | (random & type_mask(type) >> 3);
}

bool poison_is_float(const Type *type, uint64_t bits)
{
    return type->kind == TYPE_FLOAT && (bits & ~poison_noise(type)) == poison_nan(type);
}

uint64_t poison_guard_at(const Type *type, size_t buffer, uint64_t index)
{
    uint64_t inward = 2 + (random_at(~buffer, index) & type_mask(type) >> (4 * type->size));
    if (index % 2)
        return type_max(type) - inward;
    return type->kind == TYPE_FLOAT ? type_min(type) - inward : type_min(type) + inward;
}

uint64_t poison_other_at(const Type *type, size_t buffer, uint64_t index)
{
    uint64_t first = poison_at(type, buffer, index);
    return type->kind == TYPE_FLOAT ? type_from_int(type, 2 + (int64_t)(first & 0xff))
                                    : ~first & type_mask(type);
}

uint64_t poison_none(const Type *type, size_t buffer, uint64_t index)
{
    (void)type;
    (void)buffer;
    (void)index;
    return 0;
}
