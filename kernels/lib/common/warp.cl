/* NVIDIA warp and memory operations that OpenCL C lacks. All 32 lanes must make the warp calls. */

#define WARP 32
#define WARPS (GROUP / WARP)
#define FIXED_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))

static inline uint lanes_below(void)
{
    uint mask;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
    return mask;
}

static inline uint ballot(bool vote)
{
    uint votes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                 : "=r"(votes)
                 : "r"((uint)vote));
    return votes;
}

/* The lanes whose x has the same value as this lane's in the given bit. */
static inline uint lanes_agreeing(uint x, uint bit)
{
    uint lanes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;"
                 "  @!p not.b32 %0, %0; }"
                 : "=r"(lanes)
                 : "r"(x & (1u << bit)));
    return lanes;
}

/* Orders the memory accesses of the warp's lanes, which votes and shuffles do not. */
static inline void sync_warp(void)
{
    asm volatile("bar.warp.sync -1;" ::: "memory");
}

static inline uint shuffle_word(uint x, uint lane)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(x) : "r"(lane));
    return x;
}

/* The x of another lane, taken modulo 32. */
static inline Scalar from_lane(Scalar x, uint lane)
{
#if SCALAR_BITS == 32
    return AS(SCALAR, shuffle_word(as_uint(x), lane));
#else
    const uint2 words = as_uint2(x);
    return AS(SCALAR, ((uint2)(shuffle_word(words.x, lane), shuffle_word(words.y, lane))));
#endif
}

static inline Scalar warp_inclusive_scan(int op, Scalar x, uint lane)
{
#pragma unroll
    for (uint distance = 1; distance < WARP; distance *= 2) {
        const Scalar before = from_lane(x, lane - distance);
        if (lane >= distance)
            x = fold(op, before, x);
    }
    return x;
}

static inline Scalar warp_reduce(int op, Scalar x, uint lane)
{
#pragma unroll
    for (uint distance = WARP / 2; distance > 0; distance /= 2)
        x = fold(op, x, from_lane(x, lane ^ distance));
    return x;
}

/* Words that running groups pass to each other. Each word carries its own flag, so these need to
 * be indivisible and visible across the device, but need no fence. */

static inline void publish32(global uint *word, uint x)
{
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(word), "r"(x) : "memory");
}

static inline uint observe32(global const uint *word)
{
    uint x;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(x) : "l"(word) : "memory");
    return x;
}

/* The whole group asks for a range to be brought into the level 2 cache. */
static inline void prefetch_bytes(global const void *start, uint bytes)
{
    for (uint at = get_local_id(0) * 128; at < bytes; at += GROUP * 128)
        asm volatile("prefetch.global.L2 [%0];" ::"l"((global const char *)start + at));
}

/* Hides where x came from, so that the compiler works out afresh what depends on it and does not
 * spend a register on keeping the earlier result. */
static inline uint opaque(uint x)
{
    asm volatile("" : "+r"(x));
    return x;
}

/* Groups number themselves in the order in which they start. A group that waits for a lower number
 * thus waits for one that is already running, whatever order the hardware launches them in. The
 * counter starts as zero, and the last group leaves it so. */
static inline uint take_ticket(global uint *counter, local uint *ticket)
{
    if (get_local_id(0) == 0) {
        const uint number = atomic_inc(counter);
        if (number + 1 == get_num_groups(0))
            atomic_xchg(counter, 0);
        *ticket = number;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}

kernel void clear_words(global ulong *words, ulong count)
{
    if (get_global_id(0) < count)
        words[get_global_id(0)] = 0;
}
