// A collective orders no memory, nor does it order atomics.
// check: --std CL2.0 --global 2 --local 2 --buffer count=1 --arg count=0 --schedules all
// expect: proved
kernel void k(global int* count) {
  atomic_inc(count);
  barrier(CLK_GLOBAL_MEM_FENCE);
  __assert(atomic_or(count, 0) == 2);
}
