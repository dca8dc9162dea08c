// A store cannot acquire.
// check: --std CL2.0 --global 1 --buffer a=1 --buffer out=1
// expect: undefined-behavior
kernel void k(global atomic_int* a, global int* out) {
  atomic_store_explicit(a, 1, memory_order_acquire);
}
