// The second use of a barrier across groups waits for the sense that the first has left.
// check: --std CL2.0 --global 96 --local 16 --buffer a=96 --buffer b=96 --arg state=0,0
// expect: data-race

void meet(__global atomic_int *state, int sense)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        if (atomic_fetch_add_explicit(&state[0], 1, memory_order_acq_rel) == get_num_groups(0) - 1) {
            atomic_store_explicit(&state[0], 0, memory_order_relaxed);
            atomic_store_explicit(&state[1], sense, memory_order_release);
        } else {
            while (atomic_load_explicit(&state[1], memory_order_acquire) != sense) {}
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

__kernel void rotate_twice(__global int *a, __global int *b, __global atomic_int *state)
{
    int i = get_global_id(0);
    a[i] = i;
    meet(state, 1);
    b[i] = a[(i + 16) % 96];
    meet(state, 1);
    a[i] = b[(i + 16) % 96];
}
