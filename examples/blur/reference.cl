// The same blur with no tile, an item for each pixel.
kernel void plain_blur(read_only image2d_t in, sampler_t edges, write_only image2d_t out)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;

    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++)
            sum += read_imagef(in, edges, at + (int2)(dx, dy));
    }
    write_imagef(out, at, sum / 9);
}
