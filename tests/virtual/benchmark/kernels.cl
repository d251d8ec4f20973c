// Five kernels that load a checker in different ways.

// Barriers and local memory: sorts slices of 512 keys.
kernel void sort(global float *keys)
{
    local float slice[512];
    uint t = get_local_id(0);

    keys += get_group_id(0) * 512;
    slice[t] = keys[t];
    slice[t + 256] = keys[t + 256];
    for (uint run = 2; run <= 512; run *= 2) {
        for (uint gap = run / 2; gap; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = 2 * t - (t & (gap - 1));
            float a = slice[low], b = slice[low + gap];
            if ((a > b) == !(low & run)) {
                slice[low] = b;
                slice[low + gap] = a;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[t] = slice[t];
    keys[t + 256] = slice[t + 256];
}

// Many readers of each word: multiplies two square matrices in tiles.
kernel void multiply(global float *product, global const float *a, global const float *b, int n)
{
    local float rows[16][16], columns[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;

    for (int start = 0; start < n; start += 16) {
        rows[y][x] = a[row * n + start + x];
        columns[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += rows[y][k] * columns[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    product[row * n + column] = sum;
}

// Many short work-items, and global memory: averages each pixel with those around it.
kernel void blur(global float *out, global const float *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;

    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++)
            sum += in[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)];
    }
    out[y * n + x] = sum / 9;
}

// Atomics: counts bytes, in groups of 256.
kernel void count(global uint *counts, global const uint *words, uint n)
{
    local uint own[256];
    uint t = get_local_id(0);

    own[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        for (uint shift = 0; shift < 32; shift += 8)
            atomic_inc(&own[words[i] >> shift & 255]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&counts[t], own[t]);
}

// Vectors and built-in functions: sums the pull of all bodies on each.
kernel void attract(global float4 *pulls, global const float4 *bodies, int n)
{
    float4 own = bodies[get_global_id(0)];
    float3 pull = 0;

    for (int i = 0; i < n; i++) {
        float4 other = bodies[i];
        float3 way = other.xyz - own.xyz;
        float nearness = rsqrt(dot(way, way) + 0.01f);
        pull += way * (other.w * nearness * nearness * nearness);
    }
    pulls[get_global_id(0)] = (float4)(pull, 0);
}
