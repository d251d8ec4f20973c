// Values that live across a barrier. A compiler that runs a group as loops over its work-items must
// keep a copy of each value for each work-item, and decides that operation by operation. `across`
// has the barrier, and `straight` is the same without. The input is small whole numbers of type T.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b
#define T4 JOIN(T, 4)
#define VALUES 16

// Each value has its own input, so that no operation is merged with another.
#define X(k) in[i + (k)]
#define KEEP_VALUES(between)                                                                       \
    const int i = get_global_id(0);                                                                \
    global T *own = out + VALUES * i;                                                              \
    T negated = -X(0), sum = X(1) + 1, product = X(2) * X(3), least = min(X(4), X(5));             \
    T chosen = X(6) > 0 ? X(7) : -X(8);                                                            \
    int whole = -X(9), inverted = ~(int)X(10), is_zero = !(X(11) - 1), quotient = (int)X(12) / 3;  \
    char narrow = X(13);                                                                           \
    bool is_less = X(14) < X(15);                                                                  \
    T4 vector = -vload4(0, &X(16)).wzyx;                                                           \
    global const T *pointer = &X(20);                                                              \
    between;                                                                                       \
    vstore8((JOIN(T, 8))(negated, sum, product, least, chosen, (T)narrow, (T)is_less, *pointer),   \
            0, own);                                                                               \
    vstore4(vector, 2, own);                                                                       \
    vstore4((T4)((T)whole, (T)inverted, (T)is_zero, (T)quotient), 3, own);                         \
    wholes[i] = whole

kernel void across(global const T *in, global T *out, global int *wholes)
{
    KEEP_VALUES(barrier(CLK_LOCAL_MEM_FENCE));
}

kernel void straight(global const T *in, global T *out, global int *wholes)
{
    KEEP_VALUES();
}
