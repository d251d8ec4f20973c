// The edges of work-group and sub-group functions, many to a kernel. A work-item's input follows
// from its place alone, so it can work out what it must get. It stores both, in a row of CHECKS.
// FAMILY is the start of the functions' names, and FUNCTION_name says which kernel to build.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b
#define NAMED(rest) JOIN(FAMILY, rest)

#if OF_GROUP
#define TEAM get_group_id(0)
#define LANE get_local_id(0)
#define SIZE get_local_size(0)
#else
#define TEAM get_sub_group_id()
#define LANE get_sub_group_local_id()
#define SIZE get_sub_group_size()
#endif

#define CHECK(result, right) (*got++ = (result), *wanted++ = (right))

// The bits of a value, so that infinities and 64-bit integers survive.
#define BITS_char(x) (x)
#define BITS_uchar(x) (x)
#define BITS_short(x) (x)
#define BITS_ushort(x) (x)
#define BITS_int(x) (x)
#define BITS_uint(x) (x)
#define BITS_long(x) (x)
#define BITS_ulong(x) (x)
#define BITS_half(x) as_ushort(x)
#define BITS_float(x) as_uint(x)
#define BITS_double(x) as_ulong(x)

// Odd, so that no zero's sign matters, and of both signs, so that an unsigned type has its top bit.
int value_of(uint team, uint lane)
{
    return (int)((lane + team) * 5 % 8) * 2 - 7;
}

#define EXCLUSIVE_SCANS(T, lowest, highest)                                                        \
    {                                                                                              \
        T x = value_of(team, lane), sum = 0, least = highest, greatest = lowest;                   \
        for (uint other = 0; other < lane; other++) {                                              \
            T y = value_of(team, other);                                                           \
            sum += y;                                                                              \
            least = y < least ? y : least;                                                         \
            greatest = y > greatest ? y : greatest;                                                \
        }                                                                                          \
        CHECK(BITS_##T((T)(NAMED(_scan_exclusive_add)(x) + (T)0)), BITS_##T(sum));                 \
        CHECK(BITS_##T(NAMED(_scan_exclusive_min)(x)), BITS_##T(least));                           \
        CHECK(BITS_##T(NAMED(_scan_exclusive_max)(x)), BITS_##T(greatest));                        \
    }

// Any number but 0 is true.
#define VOTES(predicate, all, any)                                                                 \
    CHECK(NAMED(_all)(predicate) != 0, all);                                                       \
    CHECK(NAMED(_any)(predicate) != 0, any)

#define VECTOR_SHUFFLE(T, N)                                                                       \
    {                                                                                              \
        T##N x = (T##N)(lane), y;                                                                  \
        x.s1 = 100 + lane;                                                                         \
        y = intel_sub_group_shuffle(x, size - 1 - lane);                                           \
        CHECK(y.s0, size - 1 - lane);                                                              \
        CHECK(y.s1, 100 + size - 1 - lane);                                                        \
    }

#if WIDTH
__attribute__((intel_reqd_sub_group_size(WIDTH)))
#endif
kernel void
edges(global long *got, global long *wanted, global const uint *in, global uint *out)
{
    const uint team = TEAM, lane = LANE, size = SIZE;

    got += CHECKS * get_global_id(0);
    wanted += CHECKS * get_global_id(0);
    global const long *end = got + CHECKS;

#if defined(FUNCTION_integer_identities)
    EXCLUSIVE_SCANS(uint, 0, UINT_MAX)
    EXCLUSIVE_SCANS(long, LONG_MIN, LONG_MAX)
    EXCLUSIVE_SCANS(ulong, 0, ULONG_MAX)
#elif defined(FUNCTION_float_identities)
    EXCLUSIVE_SCANS(float, -INFINITY, INFINITY)
#ifdef cl_khr_fp64
    EXCLUSIVE_SCANS(double, -INFINITY, INFINITY)
#endif
#elif defined(FUNCTION_half_identities)
    EXCLUSIVE_SCANS(half, -INFINITY, INFINITY)
#elif defined(FUNCTION_narrow_identities)
    EXCLUSIVE_SCANS(char, CHAR_MIN, CHAR_MAX)
    EXCLUSIVE_SCANS(uchar, 0, UCHAR_MAX)
    EXCLUSIVE_SCANS(short, SHRT_MIN, SHRT_MAX)
    EXCLUSIVE_SCANS(ushort, 0, USHRT_MAX)

#elif defined(FUNCTION_predicates)
    VOTES(2 << lane % 30, true, true);
    VOTES(lane == size - 1 ? INT_MIN : 0, size == 1, true);
    VOTES(lane == 0 ? 0 : -256, false, size > 1);

#elif defined(FUNCTION_ballot_bits)
    uint4 votes = sub_group_ballot(value_of(team, lane) > 0 ? 256 : 0);
    uint right[4] = {0, 0, 0, 0};
    for (uint other = 0; other < size; other++)
        right[other / 32] |= (uint)(value_of(team, other) > 0) << other % 32;
    CHECK(votes.x, right[0]);
    CHECK(votes.y, right[1]);
    CHECK(votes.z, right[2]);
    CHECK(votes.w, right[3]);

    // The rest are Intel's, and need every sub-group to be full.
#elif defined(FUNCTION_two_sources)
    for (uint delta = 0; delta < 4; delta++) {
        CHECK(intel_sub_group_shuffle_down(lane, size + lane, delta), lane + delta);
        CHECK(intel_sub_group_shuffle_up(lane, size + lane, delta), size + lane - delta);
    }
    CHECK(intel_sub_group_shuffle_down((float)lane, (float)(size + lane), lane), 2 * lane);
    CHECK(intel_sub_group_shuffle_up((long)lane, (long)(size + lane), size), lane);

#elif defined(FUNCTION_vector_shuffles)
    VECTOR_SHUFFLE(uint, 2)
    VECTOR_SHUFFLE(float, 4)
    VECTOR_SHUFFLE(int, 8)
    VECTOR_SHUFFLE(float, 16)

#elif defined(FUNCTION_blocks)
    const uint start = 8 * (get_group_id(0) * get_local_size(0) + team * size);
    uint8 block = intel_sub_group_block_read8(in + start);
    CHECK(block.s0, in[start + lane]);
    CHECK(block.s7, in[start + 7 * size + lane]);
    CHECK(intel_sub_group_block_read(in + start + 1), in[start + 1 + lane]);
    CHECK(intel_sub_group_block_read2(in + start).y, in[start + size + lane]);
    CHECK(intel_sub_group_block_read4(in + start).w, in[start + 3 * size + lane]);
    intel_sub_group_block_write(out + start, block.s0);
    intel_sub_group_block_write2(out + start + size, block.s12);
    intel_sub_group_block_write4(out + start + 3 * size, block.s3456);
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint k = 0; k < 7; k++)
        CHECK(out[start + k * size + lane], in[start + k * size + lane]);
#endif

    while (got < end)
        CHECK(1, 1);
}
