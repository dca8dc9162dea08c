// A flag tells that a sequentially consistent store has been made.
// check: --std CL2.0 --global 2 --local 1 --arg cell=0,0 --buffer seen=1 --arg seen=1 --ensure 'seen[0] == 1'
// expect: proved
__kernel void k(__global atomic_int* cell, __global int* seen) {
  if (get_group_id(0) == 0) {
    atomic_store(&cell[0], 1);
    atomic_store_explicit(&cell[1], 1, memory_order_release);
  } else if (atomic_load_explicit(&cell[1], memory_order_acquire)) {
    *seen = atomic_load(&cell[0]);
  }
}
