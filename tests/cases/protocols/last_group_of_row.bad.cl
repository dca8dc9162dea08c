// The last group of each row adds up parts that it has not acquired.
// check: --std CL2.0 --kernel row_sums --global 1024,4 --local 64,1 --buffer in=4096 --buffer parts=4096 --buffer done=4 --arg done=0 --buffer out=256 --against row_sums_ref
// expect: data-race

__kernel void row_sums(__global const int *in, __global int *parts, __global atomic_int *done, __global int *out)
{
    __local bool isLast;
    int row = get_group_id(1), me = get_local_id(0), at = row * 1024 + get_global_id(0);
    parts[at] = 3 * in[at];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (me == 0)
        isLast = atomic_fetch_add_explicit(&done[row], 1, memory_order_release) == 15;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (!isLast)
        return;
    int sum = 0;
    for (int group = 0; group < 16; group++)
        sum += parts[row * 1024 + group * 64 + me];
    out[row * 64 + me] = sum;
}

void row_sums_ref(__global const int *in, __global int *out)
{
    for (int cell = 0; cell < 256; cell++) {
        out[cell] = 0;
        for (int group = 0; group < 16; group++)
            out[cell] += 3 * in[cell / 64 * 1024 + group * 64 + cell % 64];
    }
}
