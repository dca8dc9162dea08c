// A lock in local memory is given up without a release.
// check: --std CL2.0 --kernel add_locked --global 6 --local 6 --buffer in=6 --buffer out=1 --against add_ref
// expect: data-race

__kernel void add_locked(__global const int *in, __global int *out)
{
    __local atomic_int lock;
    __local int sum;
    int me = get_local_id(0);
    if (me == 0) {
        atomic_init(&lock, 0);
        sum = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (bool isDone = false; !isDone;) {
        if (atomic_exchange_explicit(&lock, 1, memory_order_acquire, memory_scope_work_group) == 0) {
            sum += in[me];
            atomic_store_explicit(&lock, 0, memory_order_relaxed, memory_scope_work_group);
            isDone = true;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        out[0] = sum;
}

void add_ref(__global const int *in, __global int *out)
{
    out[0] = in[0] + in[1] + in[2] + in[3] + in[4] + in[5];
}
