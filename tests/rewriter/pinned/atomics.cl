// -cl-std=CL2.0
global int total;

void bump(int *anywhere) { ++*anywhere; }

kernel void orders(global atomic_int *flag, local atomic_uint *count, global int *out)
{
    int expected = 0;
    atomic_init(count, 0);
    atomic_store_explicit(flag, 1, memory_order_release, memory_scope_device);
    atomic_store_explicit(flag, 1, memory_order_release, memory_scope_work_group);
    atomic_fetch_add_explicit(flag, 1, memory_order_relaxed);
    atomic_exchange(flag, atomic_load(flag));
    atomic_compare_exchange_strong_explicit(flag, &expected, 2, memory_order_acq_rel, memory_order_relaxed);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (work_group_any(expected))
        total = work_group_scan_inclusive_add(1);
    bump(out);
}

kernel void swaps(global float *sums, global int *top, write_only image2d_t image)
{
    union { float real; uint bits; } seen, next;
    do {
        seen.real = sums[1];
        next.real = seen.real + 1;
    } while (atomic_cmpxchg((global uint *)&sums[1], seen.bits, next.bits) != seen.bits);
    int old = *top, assumed;
    do {
        assumed = old;
        old = atomic_cmpxchg(top, assumed, max(assumed, 9));
    } while (old != assumed);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_inc(top);
    write_imagef(image, (int2)(0, 0), 1.0f);
}
