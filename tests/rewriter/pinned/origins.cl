inline float first(global const float *from, float *spare);
inline float first(global const float *from, float *spare)
{
    *spare = 0;
    return *from;
}

int nothing(void) { return 3; }

kernel void inner(global float *out) { out[nothing()] = 1; }

kernel void pointers(global float *a, global float *b, int n)
{
    global float *p = 0, *q = a + n;
    global float *either = n ? a : b;
    global float *pair[2] = {a, b};
    float spare, unset;
    float (*rows)[2];
    p = n > 2 ? q + 1 : 0;
    *p++ = first(either, &spare) + unset;
    pair[n][0] = (long)&spare;
    inner(b);
    switch (n) {
    case 5:
        a[0] = spare;
    }
}
