// The atomics of OpenCL C 2.0. Each item of a group puts its value into one cell of the space
// SPACE, by FUNCTION_name, with the order ORDER. `expect` does the same with one item.

#if IN_GLOBAL
#define SCOPE memory_scope_device
#else
#define SCOPE memory_scope_work_group
#endif
#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b
#define MEMORY_ORDER JOIN(memory_order_, ORDER)
#define FETCH(op) atomic_fetch_##op##_explicit(cell, x, MEMORY_ORDER, SCOPE)
#define SWAP(strength)                                                                             \
    for (uint seen = 0; !atomic_compare_exchange_##strength##_explicit(                            \
             cell, &seen, seen + x, MEMORY_ORDER, memory_order_relaxed, SCOPE);)

#if defined(FUNCTION_sub)
#define UPDATE FETCH(sub)
#define FOLD(a, b) ((a) - (b))
#elif defined(FUNCTION_or)
#define UPDATE FETCH(or)
#define FOLD(a, b) ((a) | (b))
#elif defined(FUNCTION_and)
#define UPDATE FETCH(and)
#define FOLD(a, b) ((a) & (b))
#elif defined(FUNCTION_xor)
#define UPDATE FETCH(xor)
#define FOLD(a, b) ((a) ^ (b))
#elif defined(FUNCTION_min)
#define UPDATE FETCH(min)
#define FOLD min
#elif defined(FUNCTION_max)
#define UPDATE FETCH(max)
#define FOLD max
#else
#define FOLD(a, b) ((a) + (b))
#if defined(FUNCTION_add)
#define UPDATE FETCH(add)
#elif defined(FUNCTION_strong)
#define UPDATE SWAP(strong)
#elif defined(FUNCTION_weak)
#define UPDATE SWAP(weak)
#else
// An item puts its sum in, and takes out again whatever that has displaced.
#define UPDATE                                                                                     \
    while ((x = atomic_exchange_explicit(cell, x, MEMORY_ORDER, SCOPE)))                           \
    x += atomic_exchange_explicit(cell, 0, MEMORY_ORDER, SCOPE)
#endif
#endif

#define START 0x5a5a5a5au
#define VALUE(i) ((1u << in[i] % 32 & in[i]) ^ FLIP)
#ifdef FUNCTION_and
#define FLIP ~0u
#else
#define FLIP 0u
#endif

kernel void call(global const uint *in, global uint *got, global atomic_uint *cells)
{
    uint x = VALUE(get_global_id(0));
#if IN_GLOBAL
    global atomic_uint *cell = cells + get_group_id(0);
#else
    local atomic_uint own;
    local atomic_uint *cell = &own;
#endif

    if (get_local_id(0) == 0)
        atomic_store_explicit(cell, START, memory_order_relaxed, SCOPE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    UPDATE;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == get_local_size(0) - 1)
        got[get_group_id(0)] = atomic_load_explicit(cell, memory_order_relaxed, SCOPE);
}

kernel void expect(global const uint *in, global uint *wanted, uint n)
{
    uint result = START;
    for (uint k = 0; k < n; k++)
        result = FOLD(result, VALUE(get_global_id(0) * n + k));
    wanted[get_global_id(0)] = result;
}

#ifdef HANDS_OFF
// Each item leaves a value, and the one that comes last adds them up. It holds a flag meanwhile.
kernel void hand_off(global const uint *in, global uint *left, global atomic_uint *arrivals,
                     global atomic_flag *taken, global uint *sum)
{
    left[get_global_id(0)] = in[get_global_id(0)];
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    if (atomic_fetch_add_explicit(arrivals, 1, memory_order_relaxed, memory_scope_device) + 1 <
            get_global_size(0) ||
        atomic_flag_test_and_set_explicit(taken, memory_order_acquire, memory_scope_device))
        return;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
    *sum = 0;
    for (uint i = 0; i < get_global_size(0); i++)
        *sum += left[i];
    atomic_flag_clear_explicit(taken, memory_order_release, memory_scope_device);
}
#endif
