// What the rewriter puts around a kernel's accesses. `space` is an address space's keyword, `site`
// numbers the place in the source, and `from` is the pointer's origin.

#define CLV_HIDDEN                                                                                 \
    global const clv_Settings *restrict clv_settings, global char *clv_state,                      \
        global ulong *clv_pool, local ulong16 *clv_near

#define CLV_BEGIN                                                                                  \
    clv_Item clv_self;                                                                             \
    ulong clv_own_spare[CLV_SPARE_WORDS] __attribute__((aligned(16)));                             \
    CLV_ITEM = &clv_self;                                                                          \
    clv_begin(clv_item, clv_settings, clv_state, clv_pool, (local ulong *)clv_near, clv_own_spare)

// Checks `bytes` at `pointer`, which that expression may call clv_at.
#define CLV_SPAN(space, site, how, from, bytes, alignment, pointer)                                \
    ({                                                                                             \
        __typeof__((pointer) + 0) clv_at = (pointer);                                              \
        (__typeof__(clv_at))clv_##space(clv_item, site, how, from, (space char *)clv_at, bytes,    \
                                        alignment);                                                \
    })

// `quarters` is 3 for a 3-vector, and otherwise 4.
#define CLV_POINTER(space, site, how, from, quarters, pointer)                                     \
    CLV_SPAN(space, site, how, from, sizeof *clv_at *quarters / 4, __alignof__(*clv_at), pointer)

#define CLV_AT(space, site, how, from, quarters, lvalue)                                           \
    (*CLV_POINTER(space, site, how, from, quarters, &(lvalue)))

// A member of a packed struct may lie anywhere.
#define CLV_PACKED(space, site, how, from, quarters, lvalue)                                       \
    (*({                                                                                           \
        typedef __typeof__(lvalue) __attribute__((aligned(1))) clv_Loose;                          \
        (clv_Loose *)CLV_SPAN(space, site, how, from, sizeof *clv_at *quarters / 4, 1, &(lvalue)); \
    }))

// Checks the lanes in `mask` of a vector that has room for `lanes`, and that the whole is aligned.
#define CLV_LANES(space, site, how, from, mask, lanes, lvalue)                                     \
    (*({                                                                                           \
        __typeof__(&(lvalue)) clv_vector = &(lvalue), clv_result = clv_vector;                     \
        const uint clv_size = sizeof *clv_vector / lanes;                                          \
        if ((ulong)clv_vector % sizeof *clv_vector)                                                \
            clv_result = CLV_POINTER(space, site, how, from, 4, clv_vector);                       \
        _Pragma("unroll") for (uint clv_i = 0; clv_i < lanes; clv_i++)                             \
        {                                                                                          \
            space char *clv_lane = (space char *)clv_vector + clv_i * clv_size;                    \
            if (mask >> clv_i & 1) {                                                               \
                space char *clv_got =                                                              \
                    clv_##space(clv_item, site, how, from, clv_lane, clv_size, clv_size);          \
                clv_result = clv_got == clv_lane ? clv_result : (__typeof__(clv_result))clv_got;   \
            }                                                                                      \
        }                                                                                          \
        clv_result;                                                                                \
    }))

// A private scalar that has no initialiser, and whose address is never taken.
// If it is unwritten it becomes zero, since a compiler may drop any code that reads it as it is.
#define CLV_SCALAR(site, how, written, variable)                                                   \
    (*((how & CLV_READ) && !written ? clv_read_unwritten(clv_item, site),                          \
       (void)(variable = 0)         : (void)0, written |= how & CLV_WRITE, &(variable)))

// ---- Built-in functions ----

// `count` elements of `size` bytes, at `offset` times `stride` elements from `pointer`.
#define CLV_VLOAD(function, space, site, from, size, count, stride, alignment, offset, pointer)    \
    function(0, CLV_SPAN(space, site, CLV_READ, from, size *count, alignment,                      \
                         (pointer) + (size_t)(offset)*stride))

#define CLV_VSTORE(function, space, site, from, size, count, stride, alignment, data, offset,      \
                   pointer)                                                                        \
    function(data, 0,                                                                              \
             CLV_SPAN(space, site, CLV_WRITE, from, size *count, alignment,                        \
                      (pointer) + (size_t)(offset)*stride))

// A compare-and-swap that fails has only read, so it counts as a write once it has succeeded.
#define CLV_CMPXCHG(function, space, site, from, pointer, expected, desired)                       \
    ({                                                                                             \
        __typeof__((pointer) + 0) clv_swapped =                                                    \
            CLV_POINTER(space, site, CLV_ATOMIC_READ, from, 4, pointer);                           \
        __typeof__(function(clv_swapped, *clv_swapped, *clv_swapped)) clv_expected = (expected),   \
                                                                      clv_desired = (desired),     \
                                                                      clv_old;                     \
        clv_old = function(clv_swapped, clv_expected, clv_desired);                                \
        if (clv_old == clv_expected)                                                               \
            clv_##space(clv_item, site, CLV_ATOMIC, from, (space char *)clv_swapped,               \
                        sizeof clv_old, 1);                                                        \
        clv_old;                                                                                   \
    })
