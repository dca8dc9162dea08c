// From the second round on, the barrier lets the groups go one arrival too soon.
// check: --std CL2.0 --global 128 --local 16 --buffer cells=256 --arg arrived=0 --buffer arrived=1
// expect: data-race

__kernel void rotate_often(__global int *cells, __global atomic_int *arrived)
{
    int i = get_global_id(0);
    for (int round = 0; round < 3; round++) {
        cells[(round + 1) % 2 * 128 + i] = cells[round % 2 * 128 + (i + 16) % 128];
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0) {
            atomic_fetch_add_explicit(arrived, 1, memory_order_release);
            while (atomic_load_explicit(arrived, memory_order_acquire) < 7 * round + 8) {}
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
