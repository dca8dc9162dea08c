// A load cannot release.
// check: --std CL2.0 --global 1 --buffer a=1 --buffer out=1
// expect: undefined-behavior
kernel void k(global atomic_int* a, global int* out) {
  out[0] = atomic_load_explicit(a, memory_order_release);
}
