// Histogram of half samples in 3000 even bins; the bin is worked out in float and capped, but the guard lets smaller samples in.
// check: --kernel histogram --global 4096 --local 256 --arg n=1..4096 --buffer x=n --arg bins=3000 --buffer counts=bins --arg lo=-100..0 --arg hi=1..100
// expect: out-of-bounds

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__kernel void histogram(__global const half *x, __global uint *counts, int n, int bins, float lo, float hi)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    half v = x[i], first = (half)lo, last = (half)hi;
    if (v >= first - 1 && v < last) {
        float per_unit = (float)bins / ((float)last - (float)first);
        int bin = min((int)(((float)v - (float)first) * per_unit), bins - 1);
        atomic_inc(&counts[bin]);
    }
}
