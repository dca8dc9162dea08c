// A poll that gives up after many trips needs no search of schedules.
// check: --std CL2.0 --global 8 --local 2 --lock-step 2 --buffer f=1 --arg f=0 --buffer out=1
// expect: out-of-bounds
__kernel void k(__global atomic_int* f, __global int* out) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 5000 && !atomic_load_explicit(f, memory_order_relaxed); i++) {}
  out[1] = 1;
}
