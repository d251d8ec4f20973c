// Arithmetic that has no result for some operands. Those put its site in doubt, and do no harm.

#define CLV_OPERATION(name, T, undefined, result)                                                  \
    CLV_INLINE T clv_##name##_##T(CLV_ITEM, uint site, T a, T b)                                   \
    {                                                                                              \
        bool is_undefined = undefined;                                                             \
        clv_doubt(clv_item, site, is_undefined);                                                   \
        return result;                                                                             \
    }

#define CLV_DIVISIONS(T, undefined)                                                                \
    CLV_OPERATION(divide, T, undefined, a / (is_undefined ? 1 : b))                                \
    CLV_OPERATION(remainder, T, undefined, a % (is_undefined ? 1 : b))

#define CLV_WRAPPED(T, sign) ((T)((u##T)a sign(u##T) b))

#define CLV_SIGNED(T, LEAST)                                                                       \
    CLV_OPERATION(add, T, ((a ^ CLV_WRAPPED(T, +)) & (b ^ CLV_WRAPPED(T, +))) < 0,                 \
                  CLV_WRAPPED(T, +))                                                               \
    CLV_OPERATION(subtract, T, ((a ^ b) & (a ^ CLV_WRAPPED(T, -))) < 0, CLV_WRAPPED(T, -))         \
    CLV_OPERATION(multiply, T, mul_hi(a, b) != -(T)(CLV_WRAPPED(T, *) < 0), CLV_WRAPPED(T, *))     \
    CLV_DIVISIONS(T, (b == 0) | ((a == LEAST) & (b == -1)))

// any() tests the top bit of each lane.
#define CLV_LANES(T, sign) as_##T(as_u##T(a) sign as_u##T(b))

#define CLV_VECTOR(T)                                                                              \
    CLV_OPERATION(add, T, any((a ^ CLV_LANES(T, +)) & (b ^ CLV_LANES(T, +))), CLV_LANES(T, +))     \
    CLV_OPERATION(subtract, T, any((a ^ b) & (a ^ CLV_LANES(T, -))), CLV_LANES(T, -))              \
    CLV_OPERATION(multiply, T, any(mul_hi(a, b) != (CLV_LANES(T, *) < 0)), CLV_LANES(T, *))

#define CLV_VECTORS(T)                                                                             \
    CLV_VECTOR(T##2) CLV_VECTOR(T##3) CLV_VECTOR(T##4) CLV_VECTOR(T##8) CLV_VECTOR(T##16)

CLV_SIGNED(int, INT_MIN)
CLV_SIGNED(long, LONG_MIN)
CLV_VECTORS(int)
CLV_VECTORS(long)
CLV_DIVISIONS(uint, b == 0)
CLV_DIVISIONS(ulong, b == 0)

// For += and its kin. `result` is clv_old or clv_new.
#define CLV_UPDATE(operation, site, result, lvalue, operand)                                       \
    ({                                                                                             \
        __typeof__(operation(clv_item, 0, 0, 0)) clv_operand = (operand);                          \
        __typeof__(&(lvalue)) clv_target = &(lvalue);                                              \
        __typeof__(((void)0, *clv_target)) clv_old = *clv_target,                                  \
                                           clv_new =                                               \
                                               operation(clv_item, site, clv_old, clv_operand);    \
        *clv_target = clv_new;                                                                     \
        result;                                                                                    \
    })

// `every` is all() for vectors, and empty for scalars.
#define CLV_WITHIN(site, every, least, beyond, value)                                              \
    ({                                                                                             \
        __typeof__(((void)0, (value))) clv_value = (value);                                        \
        clv_doubt(clv_item, site, !every((clv_value >= least) & (clv_value < beyond)));            \
        clv_value;                                                                                 \
    })

#define CLV_CLAMP(site, every, T, x, low, high)                                                    \
    ({                                                                                             \
        T clv_low = (low), clv_high = (high);                                                      \
        clv_doubt(clv_item, site, !every(clv_low <= clv_high));                                    \
        clamp((T)(x), clv_low, clv_high);                                                          \
    })
