kernel void twice(global const float *in, global float *out, uint n)
{
    size_t i = get_global_id(0);
    if (i < n)
        out[i] = 2 * in[i];
}
