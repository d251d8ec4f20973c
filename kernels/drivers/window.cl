// Copies a few bytes at any offset, so that a test of the host's calls does not rest on those
// calls.

kernel void put(global uchar *memory, ulong start, global const uchar *window)
{
    memory[start + get_global_id(0)] = window[get_global_id(0)];
}

kernel void take(global const uchar *memory, ulong start, global uchar *window)
{
    window[get_global_id(0)] = memory[start + get_global_id(0)];
}
