void vendor_store(global int *to);
void vendor_barrier(void);

kernel void unknown_call(global int *out) { vendor_store(out); }
kernel void unknown_barrier(void) { vendor_barrier(); }
kernel void compilers_atomic(global int *out) { __atomic_fetch_add(out, 1, __ATOMIC_RELAXED); }
kernel void indexed_swizzle(global int4 *out, int n) { out->hi[n] = 0; }
kernel void has_local(global int *out) { local int cell; cell = 1; *out = cell; }
kernel void calls_it(global int *out) { has_local(out); }
