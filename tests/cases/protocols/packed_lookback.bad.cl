// The look-back takes a group's own sum for the sum up to it.
// check: --std CL2.0 --kernel scan --global 16 --local 1 --buffer x=16 --buffer y=16 --buffer words=16 --arg words=0 --buffer next=1 --arg next=0 --against scan_ref
// expect: wrong-result

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

__kernel void scan(__global const uint *x, __global uint *y, __global atomic_ulong *words, __global atomic_int *next)
{
    int tile = atomic_fetch_add_explicit(next, 1, memory_order_relaxed);
    uint sum = x[tile];
    atomic_store_explicit(&words[tile], 1UL << 32 | sum, memory_order_relaxed);
    for (int t = tile - 1; t >= 0; t--) {
        ulong word;
        do
            word = atomic_load_explicit(&words[t], memory_order_relaxed);
        while (word >> 32 == 0);
        sum += (uint)word;
        if (word >> 32 >= 1)
            break;
    }
    atomic_store_explicit(&words[tile], 2UL << 32 | sum, memory_order_relaxed);
    y[tile] = sum;
}

void scan_ref(__global const uint *x, __global uint *y)
{
    uint sum = 0;
    for (int i = 0; i < 16; i++)
        y[i] = sum += x[i];
}
