typedef struct {
    float4 place;
    char tag;
    int counts[3];
    union { short low; long wide; };
} Cell;
typedef struct __attribute__((packed)) { char tag; int value; } Tight;
typedef float3 Row[2];
typedef enum { EMPTY, FULL = 7 } State;
#pragma pack(push, 2)
struct Halved { char tag; long value; };
#pragma pack(pop)
constant int table[] = {1, 2, 3};

kernel void members(global Cell *cells, global const Tight *tight, global State *states, int n)
{
    local Cell shared[3];
    local Tight packed[3];
    local struct Halved halved[3];
    local struct { char a; int b __attribute__((aligned(32))); } wide;
    local Row rows[5];
    int i = get_global_id(0);
    Cell own;
    own.counts[n] = tight[i].value + table[2] + table[n];
    shared[i] = cells[i];
    cells->place.xz = rows[i][1].yx;
    cells[i].place[n] += own.low;
    states[i] = n == 12 ? FULL : EMPTY;
    wide.b = packed[n].value + halved[1].value + sizeof cells[n];
}

kernel void vectors(global float *out, global half *halves, local float3 *points)
{
    float whole;
    float4 four = vload4(1, out);
    vstore3(points[0], 0, out + 4);
    vstorea_half3_rte(four.s012, 1, halves);
    out[0] = vload_half(2, halves) + modf(four.hi.x, &whole) + as_float(as_uint(out[1]) | 1);
    points->z = whole;
    prefetch(out, 4);
}
