// Each of four totals has a lock of its own.
// check: --std CL2.0 --kernel add_locked --global 1024 --local 16 --buffer in=64 --buffer totals=4 --buffer locks=4 --arg locks=0 --against add_ref
// expect: proved

__kernel void add_locked(__global const int *in, __global int *totals, __global atomic_int *locks)
{
    int group = get_group_id(0), bucket = group % 4, lock = group % 4;
    if (get_local_id(0) != 0)
        return;
    while (atomic_exchange_explicit(&locks[lock], 1, memory_order_acquire)) {}
    totals[bucket] += in[group];
    atomic_store_explicit(&locks[lock], 0, memory_order_release);
}

void add_ref(__global const int *in, __global int *totals)
{
    for (int group = 0; group < 64; group++)
        totals[group % 4] += in[group];
}
