// A 3 x 3 box blur. Each group reads its pixels and their rim into a local tile.
#define SIDE 8

kernel void blur(read_only image2d_t in, sampler_t edges, write_only image2d_t out)
{
    local float4 tile[SIDE + 2][SIDE + 2];
    const int x = get_local_id(0), y = get_local_id(1);
    const int2 corner = (int2)(get_group_id(0), get_group_id(1)) * SIDE;

    for (int row = y; row < SIDE + 2; row += SIDE) {
        for (int column = x; column < SIDE + 2; column += SIDE)
            tile[row][column] = read_imagef(in, edges, corner + (int2)(column - 1, row - 1));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    float4 sum = 0;
    for (int k = 0; k < 9; k++)
        sum += tile[y + k / 3][x + k % 3];
    const int2 at = corner + (int2)(x, y);
    if (all(at < get_image_dim(out)))
        write_imagef(out, at, sum / 9);
}
